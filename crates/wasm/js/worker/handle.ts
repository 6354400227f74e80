// The page's side of the worker.

import { diagramAddress } from "../address.js";
import { BlockrouteError } from "../common/error.js";
import type { Given } from "../common/types.js";
import type { AnyDiagram } from "../diagram/model.js";
import type { Reply, Request, Route, RouteOptions } from "./messages.js";
import { source } from "./source.js";

/** Each connection's route. A route stays the same object for as long as it does not change. */
export type Routes = ReadonlyMap<string, Route>;

export interface WorkerOptions {
  /** The address of your own copy of `blockroute/diagram.wasm`. */
  wasm?: string;
}

interface Job {
  request: Request;
  callers: { resolve(routes: Routes): void; reject(error: Error): void }[];
}

/** A worker that starts from text needs nothing of a bundler, and works from another origin too. */
let script: string | undefined;

/** Routes a diagram in a worker. Give it the whole diagram at each change, and only the wires that must move do. */
export class DiagramWorker {
  readonly #worker: Worker;
  readonly #wasm: string;
  #routes: Routes = new Map();
  #running: Job | undefined;
  #waiting: Job | undefined;
  #ending: Error | undefined;

  constructor({ wasm }: WorkerOptions = {}) {
    this.#wasm = new URL(wasm ?? diagramAddress().href, document.baseURI).href;
    script ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    this.#worker = new Worker(script, { name: "blockroute" });
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = ({ message = "a content security policy must allow `worker-src blob:`" }) =>
      this.#end(new Error(`blockroute's worker did not start: ${message}`));
  }

  /** Of the calls that come while the worker is busy, only the last is routed, and all get its result. */
  route(diagram: Given<AnyDiagram>, options: RouteOptions = {}): Promise<Routes> {
    return new Promise((resolve, reject) => {
      if (this.#ending) return reject(this.#ending);
      const callers = this.#waiting?.callers ?? [];
      callers.push({ resolve, reject });
      this.#waiting = { request: { wasm: this.#wasm, diagram, options }, callers };
      if (!this.#running) this.#send();
    });
  }

  /** Ends the worker at once. Calls that are under way, and later ones, reject with an `AbortError`. */
  terminate(): void {
    this.#end(new DOMException("blockroute's worker was terminated", "AbortError"));
  }

  #send(): void {
    [this.#running, this.#waiting] = [this.#waiting, undefined];
    try {
      if (this.#running) this.#worker.postMessage(this.#running.request);
    } catch (error) {
      this.#receive({ message: `diagram: ${(error as Error).message}`, isRefusal: true });
    }
  }

  #receive(reply: Reply): void {
    const callers = this.#running?.callers ?? [];
    if ("news" in reply) {
      const routes = new Map(this.#routes);
      for (const [id, route] of reply.news) {
        if (route) routes.set(id, route);
        else routes.delete(id);
      }
      this.#routes = routes;
      for (const { resolve } of callers) resolve(routes);
    } else {
      const error = reply.isRefusal ? new BlockrouteError(reply.message, reply.id) : new Error(reply.message);
      for (const { reject } of callers) reject(error);
    }
    this.#send();
  }

  #end(error: Error): void {
    this.#ending ??= error;
    this.#worker.terminate();
    for (const job of [this.#running, this.#waiting])
      for (const { reject } of job?.callers ?? []) reject(error);
    this.#running = this.#waiting = undefined;
  }
}
