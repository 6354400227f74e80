// It lies beside the entries, because from here `blockroute/diagram.wasm` is both a path and the name of an export.

export const diagramAddress = (): URL => new URL("blockroute/diagram.wasm", import.meta.url);
