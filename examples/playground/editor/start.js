// Joins the parts of an editor page.

import { button, html, part } from "../common/dom.js";
import { download, onFile, parseObject } from "../common/files.js";
import { note } from "../common/messages.js";
import { Pointers } from "../common/pointers.js";
import { Board } from "./board.js";
import { names } from "./causes.js";
import { exportSvg } from "./export.js";
import { begin } from "./gestures.js";
import { listenToKeys } from "./keys.js";
import { layOut } from "./layout.js";
import { Panel } from "./panel.js";
import { Session } from "./session.js";
import { Store } from "./store.js";

/** @import { Kind, State } from "./kind.js" */
/** @import { Request } from "./serve.js" */

/** @param {Kind} kind */
export function start(kind) {
  layOut(kind);
  const store = new Store(kind.name, () => listOthers());
  const kept = store.recall();
  const session = new Session(kind, {
    changed() {
      board.refresh();
      panel.refresh();
      // The untouched example is no work, and must not take the place of any.
      const isWork = kept || session.past.length + session.future.length > 0;
      if (session.settled && isWork) store.keep(session.settled);
    },
    edited: (before, after) => tellOfLocks(board, before, after),
    replaced() {
      board.linker.cancel();
      board.select(undefined);
      board.view.fit();
    },
    busy: (isBusy) => panel.showBusy(isBusy),
  });
  const board = new Board(kind, session, () => panel.refresh());
  const panel = new Panel(board);
  const pointers = new Pointers(part("board"), board.view, (event) => session.shown && begin(board, event));
  part("tools").onchange = () => board.linker.cancel();
  listenToKeys(board, pointers);

  /** @param {string} file @param {Request["open"]} content @param {() => void} [refused] */
  const open = (file, content, refused) => {
    const done = () => {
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
  part("afresh").onclick = () => session.change(({ model }) => ({ open: { model } }));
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

/** The router drops a wire's lock when only some of its ends move. @param {Board} board @param {State} before @param {State} after */
function tellOfLocks({ kind, scene, item }, before, after) {
  const locked = new Set(kind.wires(before.model).flatMap((wire) => (wire.locked ? wire.id : [])));
  // A wire that is selected was unlocked by hand.
  if (item?.isWire) locked.delete(item.id);
  const dropped = kind.wires(after.model).filter((wire) => !wire.locked && locked.has(wire.id));
  const listed = names(dropped.map(({ id }) => scene.find({ kind: kind.wire, id })?.item.name ?? id));
  if (listed) note(`The lock on ${listed} is dropped, since an end moved. Undo brings it back.`);
}
