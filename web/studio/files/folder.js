// The folder's list of files, and the documents that are open.
import { Doc, events } from "#studio/files/doc.js";
import { same } from "#studio/files/json.js";
import { folderOf, isShipped, stem } from "#studio/files/paths.js";
import { call } from "#studio/files/server.js";
import { hasUncommittedText } from "#studio/forms/refill.js";
import { notice } from "#studio/forms/widgets.js";

/** @typedef {{path: string, kind: string, version: string}} Listed */

/** @type {Map<string, Doc>} */
export const docs = new Map();
/** @type {{folder: string, files: Listed[], shipped: Listed[], cut: boolean}} */
export const listing = { folder: "", files: [], shipped: [], cut: false };

/** @type {Promise<unknown>} */
let lastTask = Promise.resolve();

/**
 * Reads and writes take turns, so that none mistakes the page's own save for an outside change.
 * @template T @param {() => Promise<T>} task @returns {Promise<T>}
 */
function inTurn(task) {
  const result = lastTask.then(task);
  lastTask = result.catch(() => undefined);
  return result;
}

/** The texts of the open files that differ from the disk, by their paths. */
export function drafts() {
  const differing = [...docs.values()].filter((doc) => doc.dirty || doc.onDisk);
  return Object.fromEntries(differing.map((doc) => [doc.path, doc.text]));
}

/** A call in which the engine reads the open files as the page shows them. @param {string} name @param {object} request */
export const callEngine = (name, request) => call(name, { ...request, drafts: drafts() });

export const unsaved = () => [...docs.values()].filter((doc) => doc.dirty);

/** Reads the list again, and brings the open files into line with the disk. */
export const readFolder = () =>
  inTurn(async () => {
    const [before, after] = [listing.files, await call("list")];
    const changed = JSON.stringify(before) !== JSON.stringify(after.files) || !listing.folder;
    Object.assign(listing, after);
    const known = new Set(before.map(({ path }) => path));
    const added = listing.files.filter(({ path }) => !known.has(path) && !docs.has(path));
    for (const doc of [...docs.values()]) {
      if (!isShipped(doc.path)) await compareWithDisk(doc, added);
    }
    if (changed) events.dispatchEvent(new Event("list"));
  });

/** A file without edits follows the disk; one with edits keeps them. @param {Doc} doc @param {Listed[]} added files that are new in the list */
async function compareWithDisk(doc, added) {
  const file =
    listing.files.find(({ path }) => path === doc.path) ??
    added.find(({ path, version }) => version === doc.version && !docs.has(path));
  if (!file) {
    doc.onDisk = "missing";
    return;
  }
  if (file.path !== doc.path) {
    docs.delete(doc.path);
    docs.set((doc.path = file.path), doc);
  }
  doc.onDisk =
    file.version === doc.version ? "" : file.kind === "unreadable" ? "unreadable" : "changed";
  if (doc.onDisk !== "changed" || doc.dirty || file.kind !== doc.kind) return;
  const read = await call("open", { path: doc.path }).catch(() => undefined);
  if (!read) doc.onDisk = "unreadable";
  else if (!doc.dirty && !hasUncommittedText()) doc.load(read.text, read.version);
}

/** False, with nothing written, if the file has changed on disk. @param {Doc} doc */
export const saveDoc = (doc) =>
  inTurn(async () => (!doc.dirty && doc.onDisk !== "missing") || doc.save());

/** Replaces the edits with the file on disk, unless that can't be read. @param {Doc} doc */
export const reloadDoc = (doc) =>
  inTurn(async () => {
    const { text, version } = await call("open", { path: doc.path });
    doc.load(text, version);
  });

/** The folder's other files that hold all these words. @param {string[]} words @param {string} [except] */
export async function filesMentioning(words, except) {
  const found = [];
  const split = (/** @type {string} */ text) =>
    ` ${text
      .toLowerCase()
      .split(/[^\p{L}\d_-]+/u)
      .join(" ")} `;
  for (const { path } of listing.files.filter((file) => file.path !== except)) {
    const { text } = docs.get(path) ?? (await call("open", { path }).catch(() => ({ text: "" })));
    if (words.every((word) => split(text).includes(split(word)))) found.push(path);
  }
  return found;
}

/** Tells which other files still hold a name that one has given up. @param {string[]} words the last is the name @param {string} path */
export async function warnOfUsers(words, path) {
  const users = await filesMentioning(words, path);
  if (users.length) {
    notice(`"${words.at(-1)}" is still named in ${users.join(", ")}; change it there too.`);
  }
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

/** The brain that the file at `from` means by this name. @param {string} name @param {string} from */
export function findBrain(name, from) {
  const bare = name.replace(/^\.\/|\.json$/g, "");
  return filesOf("brain").find(({ path }) => path === name || same(reference(path, from), bare));
}

/** @param {string} path @param {string} kind as last listed */
export async function openDoc(path, kind) {
  // Edits stay within reach even when the studio has stopped.
  await readFolder().catch(() => undefined);
  const listed = listing.files.find((file) => file.path === path)?.kind ?? kind;
  const known = docs.get(path);
  if (known && (known.dirty || !known.onDisk)) return known;
  const { text, version } = await call("open", { path });
  const doc = docs.get(path);
  if (doc && doc !== known) return doc; // opened meanwhile, as by a double click
  const fresh = new Doc(path, listed, text, version);
  docs.set(path, fresh);
  return fresh;
}

/** @param {string} path @param {string} text */
export async function createFile(path, text) {
  if (docs.get(path)?.dirty) throw new Error(`${path} has unsaved edits; choose another name.`);
  const { conflict } = await inTurn(() => call("save", { path, text }));
  if (conflict) throw new Error(`${path} exists already; choose another name.`);
  await readFolder();
}
