// Keeps an editor in step with a diagram that is given whole each time.

import type { PathStyle } from "../diagram/drawing.js";
import { DiagramEditor } from "../diagram/editor.js";
import type { AnyDiagram } from "../diagram/model.js";
import { editsBetween } from "./edits.js";
import type { News, Route, RouteOptions } from "./messages.js";

/** More edits than this, and than half of the items, are a new layout, which is routed better afresh. */
const MOST_EDITS = 20;

export class Follower {
  #last: { editor: DiagramEditor; diagram: AnyDiagram } | undefined;
  /** The routes that the page has. */
  readonly #told = new Map<string, Route>();

  /** A diagram that is refused changes nothing. */
  follow(diagram: AnyDiagram, { dragging = false, ...style }: RouteOptions): News {
    const { editor, moved } = this.#update(diagram, dragging);
    const present = new Set(diagram.connections.map(({ id }) => id));
    // Fallbacks, hops and labels change unannounced. During a drag only the first are worth looking for.
    const isDue = (id: string) =>
      !dragging || !moved || moved.has(id) || (this.#told.get(id)?.isFallback ?? true);
    const news: News = [...present]
      .filter(isDue)
      .map((id): News[number] => [id, routeOf(editor, id, style)])
      .filter(([id, route]) => JSON.stringify(route) !== JSON.stringify(this.#told.get(id)));
    for (const id of this.#told.keys()) if (!present.has(id)) news.push([id, undefined]);
    for (const [id, route] of news) {
      if (route) this.#told.set(id, route);
      else this.#told.delete(id);
    }
    return news;
  }

  #update(diagram: AnyDiagram, dragging: boolean): { editor: DiagramEditor; moved?: Set<string> } {
    const last = this.#last;
    const edits = last && editsBetween(last.diagram, diagram);
    const most = () => Math.max(MOST_EDITS, (diagram.shapes.length + diagram.connections.length) / 2);
    if (!edits || (!dragging && edits.length > most())) {
      this.#last = { editor: new DiagramEditor(diagram), diagram };
      last?.editor.free();
      return this.#last;
    }
    const { editor } = last;
    if (edits.length > 0) editor.applyAll(edits);
    last.diagram = diagram;
    const { changed, gained, lost } = dragging ? editor.reroute() : editor.tidy();
    return { editor, moved: new Set([...changed, ...gained, ...lost]) };
  }
}

function routeOf(editor: DiagramEditor, id: string, style: PathStyle): Route | undefined {
  const wire = editor.wire(id);
  const [path, paths] = [editor.pathData(id, style), wire?.paths ?? editor.failure(id)?.fallback];
  if (path === undefined || !paths) return undefined;
  return { path, paths, junctions: wire?.junctions ?? [], labels: wire?.labels ?? [], isFallback: !wire };
}
