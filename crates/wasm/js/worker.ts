// The entry `blockroute/worker`: a diagram's wires, kept up to date off the page's thread.

export { BlockrouteError } from "./common/error.js";
export type { Rect, Side } from "./common/types.js";
export type { PathStyle } from "./diagram/drawing.js";
export type * from "./diagram/model.js";
export { DiagramWorker, type Routes, type WorkerOptions } from "./worker/handle.js";
export type { Route, RouteOptions } from "./worker/messages.js";
