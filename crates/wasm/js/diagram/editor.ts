// The editing handle for diagrams.

import { encode } from "../common/json.js";
import { split, type Watch, watching } from "../common/progress.js";
import type { Changes, Given, Options } from "../common/types.js";
import { decodeDrawing } from "./decode.js";
import type { DiagramProof, Drawing, Drawn, Failure, PathStyle, Wire } from "./drawing.js";
import type { AnyConnection, AnyDiagram, AnyShape, DiagramEdit, DiagramRules, Point } from "./model.js";
import { native } from "./module.js";
import type { DiagramEditor as NativeEditor } from "./native.js";

const parse = (reply: string) => JSON.parse(reply) ?? undefined;

/**
 * Follows edits to a diagram, and moves only the wires that must move.
 *
 * An edit changes the diagram at once, or throws and changes nothing. The wires follow at the next `reroute`.
 */
export class DiagramEditor {
  readonly #editor: NativeEditor;
  #watch: Watch;

  /** Routes a diagram, keeping each wire of `previous` that is still legal. */
  constructor(
    diagram: Given<AnyDiagram>,
    { previous, ...options }: Options & { previous?: Given<Drawing> } = {},
  ) {
    const [watch, others] = split(options);
    const texts = [encode("diagram", diagram), encode("previous", previous), others] as const;
    this.#watch = watch;
    this.#editor = watching(watch, () => new native.calls.DiagramEditor(...texts));
  }

  /** Changes that an error in `progress` keeps from the caller come with the next ones. */
  #changes(call: "reroute" | "tidy" | "undo" | "redo") {
    return parse(
      watching(
        this.#watch,
        () => this.#editor[call](),
        () => this.#editor.put_back(),
      ),
    );
  }

  /** Brings the wires up to date with the edits, and tells which changed. It is quick enough for each frame of a drag. */
  reroute(): Changes {
    return this.#changes("reroute");
  }

  /** Reroutes, improves what the edits have disturbed, and ends the step of `undo`. Call it on a drop. */
  tidy(): Changes {
    return this.#changes("tidy");
  }

  /** Takes back a step, with its wires. A step is one edit, or a run of moves or resizes of the same shapes. */
  undo(): Changes | undefined {
    return this.#changes("undo");
  }

  /** Makes the step again that `undo` took back. */
  redo(): Changes | undefined {
    return this.#changes("redo");
  }

  canUndo(): boolean {
    return this.#editor.can_undo();
  }

  canRedo(): boolean {
    return this.#editor.can_redo();
  }

  /** Ends the step of `undo`. */
  checkpoint(): void {
    this.#editor.checkpoint();
  }

  /** A connection's paths as of the last `reroute`, if it has a legal wire. */
  paths(id: string): Point[][] | undefined {
    return parse(this.#editor.paths(encode("id", id)));
  }

  /** The same with its junctions and labels. */
  wire(id: string): Wire | undefined {
    return parse(this.#editor.wire(encode("id", id)));
  }

  /** Why a connection has no legal wire, and its fallback. */
  failure(id: string): Failure | undefined {
    return parse(this.#editor.failure(encode("id", id)));
  }

  /** The proved cause of a failure, where there is one. This may take a while. */
  explain(id: string): DiagramProof | undefined {
    return parse(watching(this.#watch, () => this.#editor.explain(encode("id", id))));
  }

  /** A copy of a shape. */
  shape(id: string): AnyShape | undefined {
    return parse(this.#editor.shape(encode("id", id)));
  }

  /** A copy of a connection. */
  connection(id: string): AnyConnection | undefined {
    return parse(this.#editor.connection(encode("id", id)));
  }

  /** A connection's wire, or its fallback, as the `d` of an SVG path. Its hops change when the wires that it crosses do. */
  pathData(id: string, style: PathStyle = {}): string | undefined {
    return parse(this.#editor.path_data(encode("id", id), encode("style", style)));
  }

  /** A copy of the diagram, with every edit so far. */
  diagram(): AnyDiagram {
    return parse(this.#editor.diagram());
  }

  /** A copy of the whole drawing. Store it to start from it later. */
  drawing(): Drawn {
    return decodeDrawing(this.#editor.drawing());
  }

  /** Replaces all options. A time limit holds for each call alone. */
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
  apply(edit: Given<DiagramEdit>): void {
    this.#editor.apply(encode("edit", edit));
  }

  /** Applies edits in order, all or none. */
  applyAll(edits: Given<DiagramEdit[]>): void {
    this.apply({ op: "batch", edits });
  }

  /** Adds a shape. */
  addShape(shape: Given<AnyShape>): void {
    this.apply({ op: "add_shape", shape });
  }

  /** Replaces the shape that has the same id. */
  setShape(shape: Given<AnyShape>): void {
    this.apply({ op: "set_shape", shape });
  }

  /** Moves a shape, with its ports and labels. It may land on another. */
  moveShape(id: string, x: number, y: number): void {
    this.apply({ op: "move_shape", id, x, y });
  }

  /** Moves shapes by a distance; with `children`, also all that lies inside them. */
  moveShapes(ids: readonly string[], dx: number, dy: number, { children = false } = {}): void {
    this.apply({ op: "move_shapes", ids, dx, dy, children });
  }

  /** Resizes a shape from its top left corner. Ports keep their side and proportion. */
  resizeShape(id: string, width: number, height: number): void {
    this.apply({ op: "resize_shape", id, width, height });
  }

  /** Removes a shape and its connections; with `children`, also all that lies inside it. */
  removeShape(id: string, { children = false } = {}): void {
    this.apply({ op: "remove_shape", id, children });
  }

  /** Adds a connection. */
  addConnection(connection: Given<AnyConnection>): void {
    this.apply({ op: "add_connection", connection });
  }

  /** Replaces the connection that has the same id. */
  setConnection(connection: Given<AnyConnection>): void {
    this.apply({ op: "set_connection", connection });
  }

  /** Removes a connection. */
  removeConnection(id: string): void {
    this.apply({ op: "remove_connection", id });
  }

  /** Replaces the points that a connection passes. */
  setWaypoints(id: string, waypoints: Given<Point[]>): void {
    this.apply({ op: "set_waypoints", id, waypoints });
  }

  /** Keeps a connection's present wire as it is, or lets it move again. */
  setLocked(id: string, locked: boolean): void {
    this.apply({ op: "set_locked", id, locked });
  }

  /** Replaces the rules. Wires that are legal under the new ones stay. */
  setRules(rules: DiagramRules): void {
    this.apply({ op: "set_rules", rules });
  }
}
