// The folder's list of files, and the documents that are open.
import { Doc, events } from "#studio/files/doc.js";
import { folderOf, isShipped, stem } from "#studio/files/paths.js";
import { call } from "#studio/files/server.js";

/** @typedef {{path: string, kind: string}} Listed */

/** @type {Map<string, Doc>} */
export const docs = new Map();
/** @type {{folder: string, files: Listed[], shipped: Listed[], cut: boolean}} */
export const listing = { folder: "", files: [], shipped: [], cut: false };

/** A call in which the engine reads the unsaved files. @param {string} name @param {object} request */
export function callEngine(name, request) {
  const drafts = Object.fromEntries(unsaved().map((doc) => [doc.path, doc.text]));
  return call(name, { ...request, drafts });
}

export const unsaved = () => [...docs.values()].filter((doc) => doc.dirty);

export async function readFolder() {
  Object.assign(listing, await call("list"));
  events.dispatchEvent(new Event("list"));
}

/** The folder's files of these kinds, then the shipped ones. @param {...string} kinds */
export const filesOf = (...kinds) =>
  [...listing.files, ...listing.shipped].filter((file) => kinds.includes(file.kind));

/** What the file at `from` calls the one at `path`. @param {string} path @param {string} from */
export function reference(path, from) {
  const folder = folderOf(from);
  if (isShipped(path)) {
    // A bare name finds the file beside `from` first.
    const twin = `${folder}${stem(path)}.json`;
    const hidden = twin !== path && (twin === from || listing.files.some((f) => f.path === twin));
    return hidden ? path : stem(path);
  }
  const up = "../".repeat(folder.split("/").length - 1);
  return (path.startsWith(folder) ? path.slice(folder.length) : up + path).replace(/\.json$/, "");
}

/** @param {string} path @param {string} kind */
export async function openDoc(path, kind) {
  const known = docs.get(path);
  if (known?.dirty) return known;
  const { text, version } = await call("open", { path });
  const doc = known?.version === version && known ? known : new Doc(path, kind, text, version);
  docs.set(path, doc);
  return doc;
}

/** @param {string} path @param {string} text */
export async function createFile(path, text) {
  const { conflict } = await call("save", { path, text });
  if (conflict) throw new Error(`${path} exists already; choose another name.`);
  await readFolder();
}
