// Joins the parts of an editor page.

import { part } from "../common/dom.js";
import { download, onFile, parseObject } from "../common/files.js";
import { note } from "../common/messages.js";
import { Pointers } from "../common/pointers.js";
import { Board } from "./board.js";
import { exportSvg } from "./export.js";
import { begin } from "./gestures.js";
import { listenToKeys } from "./keys.js";
import { layOut } from "./layout.js";
import { Panel } from "./panel.js";
import { Session } from "./session.js";
import { Store } from "./store.js";

/** @import { Kind } from "./kind.js" */
/** @import { Request } from "./serve.js" */

/** @param {Kind} kind */
export function start(kind) {
  layOut(kind);
  const store = new Store(kind.name);
  const session = new Session(kind, () => {
    board.refresh();
    panel.refresh();
    if (session.settled) store.keep(session.settled);
  });
  const board = new Board(kind, session, () => panel.refresh());
  const panel = new Panel(board);
  const tool = () => part("board").dataset.tool ?? "";
  const pointers = new Pointers(
    part("board"),
    board.view,
    (event) => session.shown && begin(board, tool(), event),
  );
  listenToKeys(board, pointers);

  /** @param {string} file @param {Request["open"]} content @param {() => void} [refused] */
  const open = (file, content, refused) => {
    const done = () => {
      board.select(undefined);
      board.view.fit();
      if (session.past.length > 0) note(`Opened ${file}. Undo brings back what was here.`);
    };
    session.change(() => ({ open: content }), {
      name: file.replace(/(\.elk)?\.json$/i, ""),
      blame: file,
      done,
      refused,
    });
  };
  const openSample = async () => {
    const content = kind.read(await (await fetch(kind.sample)).json());
    open(kind.sample.pathname.replace(/.*\//, ""), content);
  };

  onFile(async (file) => open(file.name, kind.read(parseObject(await file.text()))));
  part("new").onclick = () => open(`new ${kind.name}`, { model: kind.blank() });
  part("sample").onclick = openSample;
  part("undo").onclick = () => session.undo();
  part("redo").onclick = () => session.redo();
  part("remove").onclick = () => board.remove();
  part("carry-on").onclick = () => session.finish();
  part("afresh").onclick = () => session.change(({ model }) => ({ open: { model } }));
  part("export").onclick = () => session.whenIdle(({ name }) => download(`${name}.svg`, exportSvg(board)));
  part("save").onclick = () =>
    session.whenIdle((work) => {
      download(`${work.name}.json`, `${JSON.stringify(kind.write(work))}\n`);
      store.saved();
    });

  const kept = store.recall();
  if (kept) open(`${kept.name}.json`, kept, openSample);
  else openSample();
}
