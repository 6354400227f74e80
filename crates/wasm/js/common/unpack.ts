// For bundlers that leave a .wasm file behind, the module also comes as text.

/** The bytes of a module that was gzipped and then written in base 64. */
export function unpack({ default: text }: { default: string }): Promise<ArrayBuffer> {
  const packed = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
