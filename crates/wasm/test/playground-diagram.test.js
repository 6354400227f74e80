import assert from "node:assert/strict";
import { verifyDiagram } from "blockroute";
import {
  click,
  colour,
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

playing("the first page is a routed diagram, and says what it is", async (page) => {
  assert.equal(await text(page, "#status"), "14 of 14 connections routed");
  assert.match(await text(page, "header p"), /Routes the wires of a diagram/);
});

playing("wires follow a shape, and a container takes its children along", async (page) => {
  const wire = await item(page, "ticket").innerHTML();
  await drag(page, [230, 470], [260, 400], { release: false });
  assert.notEqual(await item(page, "ticket").innerHTML(), wire);
  await page.mouse.up();
  await drag(page, [700, 45], [705, 15]);
  const { drawing, ...diagram } = await saved(page);
  // Firefox puts the pointer on whole pixels of the screen.
  for (const [id, y] of Object.entries({ Support: 378, Orders: 153 }))
    assert.ok(Math.abs(named(diagram.shapes, id).y - y) <= 1, id);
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

playing("two clicks connect, and a wire from a used port is a branch in the same colour", async (page) => {
  await click(page, "New");
  const shapes = [..."abc"].map((id, at) => ({
    id,
    x: at && 300,
    y: at === 2 ? 200 : 0,
    width: 80,
    height: 40,
  }));
  shapes[0].ports = [{ id: "out", x: 80, y: 20 }];
  await load(page, { shapes, connections: [] }, "3 shapes");
  await page.getByLabel("Connect").check();
  await drag(page, [340, 20]);
  assert.match(await text(page, "#prompt"), /^From b:/);
  await press(page, "Escape");
  for (const point of [
    [80, 20],
    [340, 20],
    [80, 20],
    [340, 220],
  ])
    await drag(page, point);
  const { connections } = await saved(page);
  assert.deepEqual(
    connections.map(({ ends }) => ends),
    [..."bc"].map((shape) => [{ shape: "a", port: "out" }, { shape }]),
  );
  assert.equal(await colour(page, "wire 1"), await colour(page, "wire 2"));
  assert.ok((await page.locator("#scene .connection circle").count()) > 0);
  assert.equal(await text(page, "#prompt"), "");
});

playing("two wires or shapes can have the same text", async (page) => {
  await click(page, "no");
  await fill(page, "Name", "yes");
  assert.equal(await text(page, "#selected"), "Connection yes");
  await item(page, "Support").click();
  await fill(page, "Name", "Orders");
  const file = await saved(page);
  await load(page, file, "Opened");
  const written = await page.locator("#scene text").allTextContents();
  assert.deepEqual(written.filter((it) => it === "yes" || it === "Orders").sort(), [
    "Orders",
    "Orders",
    "yes",
    "yes",
  ]);
  await item(page, "Orders 1").click();
  await fill(page, "Name", "Help");
  const { shapes, connections } = await saved(page);
  assert.deepEqual([named(shapes, "Orders 1").text, named(connections, "yes 1").text], ["Help", "yes"]);
});

playing("an ELK graph's background pans, and undoing its Load shows the old work", async (page) => {
  const before = await onScreen(page, [0, 0]);
  await load(page, read("crates/formats/tests/elk/nested.elk.json"), "Opened");
  const [picture, corner] = [await scene(page), await onScreen(page, [0, 0])];
  await drag(page, [650, 230], [450, 230]);
  assert.equal(await scene(page), picture);
  assert.ok((await onScreen(page, [0, 0])).x < corner.x - 100);
  await click(page, "Undo");
  assert.deepEqual([await onScreen(page, [0, 0]), await text(page, "#messages")], [before, ""]);
});

playing("a lock that a drag drops is told of", async (page) => {
  await click(page, "ticket");
  for (const isOn of [true, false, true])
    await page
      .getByLabel("Locked")
      .setChecked(isOn)
      .then(() => settled(page));
  assert.equal(await text(page, "#messages"), "");
  await drag(page, [230, 470], [260, 400]);
  assert.match(await text(page, "#messages"), /The lock on ticket is dropped/);
  await click(page, "Undo");
  assert.ok(named((await saved(page)).connections, "ticket").locked);
});

playing(
  "a finger drags a shape",
  async (page) => {
    await touch(page, [await onScreen(page, [230, 470]), await onScreen(page, [330, 470])]);
    assert.equal(named((await saved(page)).shapes, "Support").x, 270);
  },
  PHONE,
);
