import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { design, files, routedBoard, session } from "./support/design.js";
import {
  click,
  download,
  focused,
  holdNextRequest,
  load,
  PHONE,
  playground,
  press,
  settled,
  text,
} from "./support/playground.js";

const playing = await playground("pcb.html");

/** Presses Stop as soon as the work is sent. */
const stopNextRun = (page) =>
  page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request) {
      Worker.prototype.postMessage = post;
      document.getElementById("run").click();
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
    const [made, all] = (await text(page, "#status")).match(/\d+/g);
    assert.equal(await page.locator("#failures button").count(), all - made);
    await page.locator("#failures button").last().click();
    assert.equal(await page.locator("#failures li:last-child [aria-pressed=true]").count(), 1);
    const [mark, board] = await Promise.all(
      ["#marks path", "#board"].map((it) => page.locator(it).boundingBox()),
    );
    assert.ok(mark.x > board.x && mark.x + mark.width < board.x + board.width && mark.y > board.y);
    await page.focus("#run");
    await press(page, "Enter");
    assert.deepEqual([await focused(page), await page.locator("#marks *").count()], ["run", 0]);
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
  await holdNextRequest(page);
  await page.click("#sample");
  await page.waitForFunction(() => window.release);
  await page.setInputFiles("#file", {
    name: "notes.txt",
    mimeType: "text/plain",
    buffer: Buffer.from("milk"),
  });
  await page.getByText("notes.txt: ").waitFor();
  assert.equal(await text(page, "#run"), "Stop");
  await page.evaluate(() => window.release());
  await settled(page);
  assert.equal(await download(page, "#save"), routedBoard());
});

playing("a KiCad board is routed again when its project follows it", async (page) => {
  await load(page, files.board, "default rules hold", "lamp.kicad_pcb");
  await page.setInputFiles("#file", {
    name: "lamp.kicad_pro",
    mimeType: "text/plain",
    buffer: Buffer.from(files.project),
  });
  await page.getByText("default rules hold").waitFor({ state: "detached" });
  await settled(page);
  assert.equal(await download(page, "#save"), routedBoard());
});

playing(
  "a board has its name, outlasts its file and a reload, and is painted afresh when zoomed",
  async (page) => {
    const folder = mkdtempSync(join(tmpdir(), "blockroute-"));
    writeFileSync(join(folder, "lamp.dsn"), design);
    await page.setInputFiles("#file", join(folder, "lamp.dsn"));
    await page.getByText("32 of 32").waitFor();
    rmSync(folder, { recursive: true });
    await page.selectOption("#effort", "draft");
    await click(page, "Route again");
    await page.reload();
    await settled(page);
    assert.deepEqual([await text(page, "#name"), await page.inputValue("#effort")], ["lamp.dsn", "draft"]);
    assert.equal(await download(page, "#save"), session("--effort", "draft"));

    await page.focus("#board");
    await press(page, ..."++++++++", "ArrowLeft");
    await page.waitForFunction(
      () => getComputedStyle(document.getElementById("sheet")).willChange === "auto",
    );
  },
);
