// Joins the parts of an editor page.

import { button, html, part } from "../common/dom.js";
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
  const store = new Store(kind.name, () => listOthers());
  const kept = store.recall();
  const session = new Session(kind, () => {
    board.refresh();
    panel.refresh();
    // The untouched example is no work, and must not take the place of any.
    const isWork = kept || session.past.length + session.future.length > 0;
    if (session.settled && isWork) store.keep(session.settled);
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
      name: file.replace(/(\.elk|\.diagram)?\.json$/i, ""),
      blame: file,
      done,
      refused,
    });
  };
  const openSample = async () => {
    const content = kind.read(await (await fetch(kind.sample)).json());
    open(kind.sample.pathname.replace(/.*\//, ""), content);
  };

  const listOthers = () => {
    const rows = store.others().map(({ name, read, discard }) =>
      html(
        "li",
        {},
        button(`Open ${name}`, () => open(`${name}.json`, read())),
        button("Discard", () => confirm(`Discard ${name}? This cannot be undone.`) && discard()),
      ),
    );
    part("other-list").replaceChildren(...rows);
    part("others").hidden = rows.length === 0;
  };

  onFile(async (file) => open(file.name, kind.read(parseObject(await file.text()))));
  part("new").onclick = () => open(`new ${kind.name}`, { model: kind.blank() });
  part("sample").onclick = openSample;
  part("undo").onclick = () => session.undo();
  part("redo").onclick = () => session.redo();
  part("remove").onclick = () => board.remove();
  part("carry-on").onclick = () => session.finish();
  part("afresh").onclick = () => session.change(({ model, texts }) => ({ open: { model, texts } }));
  part("export").onclick = () => session.whenIdle(({ name }) => download(`${name}.svg`, exportSvg(board)));
  part("save").onclick = () =>
    session.whenIdle((work) => {
      download(`${work.name}${kind.ending}`, `${JSON.stringify(kind.write(work))}\n`);
      store.saved();
    });

  const startAnew = () => {
    store.setAside();
    listOthers();
    openSample();
  };
  if (kept) open(`${kept.name}.json`, kept, startAnew);
  else startAnew();
  listOthers();
}
