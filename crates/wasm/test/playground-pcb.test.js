import assert from "node:assert/strict";
import { design, session } from "./support/design.js";
import { click, download, load, PHONE, playground, settled, text } from "./support/playground.js";

const playing = await playground("pcb.html");

/** Presses Stop as soon as the work is sent. */
const stopNextRun = (page) =>
  page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      Worker.prototype.postMessage = post;
      document.getElementById("stop").click();
      this.postMessage(request);
    };
  });

playing("a dropped design is routed in a worker, shown by layer and saved", async (page) => {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "mine.dsn"));
    return transfer;
  }, design);
  const worker = page.waitForEvent("worker");
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await worker;
  await settled(page);
  assert.match(await text(page, "#status"), /^(\d+) of \1 connections made$/);
  assert.equal(await download(page, "#save"), session());

  const shown = () => page.locator("[data-layer]:visible").count();
  const all = await shown();
  await page.locator("#layers input").last().uncheck();
  assert.equal(await shown(), all - 1);
  await load(page, "(pcb broken", "bad.dsn: ", "bad.dsn");
  assert.equal(await download(page, "#save"), session());
});

playing(
  "a board that is stopped lists its open connections",
  async (page) => {
    await stopNextRun(page);
    await load(page, design, "The router was stopped", "mine.dsn");
    assert.match(await page.locator("#failures button").first().textContent(), /stopped first/);
    await page.locator("#failures button").first().click();
    await click(page, "Route again");
    assert.match(await text(page, "#status"), /^(\d+) of \1 /);
  },
  PHONE,
);

playing("a finished routing outlasts a second run that is stopped", async (page) => {
  await load(page, design, "32 of 32", "mine.dsn");
  await stopNextRun(page);
  await click(page, "Route again");
  assert.match(await text(page, "#messages"), /the earlier routing stays/);
  assert.equal(await page.locator("#stopped").isVisible(), false);
  assert.equal(await download(page, "#save"), session());
});

playing("a wrong file is named, and the run goes on", async (page) => {
  // The first run's work is held back until the wrong file has been refused.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      Worker.prototype.postMessage = post;
      window.release = () => this.postMessage(request);
    };
  });
  await page.click("#sample");
  await page.waitForFunction(() => window.release);
  await page.setInputFiles("#file", {
    name: "notes.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("milk"),
  });
  await page.getByText("notes.txt: ").waitFor();
  assert.ok(await page.locator("#stop").isVisible());
  await page.evaluate(() => window.release());
  await settled(page);
  assert.equal(await download(page, "#save"), session());
});
