// One WebAssembly module, which is loaded when it is asked for.

/** A module's address, the answer to a request for it, its bytes, or the compiled module. */
export type Source = string | URL | Response | ArrayBuffer | ArrayBufferView | WebAssembly.Module;

/** Loads a module. Later calls wait for the first, or try again if that failed. */
export type Init = (source?: Source | Promise<Source>) => Promise<void>;

/** What wasm-bindgen writes for each module. */
interface Glue {
  default(options: { module_or_path: Source }): Promise<unknown>;
  initSync(options: { module: Source }): unknown;
}

export class Module<Calls extends Glue> {
  readonly #entry: string;
  readonly #glue: Calls;
  #loading: Promise<void> | undefined;
  #isLoaded = false;

  constructor(entry: string, glue: Calls) {
    this.#entry = entry;
    this.#glue = glue;
  }

  get calls(): Calls {
    if (!this.#isLoaded) throw new Error(`${this.#entry} is not loaded yet: call its init() and wait for it`);
    return this.#glue;
  }

  /** An `init` that takes the module from `usual` unless it is told otherwise. */
  init(usual: () => Source | Promise<Source>): Init {
    const load = async (source: Source | Promise<Source> | undefined) => {
      if (!this.#isLoaded) await this.#glue.default({ module_or_path: read(await (source ?? usual())) });
      this.#isLoaded = true;
    };
    return (source) => {
      this.#loading ??= load(source).catch((cause) => {
        this.#loading = undefined;
        const help = `Serve ${this.#entry}.wasm, and give init() its address`;
        throw new Error(`${this.#entry} could not load its WebAssembly (${cause}). ${help}.`, { cause });
      });
      return this.#loading;
    };
  }

  loadNow(bytes: ArrayBufferView): void {
    this.#glue.initSync({ module: bytes });
    this.#isLoaded = true;
  }
}

/** Node's `fetch` reads no files. An `import` of its `fs` would trouble the bundlers. */
function read(source: Source): Source {
  const isAddress = typeof source === "string" || source instanceof URL;
  const files = isAddress ? globalThis.process?.getBuiltinModule?.("node:fs") : undefined;
  if (!files || /^(https?|data|blob):/.test(String(source))) return source;
  return files.readFileSync(String(source).startsWith("file:") ? new URL(String(source)) : String(source));
}
