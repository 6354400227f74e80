// Files in and out.

import { html, part } from "./dom.js";
import { warn } from "./messages.js";

const MOST_MEGABYTES = 64;

/**
 * Hands over the first of the files that are picked with the Load button or dropped on the page, and all of them.
 * @param {(file: File, all: File[]) => Promise<void>} open
 */
export function onFile(open) {
  /** @param {FileList | null | undefined} list */
  const take = async (list) => {
    const all = [...(list ?? [])];
    const [file] = all;
    if (!file) return;
    try {
      if (all.some(({ size }) => size > MOST_MEGABYTES * 1e6))
        throw new Error(`it is past this page's limit of ${MOST_MEGABYTES} MB`);
      await open(file, all);
    } catch (error) {
      warn(`${file.name}: ${/** @type {Error} */ (error).message}`);
    }
  };
  part("load").onclick = () => part("file").click();
  part("file").onchange = async () => {
    await take(part("file").files);
    part("file").value = "";
  };
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    take(event.dataTransfer?.files);
  };
}

/** @param {string} name @param {string} text */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** Reads a JSON object. `JSON.parse` alone would let a repeated key replace the first. @param {string} text */
export function parseObject(text) {
  let value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new Error(`it is not JSON: ${/** @type {Error} */ (error).message}`);
  }
  if (typeof value !== "object" || value === null || Array.isArray(value)) {
    throw new Error("expected an object");
  }
  /** @type {Set<string>[]} */
  const open = [];
  for (const { 0: token, 1: key, 2: colon, index } of text.matchAll(
    /("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[{}]/g,
  )) {
    if (token === "{") open.push(new Set());
    if (token === "}") open.pop();
    if (!colon) continue;
    if (open.at(-1)?.has(key))
      throw new Error(`line ${text.slice(0, index).split("\n").length}: repeated key ${key}`);
    open.at(-1)?.add(key);
  }
  return value;
}
