// One flow's router. Edges join it as they come onto the page, and each hears only of its own route.

import { DiagramWorker, type Routes } from "../worker/handle.js";
import type { Route } from "../worker/messages.js";
import { diagramOf } from "./diagram.js";
import type { NodeStore } from "./store.js";
import { RADIUS, type Wish } from "./types.js";

/** A route, and where the edge's ends were when it was asked for. */
export interface Answer {
  route: Route;
  ends: Wish["ends"];
}

const routers = new WeakMap<NodeStore["getState"], FlowRouter>();

export function routerOf(store: NodeStore): FlowRouter {
  const router = routers.get(store.getState) ?? new FlowRouter(store);
  routers.set(store.getState, router);
  return router;
}

export class FlowRouter {
  readonly #store: NodeStore;
  readonly #wishes = new Map<string, Wish>();
  readonly #answers = new Map<string, Answer>();
  readonly #listeners = new Map<string, () => void>();
  /** It lasts while there are edges. */
  #session: { worker: DiagramWorker; unsubscribe(): void } | undefined;
  #isStale = false;
  #isBusy = false;
  #lastError = "";

  constructor(store: NodeStore) {
    this.#store = store;
  }

  /** Gives the function that takes the edge out again. */
  join(id: string, listener: () => void): () => void {
    this.#listeners.set(id, listener);
    return () => {
      this.#listeners.delete(id);
      this.#schedule();
    };
  }

  ask(id: string, wish: Wish): void {
    this.#wishes.set(id, wish);
    this.#schedule();
  }

  answer(id: string): Answer | undefined {
    return this.#answers.get(id);
  }

  /** After a task, by when React has drawn every edge where the store has its nodes. */
  #schedule(): void {
    if (!this.#isStale) setTimeout(() => this.#update());
    this.#isStale = true;
  }

  async #update(): Promise<void> {
    for (const id of this.#wishes.keys()) {
      if (this.#listeners.has(id)) continue;
      this.#wishes.delete(id);
      this.#answers.delete(id);
    }
    if (this.#wishes.size === 0) this.#close();
    if (this.#isBusy) return;
    this.#isStale = false;
    if (this.#wishes.size === 0) return;

    this.#isBusy = true;
    const wishes = new Map(this.#wishes);
    this.#publish(wishes, await this.#route(wishes).catch((error) => this.#report(error)));
    this.#isBusy = false;
    if (this.#isStale) setTimeout(() => this.#update());
  }

  async #route(wishes: Map<string, Wish>): Promise<Routes> {
    const options = [...wishes.values()].find((wish) => wish.options)?.options;
    const { wasm, radius = RADIUS, hop, ...rules } = options ?? {};
    this.#session ??= {
      worker: new DiagramWorker({ wasm }),
      unsubscribe: this.#store.subscribe(
        (now, before) => now.transform === before.transform && this.#schedule(),
      ),
    };
    const nodes = [...this.#store.getState().nodeLookup.values()];
    const dragging = nodes.some((node) => node.dragging || ("resizing" in node && node.resizing));
    return this.#session.worker.route({ ...diagramOf(nodes, wishes), rules }, { dragging, radius, hop });
  }

  #publish(wishes: Map<string, Wish>, routes: Routes): void {
    for (const [id, { ends }] of wishes) {
      const [route, old] = [routes.get(id), this.#answers.get(id)];
      if (route === old?.route && (!route || ends === old?.ends)) continue;
      if (route) this.#answers.set(id, { route, ends });
      else this.#answers.delete(id);
      this.#listeners.get(id)?.();
    }
  }

  /** The flow goes on working, with plain edges. */
  #report(error: Error): Routes {
    if (error.name !== "AbortError" && error.message !== this.#lastError) console.error(error);
    this.#lastError = error.message;
    return new Map();
  }

  #close(): void {
    this.#session?.worker.terminate();
    this.#session?.unsubscribe();
    this.#session = undefined;
  }
}
