/** thread.ts with all that it imports, as one script. The build writes it. */
export const source: string;
