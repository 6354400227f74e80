import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { launch, serve } from "./support/browser.js";
import { root } from "./support/repository.js";

const folder = mkdtempSync(join(tmpdir(), "blockroute-"));
after(() => rmSync(folder, { recursive: true }));
execFileSync("node", [
  join(root, "crates/wasm/site/build.js"),
  join(folder, "site"),
  pathToFileURL(root).href,
]);

test("every link in the manual leads to a file, and to a heading that it has", () => {
  const manual = join(folder, "site/examples/playground/manual");
  const pages = readdirSync(manual).filter((name) => name.endsWith(".html"));
  const links = pages.flatMap((name) =>
    [...readFileSync(join(manual, name), "utf8").matchAll(/ (?:href|src)="([^"]*)"/g)]
      .map(([, link]) => ({ name, link, url: new URL(link, pathToFileURL(join(manual, name))) }))
      .filter(({ url }) => url.protocol === "file:"),
  );
  const leads = (path, hash) =>
    existsSync(path) && (!hash || readFileSync(path, "utf8").includes(` id="${hash.slice(1)}"`));
  assert.ok(links.length > 100);
  assert.deepEqual(
    links
      .filter(({ url }) => !leads(fileURLToPath(url), url.hash))
      .map(({ name, link }) => `${name}: ${link}`),
    [],
  );
});

test("the site works under a path of its own, and each page opens its part of the manual", async (t) => {
  const [browser, server] = await Promise.all([launch(), serve(folder)]);
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(`${server.url}site/`);
  for (const name of ["Diagram", "Grid", "Circuit board"]) {
    await page.getByRole("link", { name }).click();
    if (name === "Circuit board")
      await page.waitForSelector('body[aria-busy="false"]').then(() => page.click("#sample"));
    await page.getByText(/^(\d+) of \1 /).waitFor();
    await page.getByRole("link", { name: "Manual" }).click();
    assert.equal(await page.locator("h2:target").textContent(), `${name}s`);
    if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, "manual.png") });
    await page.getByRole("link", { name: "Playground" }).click();
  }
});
