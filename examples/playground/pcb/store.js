// Keeps each tab's board over a reload. A board is too large for the storage that the editors use.

const NAME = "blockroute circuit board";
/** The boards of so many tabs are kept. A new tab opens the newest. */
const MOST_KEPT = 5;

/** @template Result @param {IDBRequest<Result>} request @returns {Promise<Result>} */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

async function boards() {
  const opening = indexedDB.open(NAME);
  opening.onupgradeneeded = () => opening.result.createObjectStore("boards", { autoIncrement: true });
  return (await resultOf(opening)).transaction("boards", "readwrite").objectStore("boards");
}

/** @param {object} board */
export async function keep(board) {
  const store = await boards();
  store.delete(Number(sessionStorage.getItem(NAME)));
  sessionStorage.setItem(NAME, String(await resultOf(store.add(board))));
  for (const key of (await resultOf(store.getAllKeys())).slice(0, -MOST_KEPT)) store.delete(key);
  await new Promise((oncomplete, onabort) => Object.assign(store.transaction, { oncomplete, onabort }));
}

export async function recall() {
  const store = await boards();
  const key = sessionStorage.getItem(NAME) ?? (await resultOf(store.getAllKeys())).at(-1);
  return resultOf(store.get(Number(key ?? 0)));
}
