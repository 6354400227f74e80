// The editing handle.

import { encode } from "../common/json.js";
import { split, type Watch, watching } from "../common/progress.js";
import type { Changes, Given, Options } from "../common/types.js";
import { native } from "./module.js";
import type { Editor as NativeEditor } from "./native.js";
import type { Block, Edit, Net, Obstacle, Paths, Port, Problem, Rules } from "./problem.js";
import { decodeRouting, type Routed, type Routing, type Unrouted } from "./routing.js";

/**
 * Follows edits to a problem, and moves only the wires that must move.
 *
 * An edit changes the problem at once, or throws and changes nothing. The wires follow at the next `reroute`.
 */
export class Editor {
  readonly #editor: NativeEditor;
  #watch: Watch;

  /** Routes a problem, keeping each wire of `previous` that is still legal. */
  constructor(
    problem: Given<Problem>,
    { previous, ...options }: Options & { previous?: Given<Routing> } = {},
  ) {
    const [watch, others] = split(options);
    const texts = [encode("problem", problem), encode("previous", previous), others] as const;
    this.#watch = watch;
    this.#editor = watching(watch, () => new native.calls.Editor(...texts));
  }

  /** Changes that an error in `progress` keeps from the caller come with the next ones. */
  #changes(call: "reroute" | "tidy") {
    return JSON.parse(
      watching(
        this.#watch,
        () => this.#editor[call](),
        () => this.#editor.put_back(),
      ),
    );
  }

  /** Brings the wires up to date with the edits, and tells which changed. */
  reroute(): Changes {
    return this.#changes("reroute");
  }

  /** As `reroute`, and each wire that has made way goes back if its way is free. */
  tidy(): Changes {
    return this.#changes("tidy");
  }

  /** A net's paths as of the last `reroute`, if it has any. */
  paths(net: string): Paths | undefined {
    return JSON.parse(this.#editor.paths(encode("net", net))) ?? undefined;
  }

  /** The unrouted nets, each with its proof where one is found. This looks at the whole board. */
  explain(): Unrouted[] {
    return JSON.parse(watching(this.#watch, () => this.#editor.explain()));
  }

  /** A copy of the problem, with every edit so far. */
  problem(): Problem {
    return JSON.parse(this.#editor.problem());
  }

  /** A copy of the whole routing. Wires that an edit has broken are unrouted until `reroute`. */
  routing(): Routed {
    return decodeRouting(this.#editor.routing());
  }

  /** Replaces all options. A time limit holds for each `reroute` alone. */
  setOptions(options: Options): void {
    const [watch, others] = split(options);
    this.#editor.set_options(others);
    this.#watch = watch;
  }

  /** Releases the editor's memory now, and not when it is collected. It cannot be used afterwards. */
  free(): void {
    this.#editor.free();
  }

  /** Applies one edit. */
  apply(edit: Given<Edit>): void {
    this.#editor.apply(encode("edit", edit));
  }

  /** Applies edits in order, all or none. Only the end result has to be a valid problem. */
  applyAll(edits: Given<Edit[]>): void {
    this.apply({ op: "batch", edits });
  }

  /** Adds a block. */
  addBlock(block: Given<Block>): void {
    this.apply({ op: "add_block", block });
  }

  /** Moves a block, with its ports. */
  moveBlock(id: string, x: number, y: number): void {
    this.apply({ op: "move_block", id, x, y });
  }

  /** Resizes a block from its top left corner. */
  resizeBlock(id: string, width: number, height: number): void {
    this.apply({ op: "resize_block", id, width, height });
  }

  /** Replaces a block's ports. Those that nets name must stay. */
  setPorts(id: string, ports: Given<Port[]>): void {
    this.apply({ op: "set_ports", id, ports });
  }

  /** Removes a block, its terminals, and the nets that are left with fewer than two. */
  removeBlock(id: string): void {
    this.apply({ op: "remove_block", id });
  }

  /** Adds an obstacle, after the others. */
  addObstacle(obstacle: Given<Obstacle>): void {
    this.apply({ op: "add_obstacle", obstacle });
  }

  /** Moves the obstacle with this id, or at this place in the list. */
  moveObstacle(id: string | number, x: number, y: number): void {
    this.apply({ op: "move_obstacle", id, x, y });
  }

  /** Resizes an obstacle from its top left corner. */
  resizeObstacle(id: string | number, width: number, height: number): void {
    this.apply({ op: "resize_obstacle", id, width, height });
  }

  /** Removes an obstacle. The later ones move up by one place. */
  removeObstacle(id: string | number): void {
    this.apply({ op: "remove_obstacle", id });
  }

  /** Adds a net, after the others. */
  addNet(net: Given<Net>): void {
    this.apply({ op: "add_net", net });
  }

  /** Replaces the net that has the same id. */
  setNet(net: Given<Net>): void {
    this.apply({ op: "set_net", net });
  }

  /** Removes a net. */
  removeNet(id: string): void {
    this.apply({ op: "remove_net", id });
  }

  /** Replaces the rules. Wires that are legal under the new ones stay. */
  setRules(rules: Given<Rules>): void {
    this.apply({ op: "set_rules", rules });
  }
}
