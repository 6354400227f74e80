// The editors lose no work.

import assert from "node:assert/strict";
import {
  click,
  drag,
  fill,
  item,
  load,
  playground,
  press,
  saved,
  scene,
  settled,
  text,
  type,
} from "./support/playground.js";
import { cli, read } from "./support/repository.js";

const playing = await playground("");

async function visit(page, file) {
  await page.goto(new URL(file, page.url()).href);
  await settled(page);
  return page;
}

async function secondTab(page) {
  const other = await page.context().newPage();
  await other.goto(page.url());
  await settled(other);
  return other;
}

async function reload(page) {
  await page.reload();
  await settled(page);
}

for (const [file, solid, [first, second]] of [
  ["./", "shape", ["Support", "Orders"]],
  ["grid.html", "block", ["Clock", "Reset"]],
]) {
  const choose = async (page, id) => {
    await item(page, id).click();
    await settled(page);
  };

  playing(`Backspace after naming a ${solid} deletes no item`, async (page) => {
    await choose(await visit(page, file), first);
    for (const key of ["Enter", "Tab"]) {
      await type(page, "Name", `by ${key}`);
      await press(page, key);
      assert.ok(await page.evaluate(() => document.activeElement.closest("#properties") !== null));
      await press(page, "Backspace");
      assert.equal(await item(page, `by ${key}`).count(), 1);
    }
  });

  playing(`Delete after naming a ${solid} deletes the item that was clicked`, async (page) => {
    await choose(await visit(page, file), first);
    await type(page, "Name", "renamed");
    await choose(page, second);
    await press(page, "Delete");
    assert.deepEqual([await item(page, "renamed").count(), await item(page, second).count()], [1, 0]);

    await page.locator("#legend button").first().click();
    await type(page, "Name", "wire of mine");
    const other = await page.locator("#legend button").nth(1).textContent();
    await page.locator("#legend button").nth(1).click({ delay: 300 });
    await press(page, "Delete");
    assert.deepEqual([await item(page, "wire of mine").count(), await item(page, other).count()], [1, 0]);
  });

  playing(`each tab keeps its own ${solid}s over a reload, and after it is closed`, async (page) => {
    await choose(await visit(page, file), first);
    await fill(page, "Name", "one");
    const other = await secondTab(page);
    await click(other, "New");
    const scenes = [await scene(page), await scene(other)];
    await page.locator("#others").waitFor();
    for (const tab of [page, other]) await reload(tab);
    assert.deepEqual([await scene(page), await scene(other)], scenes);

    const later = await secondTab(page);
    assert.equal(await scene(later), scenes[1]);
    await later.getByRole("button", { name: /^Open / }).click();
    await settled(later);
    assert.equal(await item(later, "one").count(), 1);
  });
}

playing("what an earlier release kept or saved opens whole", async (page) => {
  const [kept, file] = ["kept", "saved"].map((it) => JSON.parse(read(`crates/wasm/test/stored/${it}.json`)));
  await page.evaluate((text) => localStorage.setItem("blockroute diagram", text), JSON.stringify(kept));
  assert.deepEqual(await saved(await secondTab(page)), file);
  await load(page, file, "Opened mine.json");
  assert.deepEqual(await saved(page), file);
});

playing("kept work that will not open is set aside, not written over", async (page) => {
  await page.evaluate(() =>
    sessionStorage.setItem("blockroute diagram", '{"model":{"later":1},"name":"odd"}'),
  );
  await reload(page);
  await page.getByRole("button", { name: "Open odd" }).waitFor();
});

playing("a branched wire loses only the branch to a deleted shape", async (page) => {
  const shapes = [..."abcd"].map((id, at) => ({ id, x: at && 300, y: 100 * at, width: 60, height: 40 }));
  await load(
    page,
    { shapes, connections: [{ id: "bus", ends: shapes.map(({ id }) => ({ shape: id })) }] },
    "1 of 1",
  );
  for (const [gone, left] of [
    ["c", "abd"],
    ["a", "bd"],
    ["b", undefined],
  ]) {
    const { x, y } = shapes.find(({ id }) => id === gone);
    await drag(page, [x + 30, y + 20]);
    await press(page, "Delete");
    const { connections, drawing } = await saved(page);
    assert.equal(connections[0]?.ends.map(({ shape }) => shape).join(""), left);
    assert.deepEqual(drawing.unrouted, []);
  }
});

playing("the texts of an ELK graph's labels are shown, edited and saved", async (page) => {
  const label = (text, x = 5) => ({ text, x, y: 5, width: 60, height: 16 });
  const node = (id, x, labels) => ({ id, x, y: 0, width: 90, height: 60, labels });
  const edges = [{ id: "e", sources: ["n1"], targets: ["n2"], labels: [label("<b>feeds</b>")] }];
  const children = [node("n1", 0, [label("Pump")]), node("n2", 300, [{ text: "Tank" }])];
  await load(page, { id: "root", children, edges }, "1 of 1");
  await item(page, "n1").click();
  await fill(page, "Name", "first");
  await fill(page, "Text", "Main pump");
  await click(page, "Route afresh");
  const file = await saved(page);
  await click(page, "New");
  await load(page, file, "1 of 1");
  assert.equal(await text(page, "#scene"), "<b>feeds</b>Main pumpTank");
  assert.equal(cli("route - --format diagram", file).wires.length, 1);
});
