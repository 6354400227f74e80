import assert from "node:assert/strict";
import { test } from "node:test";
import { drawDsn, drawKicad, init, routeDsn, routeKicad, verifyDsn, verifyKicad } from "blockroute/pcb";
import { design, files, routedBoard, session } from "./support/design.js";

await init();

test("the session is that of the command line, from text or bytes", () => {
  const routed = routeDsn(design);
  assert.deepEqual([routed.open, routed.summary.open, routed.session], [[], 0, session()]);
  assert.equal(
    routeDsn(Buffer.from(design), { seed: 2, via_price: 1 }).session,
    session("--seed", "2", "--via-price", "1"),
  );
  for (const layer of routed.layers) assert.ok(routed.svg.includes(`data-layer="${layer}"`));
});

test("progress is told, and can stop the run", () => {
  const stages = [];
  const { stats, open } = routeDsn(design, { progress: ({ stage }) => stages.push(stage) && "stop" });
  assert.deepEqual([stages[0], stats.stopped, open[0].cause.kind], ["draft", true, "stopped"]);
  assert.throws(() => routeDsn(design, { progress: () => assert.fail("mine") }), /mine/);
  assert.equal(routeDsn(design).stats.stopped, false);
});

test("bad input says what is wrong", () => {
  assert.throws(() => routeDsn(design.slice(0, 300)), { name: "BlockrouteError", message: /line \d+/ });
  assert.throws(() => routeDsn(design, { minWidth: 1 }), /options\.minWidth: unknown key.*min_width/);
  assert.throws(() => routeDsn(design, { nets: ["no such net"] }), /no such net/);
  assert.throws(() => routeDsn({}), /expected the text or the bytes/);
});

test("a session is checked and drawn", () => {
  const routed = session();
  assert.equal(verifyDsn(design, routed).is_clean, true);
  assert.match(verifyDsn(design, Buffer.from(routed), { edge_clearance: 5 }).violations[0].message, /edge/);
  assert.equal(verifyDsn(design).open.length, 32);
  assert.match(drawDsn(design, routed), /<title>CLOCK<\/title>/);
  assert.throws(() => verifyDsn(design, "(session"), /session: line 1/);
});

test("a KiCad project gives the command line's board, which is checked and drawn", () => {
  const { board, open, warnings } = routeKicad(files);
  assert.deepEqual([board, open, warnings], [routedBoard(), [], []]);
  assert.equal(verifyKicad({ ...files, board }).is_clean, true);
  assert.match(drawKicad({ ...files, board }), /<title>CLOCK<\/title>/);
  const rules = "(rule odd (constraint track_angle (min 135)))";
  assert.throws(() => routeKicad({ ...files, rules }), /kicad_dru: line 1.*"odd"/);
  assert.match(
    routeKicad({ ...files, rules, skip_rules: ["odd"] }, { effort: "draft" }).warnings[0],
    /skipped/,
  );
  assert.throws(() => routeKicad({ ...files, dru: rules }), /dru: unknown key/);
  assert.throws(() => routeKicad(files.board), /board: expected the text or the bytes/);
});
