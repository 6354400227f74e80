import assert from "node:assert/strict";
import { route } from "blockroute";
import {
  click,
  download,
  drag,
  fill,
  finished,
  focused,
  holdNextRequest,
  item,
  load,
  onScreen,
  PHONE,
  playground,
  press,
  saved,
  scene,
  settled,
  text,
  touch,
} from "./support/playground.js";
import { cli, read } from "./support/repository.js";

const playing = await playground("grid.html");
const computer = JSON.parse(read("examples/computer.json"));

playing("it opens with the routing that Node gives, in colours that the export shares", async (page) => {
  assert.equal(await text(page, "#status"), "13 of 13 nets routed");
  assert.match(
    await text(page, "#figures"),
    new RegExp(`cost ${route(computer).cost.toLocaleString("en")}\\.$`),
  );
  const colours = await page.$$eval(".net", (nets) => nets.map((net) => net.getAttribute("color")));
  assert.equal(new Set(colours).size, 13);
  const picture = await download(page, "#export");
  assert.deepEqual(
    [...picture.matchAll(/ color="(.*?)"/g)].map((match) => match[1]),
    colours,
  );
  assert.match(picture, />dma done<\/text>/);
  await click(page, "data");
  assert.equal(await text(page, "#selected"), "Net data");
});

playing("wires follow a drag, which Esc takes back", async (page) => {
  const [before, wire] = [await scene(page), await item(page, "reset").innerHTML()];
  await drag(page, [8, 22], [10, 26], { release: false });
  assert.notEqual(await item(page, "reset").innerHTML(), wire);
  await press(page, "Escape");
  await page.mouse.up();
  assert.equal(await scene(page), before);

  await drag(page, [8, 22], [10, 26]);
  await drag(page, [15, 30], [17, 31]);
  const { x, y, width, height } = (await saved(page)).blocks[1];
  assert.deepEqual([x, y, width, height], [5, 24, 12, 7]);
  await drag(page, [8, 26], [30, 22], { release: false });
  assert.match(await text(page, "#refusal"), /"Reset".* overlap/);
});

playing("Delete takes the newest block, and is undone", async (page) => {
  const before = await scene(page);
  await drag(page, [8, 22]);
  await page.getByLabel("Add block").check();
  await drag(page, [30.5, 3.5], [38.5, 6.5]);
  assert.equal(await text(page, "#selected"), "Block block 1");
  await press(page, "Delete");
  assert.deepEqual([await item(page, "block 1").count(), await item(page, "Reset").count()], [0, 1]);
  await press(page, "Control+z");
  assert.equal(await item(page, "block 1").count(), 1);
  await press(page, "Control+z");
  assert.equal(await scene(page), before);
  await press(page, "Control+Shift+z");
  assert.equal(await item(page, "block 1").count(), 1);
});

playing("the wires outlast a reload, a Load and a Save", async (page) => {
  await drag(page, [30, 22], [33, 19]);
  const [moved, file] = [await scene(page), await saved(page)];
  await page.reload();
  await settled(page);
  assert.equal(await scene(page), moved);
  await load(page, computer, "Undo brings back");
  await click(page, "Undo");
  assert.equal(await scene(page), moved);
  await click(page, "New");
  await load(page, file, "13 of 13");
  assert.equal(await scene(page), moved);
  assert.equal(cli("route -", file).summary.routed, 13);
});

playing("a board of one's own gets a size, names and ports", async (page) => {
  await click(page, "New");
  await fill(page, "Board width", "60");
  await page.getByLabel("Add block").check();
  await drag(page, [40.5, 20.5]);
  await drag(page, [10.5, 10.5]);
  await fill(page, "Name", "pump");
  await click(page, "Add port");
  await page.getByLabel("Connect").check();
  await drag(page, [18, 12.5], [44, 22]);
  await fill(page, "Name", "feed");
  await page.getByLabel("Move").check();
  await drag(page, [12, 12]);
  await fill(page, "Port", "out");
  const { board, nets, routing } = await saved(page);
  assert.deepEqual(nets, [{ id: "feed", terminals: [{ block: "pump", port: "out" }, { block: "block 1" }] }]);
  assert.deepEqual([board.width, routing.routes[0].paths[0][0]], [60, [18, 12, 0]]);
});

playing("without crossings it shows the proved cause, and a second layer helps", async (page) => {
  const places = () =>
    page.$$eval("#toolbar button, #run, #afresh", (all) => all.map((it) => [it.offsetLeft, it.offsetTop]));
  const before = await places();
  await page.getByLabel("Crossings").uncheck();
  await settled(page);
  assert.deepEqual(await places(), before);
  assert.match(
    await page.locator("#failures button").first().textContent(),
    /unless two of them cross.*add a layer/,
  );
  assert.ok((await page.locator("#marks .rival").count()) > 0);

  // An edit is answered before the missing wires are tried again at length.
  await holdNextRequest(page);
  await item(page, "Reset").click();
  await page.keyboard.press("ArrowDown");
  assert.ok((await page.evaluate("release()")).seconds < 0.2);
  await settled(page);
  await fill(page, "Layers", "2");
  await finished(page);
  assert.equal(await text(page, "#status"), "13 of 13 nets routed");
  assert.ok((await page.locator(".hole").count()) > 0);
});

playing("bad input gets one message, until the next change, and loses nothing", async (page) => {
  const before = await scene(page);
  await load(page, "{", "mine.json: it is not JSON");
  await load(page, '{"board": {"width": "wide"}}', "mine.json: problem.board.width");
  await load(
    page,
    { board: { width: 30_000, height: 30_000 }, nets: [] },
    "mine.json: it has 900,000,000 cells",
  );
  await load(
    page,
    '{"board": {"width": 5, "height": 5}, "nets": [{}],\n"nets": []}',
    'line 2: repeated key "nets"',
  );
  await fill(page, "Layers", "");
  assert.match(await text(page, "#messages"), /Layers: expected a whole number from 1 to 64/);
  assert.deepEqual([await scene(page), await page.getByLabel("Layers").inputValue()], [before, "1"]);
  assert.equal(await page.getByRole("alert").count(), 1);
  await drag(page, [8, 22], [9, 22]);
  assert.equal(await page.getByRole("alert").count(), 0);
  await load(page, "{", "mine.json: it is not JSON");
  await load(page, computer, "Opened");
  assert.equal(await page.getByRole("alert").count(), 0);
});

playing("keys add what the tool adds, and connect ports; a used port gets a branch", async (page) => {
  const blocks = [..."abc"].map((id, at) => ({
    id,
    x: at ? 30 : 2,
    y: at === 2 ? 20 : 4,
    width: 6,
    height: 4,
  }));
  blocks[0].ports = [{ id: "out", side: "east", offset: 1 }];
  await load(page, { board: { width: 60, height: 40 }, blocks, nets: [] }, "0 of 0");
  await page.focus("#board");
  await press(page, "n", "o", "c", "n", "c", "n", "o", "c", "n", "n", "c");
  await page.getByLabel("Add obstacle").focus();
  await press(page, "Space", "a");
  const { nets, obstacles } = await saved(page);
  const terminals = [{ block: "a", port: "out" }, { block: "b" }, { block: "c" }];
  assert.deepEqual([nets, obstacles.length], [[{ id: "net 1", terminals }], 1]);
  assert.equal(await page.locator("#scene .dot").count(), 1);
  await page.focus("#remove");
  await press(page, "Enter");
  assert.equal(await focused(page), "remove");
});

playing("nets and blocks can have the same text, and nets that share a port are one tree", async (page) => {
  const block = (id, x, y) => ({
    id,
    x,
    y,
    width: 4,
    height: 3,
    ports: [{ id: "p", side: "east", offset: 1 }],
  });
  const net = (id) => ({
    id,
    terminals: [
      { block: "a", port: "p" },
      { block: id, side: "west" },
    ],
  });
  const blocks = [block("a", 1, 9), block("b", 20, 9), block("c", 20, 2)];
  await load(page, { board: { width: 30, height: 20 }, blocks, nets: [net("b"), net("c")] }, "2 of 2");
  const colours = await page
    .locator("#scene .net")
    .evaluateAll((nets) => nets.map((it) => getComputedStyle(it).color));
  assert.deepEqual(
    [new Set(colours).size, await page.locator("#scene .net .casing:not(.clear)").count()],
    [1, 1],
  );
  await click(page, "c");
  await fill(page, "Name", "b");
  await drag(page, [22, 3]);
  await fill(page, "Name", "a");
  const file = await saved(page);
  assert.deepEqual(
    [file.nets[1].text, file.blocks[2].text, file.nets[1].terminals[1].block],
    ["b", "a", "a 1"],
  );
  assert.deepEqual((await page.locator("#scene text").allTextContents()).sort(), ["a", "a", "b", "b"]);
});

playing("names stay text", async (page) => {
  const nets = [
    {
      id: "<b>x</b>",
      terminals: [
        { x: 1, y: 1 },
        { x: 18, y: 8 },
      ],
    },
  ];
  await load(
    page,
    `\ufeff${JSON.stringify({ board: { width: 20, height: 10 }, nets })}`,
    "1 of 1 net routed",
  );
  await page.getByLabel("Add obstacle").check();
  await drag(page, [9.5, 0.5], [10.5, 9.5]);
  assert.match(await text(page, "#failures"), /^<b>x<\/b> has no path/);
  assert.match(await download(page, "#export"), /^<svg.*&lt;b&gt;x/s);
});

playing(
  "a large board says when time ran out, carries on, and pans without being drawn again",
  async (page) => {
    // The first request is given no time, as if the board were too large for the limit.
    await page.evaluate(() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (request) {
        Worker.prototype.postMessage = post;
        this.postMessage({ ...request, seconds: 0 });
      };
    });
    await load(page, cli("generate --size 500x500 --nets 1600"), "The router was stopped");
    assert.match(await text(page, "#failures"), /has no wire yet/);

    // Each of these is held back until the page has asked it to stop.
    for (const interrupt of [() => page.keyboard.press("Enter"), () => page.keyboard.press("Control+z")]) {
      await holdNextRequest(page);
      await page.focus("#run");
      await page.keyboard.press("Enter");
      assert.equal(await text(page, "#run"), "Stop");
      await interrupt();
      await page.evaluate("release()");
      await settled(page);
      assert.equal(await focused(page), "run");
    }
    assert.equal(await text(page, "#status"), "13 of 13 nets routed");
    await click(page, "Redo");
    assert.equal(await text(page, "#run"), "Carry on");
    await finished(page);
    assert.equal(await text(page, "#status"), "1,600 of 1,600 nets routed");

    await page.locator("#scene").evaluate((it) => {
      new MutationObserver(() => it.setAttribute("data-touched", "")).observe(it, {
        subtree: true,
        childList: true,
      });
    });
    const before = await onScreen(page, [0, 0]);
    await drag(page, [5, 250], [75, 250]);
    assert.ok((await onScreen(page, [0, 0])).x > before.x + 50);
    assert.equal(await page.locator("[data-touched]").count(), 0);

    const drawn = async () => [
      await page.locator("#overview").count(),
      (await page.locator("#scene .net").count()) > 0,
    ];
    assert.deepEqual(await drawn(), [1, false]);
    await press(page, "+", "+", "+", "+", "+");
    assert.deepEqual(await drawn(), [0, true]);
    assert.equal((await download(page, "#export")).match(/class="net"/g).length, 1600);
  },
);

playing(
  "on a phone one finger edits, two zoom, and Fit leads back",
  async (page) => {
    const at = (...point) => onScreen(page, point);
    const span = async () => (await at(100, 0)).x - (await at(0, 0)).x;
    const [before, fitted, corner] = [await scene(page), await span(), await at(0, 0)];
    await touch(page, [await at(32, 23), await at(17, 23)], [await at(62, 23), await at(77, 23)]);
    assert.ok(Math.abs((await span()) / fitted - 2) < 0.15);
    assert.equal(await scene(page), before);
    await click(page, "Zoom out");
    await click(page, "Fit");
    assert.deepEqual(await at(0, 0), corner);
    await touch(page, [await at(8, 22), await at(8, 27)]);
    assert.equal((await saved(page)).blocks[1].y, 25);

    await page.getByLabel("Crossings").uncheck();
    await settled(page);
    await page.locator("aside").evaluate((panel) => panel.scrollTo(0, 0));
    const { y, height } = await page.locator("#failures button").first().boundingBox();
    assert.ok(y + height < PHONE.viewport.height);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);

    for (const viewport of [PHONE.viewport, { width: 667, height: 320 }]) {
      await page.setViewportSize(viewport);
      await page.locator("aside").evaluate((panel) => panel.scrollTo(0, 1e4));
      for (const part of ["#run", "#status"]) {
        const { y, height } = await page.locator(part).boundingBox();
        assert.ok(y > 0 && y + height < viewport.height);
      }
      assert.ok((await page.locator("main").boundingBox()).height > 230);
    }
  },
  PHONE,
);
