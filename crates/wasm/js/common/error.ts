/** Invalid input. An unrouted net is no error: it is part of a result. */
export class BlockrouteError extends Error {
  override readonly name = "BlockrouteError";
  /** The offending id, where there is one. */
  readonly id: string | undefined;

  constructor(message: string, id?: string) {
    super(message);
    this.id = id;
  }
}
