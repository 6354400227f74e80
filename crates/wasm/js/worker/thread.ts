// The worker's side.

import { BlockrouteError } from "../common/error.js";
import type { AnyDiagram } from "../diagram/model.js";
import { native } from "../diagram/module.js";
import { Follower } from "./follower.js";
import type { Reply, Request } from "./messages.js";

const follower = new Follower();

async function answer({ wasm, diagram, options }: Request): Promise<Reply> {
  try {
    await native.init(() => wasm)();
    return { news: follower.follow(diagram as AnyDiagram, options) };
  } catch (error) {
    const { message, id } = error as BlockrouteError;
    return { message, id, isRefusal: error instanceof BlockrouteError };
  }
}

self.onmessage = async ({ data }) => self.postMessage(await answer(data));
