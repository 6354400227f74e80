// The manual's Markdown as pages.

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { Marked } from "marked";

export const ROOT = join(import.meta.dirname, "../../..");

/** @param {string} source A Markdown file's path from the root. */
const pageOf = (source) =>
  source === "README.md" ? "index.html" : `${posix.basename(source, ".md").toLowerCase()}.html`;

/**
 * @param {string} folder It lies in the playground's.
 * @param {string} sources The address of the repository's files, for links that leave the manual.
 */
export function renderManual(folder, sources) {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  cpSync(join(ROOT, "docs"), folder, { recursive: true, filter: (path) => !path.endsWith(".md") });
  cpSync(join(import.meta.dirname, "manual.css"), join(folder, "manual.css"));
  const docs = readdirSync(join(ROOT, "docs")).flatMap((name) =>
    name.endsWith(".md") ? `docs/${name}` : [],
  );
  const pages = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...docs];

  /** @param {string} source @param {string} link */
  const relinked = (source, link) => {
    if (/^([a-z]+:|#)/.test(link)) return link;
    const [file, anchor] = link.split(/(?=#)/);
    const path = posix.join(posix.dirname(source), file);
    if (pages.includes(path)) return pageOf(path) + (anchor ?? "");
    return path.startsWith("docs/") ? path.slice("docs/".length) : sources + path;
  };
  for (const source of pages) {
    const html = htmlOf(readFileSync(join(ROOT, source), "utf8"));
    const body = html.replace(
      / (href|src)="([^"]*)"/g,
      (_, key, link) => ` ${key}="${relinked(source, link)}"`,
    );
    writeFileSync(join(folder, pageOf(source)), framed(body));
  }
}

/** Headings get the anchors that GitHub gives them, which the links were written for. @param {string} markdown */
function htmlOf(markdown) {
  const renderer = {
    heading({ text, tokens, depth }) {
      const id = text
        .toLowerCase()
        .replace(/[^\p{L}\p{N} _-]/gu, "")
        .replaceAll(" ", "-");
      return `<h${depth} id="${id}">${this.parser.parseInline(tokens)}</h${depth}>\n`;
    },
  };
  return new Marked({ renderer }).parse(markdown, { async: false });
}

/** @param {string} body */
const framed = (body) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${body.match(/<h1.*?>(.*)<\/h1>/)?.[1]} · blockroute manual</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="manual.css">
</head>
<body>
<header><b>blockroute</b> <a href="../">Playground</a> <a href="index.html#manual">Contents</a></header>
<main>
${body}</main>
</body>
</html>
`;
