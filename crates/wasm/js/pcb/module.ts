import { Module } from "../common/module.js";
import * as glue from "./native.js";

export const native = new Module("blockroute/pcb", glue);
