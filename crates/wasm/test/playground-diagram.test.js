import assert from "node:assert/strict";
import { verifyDiagram } from "blockroute";
import {
  click,
  drag,
  fill,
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
import { read } from "./support/repository.js";

const playing = await playground("");
const named = (list, id) => list.find((it) => it.id === id);

playing("the first page is a routed diagram, says what it is, and links to the manual", async (page) => {
  assert.equal(await text(page, "#status"), "14 of 14 connections routed");
  assert.match(await text(page, "header p"), /Routes the wires of a diagram/);
  const manual = await page.getByRole("link", { name: "Manual" }).evaluate((link) => link.href);
  assert.ok((await page.request.get(manual)).ok());
});

playing("wires follow a shape, and a container takes its children along", async (page) => {
  const wire = await item(page, "ticket").innerHTML();
  await drag(page, [230, 470], [260, 400], { release: false });
  assert.notEqual(await item(page, "ticket").innerHTML(), wire);
  await page.mouse.up();
  await drag(page, [700, 45], [705, 15]);
  const { drawing, ...diagram } = await saved(page);
  assert.deepEqual([named(diagram.shapes, "Support").y, named(diagram.shapes, "Orders").y], [378, 153]);
  assert.deepEqual([verifyDiagram(diagram, drawing).violations, drawing.unrouted], [[], []]);

  const moved = await scene(page);
  await click(page, "New");
  await load(page, { ...diagram, drawing }, "14 of 14");
  assert.equal(await scene(page), moved);
});

playing("the keyboard alone adds, moves, connects and zooms", async (page) => {
  await click(page, "New");
  while ((await page.evaluate(() => document.activeElement.id)) !== "board") await press(page, "Tab");
  await press(page, "a", "a", "c", "p", "c");
  assert.equal(await text(page, "#status"), "1 of 1 connection routed");
  const before = (await saved(page)).shapes[0];
  await page.focus("#board");
  await press(page, "n", "ArrowLeft", "ArrowLeft", "Shift+ArrowDown");
  const corner = await onScreen(page, [0, 0]);
  await press(page, "+");
  assert.ok((await onScreen(page, [0, 0])).x < corner.x);
  assert.deepEqual((await saved(page)).shapes[0], {
    ...before,
    x: before.x - 20,
    height: before.height + 10,
  });
});

playing("a wire takes a waypoint and a lock, and a shape a name and a port", async (page) => {
  await click(page, "ticket");
  await click(page, "Add waypoint");
  const [point] = named((await saved(page)).connections, "ticket").waypoints;
  await drag(page, point, [point[0], point[1] - 30]);
  await click(page, "ticket");
  await page.getByLabel("Locked").check();
  await drag(page, [885, 470]);
  await fill(page, "Name", "Courier");
  await click(page, "Add port");
  const { shapes, connections, drawing } = await saved(page);
  const ticket = named(connections, "ticket");
  assert.deepEqual(ticket.waypoints, [[point[0], point[1] - 30]]);
  assert.deepEqual(ticket.locked, drawing.wires.find((wire) => wire.connection === "ticket").paths);
  assert.deepEqual(named(shapes, "Courier").ports, [{ id: "port 1", side: "east", x: 945, y: 470 }]);
  assert.equal(named(connections, "paid").ends[1].shape, "Courier");
});

playing("an ELK graph opens, and a wire with no route is drawn and explained", async (page) => {
  await load(page, read("crates/formats/tests/elk/nested.elk.json"), "Opened mine.json");
  assert.match(await text(page, "#status"), /^([1-9]\d*) of \1 /);
  const [shapes, connections] = [[], []];
  for (const [at, id] of [..."abcdef"].entries())
    shapes.push({ id, x: 200 * (at % 3), y: at < 3 ? 0 : 200, width: 60, height: 60 });
  for (const a of "abc")
    for (const b of "def") connections.push({ id: a + b, ends: [{ shape: a }, { shape: b }] });
  await load(page, { shapes, connections }, "9 of 9");
  await page.getByLabel("Crossings").uncheck();
  await settled(page);
  assert.match(await text(page, "#failures"), /unless two of them cross.*Turn Crossings on/);
  assert.ok((await page.locator("#scene .missing").count()) > 0);
});

playing(
  "a finger drags a shape",
  async (page) => {
    await touch(page, [await onScreen(page, [230, 470]), await onScreen(page, [330, 470])]);
    assert.equal(named((await saved(page)).shapes, "Support").x, 270);
  },
  PHONE,
);
