// What the files that are dropped on the page make up.

/**
 * It has a copy of each file's bytes, since the browser will not read a file again once that has changed on disk.
 * @typedef {{ name: string, design: ArrayBuffer, project?: ArrayBuffer | undefined, rules?: ArrayBuffer | undefined }} Input
 */

/** @param {{ name: string }} file */
export const isKicad = ({ name }) => /\.kicad_pcb$/i.test(name);

/**
 * A KiCad board takes the rule files of its name. Those alone are for the board that is `shown`.
 * @param {File[]} files @param {Input | undefined} shown @returns {Promise<Input>}
 */
export async function inputOf(files, shown) {
  const hasRules = files.some(({ name }) => /\.kicad_(pro|dru)$/i.test(name));
  const file = files.find(isKicad) ?? (hasRules ? undefined : files[0]);
  const board = file ? { name: file.name, design: await file.arrayBuffer() } : shown;
  if (!board || (!file && !isKicad(board))) throw new Error("load it together with its .kicad_pcb");
  if (!isKicad(board)) return board;
  /** @param {string} ending */
  const read = (ending) => {
    const all = files.filter(({ name }) => name.toLowerCase().endsWith(ending));
    const own = all.find(({ name }) => name.slice(0, -ending.length) === board.name.slice(0, -ending.length));
    return (own ?? (all.length === 1 ? all[0] : undefined))?.arrayBuffer();
  };
  const earlier = shown?.name === board.name ? shown : undefined;
  return {
    name: board.name,
    design: board.design,
    project: (await read(".kicad_pro")) ?? earlier?.project,
    rules: (await read(".kicad_dru")) ?? (file && hasRules ? undefined : earlier?.rules),
  };
}
