// The server, and the files that are open: their edits, undo and saving.
import { get, parse, place, print, set } from "#studio/json.js";

/** @import { Json, Path } from "#studio/json.js" */
/** @typedef {{path: string, kind: string}} Listed */
/** @typedef {{text: string, own: boolean, warning: boolean}} Problem `own` if it is in this file */

const MOST_UNDOS = 500;

/** Fires "edit" when any file changes, and "list" when the folder is read again. */
export const events = new EventTarget();
/** @type {Map<string, Doc>} */
export const docs = new Map();
/** @type {{folder: string, files: Listed[], shipped: Listed[], cut: boolean}} */
export const listing = { folder: "", files: [], shipped: [], cut: false };

/** @param {string} name @param {object} request @returns {Promise<any>} */
export async function call(name, request = {}) {
  const options = { method: "POST", body: JSON.stringify(request) };
  const response = await fetch(`api/${name}`, options).catch(() => {
    throw new Error("The studio has stopped, so nothing can be saved. Your edits are still here.");
  });
  if (!response.ok) throw new Error((await response.text()).trim());
  const bytes = await response.arrayBuffer();
  try {
    // Saving would spoil letters that had to be guessed.
    return JSON.parse(new TextDecoder("utf-8", { fatal: name === "open" }).decode(bytes));
  } catch {
    throw new Error("This file isn't UTF-8; save it as UTF-8 in a text editor first.");
  }
}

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

export const isShipped = (/** @type {string} */ path) => path.startsWith("/");
export const stem = (/** @type {string} */ path) => path.replace(/^.*\/|\.json$/g, "");
export const folderOf = (/** @type {string} */ path) => path.replace(/[^/]*$/, "");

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

export class Doc {
  /** @type {Json[]} */
  past = [];
  /** @type {Json[]} */
  future = [];
  /** What the engine last said of it. @type {Problem[]} */
  problems = [];
  /** The files that it extends, the nearest first. @type {Json[]} */
  layers = [];
  /** @type {unknown} */
  #gesture;

  /** @param {string} path @param {string} kind @param {string} text @param {string} version */
  constructor(path, kind, text, version) {
    this.path = path;
    this.kind = kind;
    this.version = version;
    this.lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
    this.step = /\n([ \t]+)"/.exec(text)?.[1] ?? "  ";
    this.root = this.saved = parse(text.replaceAll("\r\n", "\n"));
  }

  get dirty() {
    return this.root !== this.saved;
  }

  get text() {
    return `${print(this.root, this.step)}\n`.replaceAll("\n", this.lineEnd);
  }

  /** Its own value, or else that of a file that it extends. @param {Path} path @returns {any} */
  get(path) {
    const list = path.findIndex((key) => typeof key === "number");
    const whole = list < 0 ? path : path.slice(0, list);
    const owner = [this.root, ...this.layers].find((layer) => get(layer, whole) !== undefined);
    return get(owner, path);
  }

  /** Call within `edit`. @param {Path} path @param {Json | undefined} value */
  set(path, value) {
    // A variant replaces a list as a whole, so it needs its own copy first.
    const list = path.findIndex((key) => typeof key === "number");
    if (list >= 0) this.root = set(this.root, path.slice(0, list), this.get(path.slice(0, list)));
    this.root = set(this.root, path, value);
  }

  /**
   * One step to undo. The edits of one gesture, such as a drag, make one step together.
   * @param {() => void} change @param {unknown} [gesture]
   */
  edit(change, gesture) {
    if (isShipped(this.path)) throw new Error("A shipped file can't be changed; make a copy.");
    const before = this.root;
    try {
      change();
    } catch (error) {
      this.root = before;
      throw error;
    }
    if (this.root === before) return;
    if (!gesture || gesture !== this.#gesture)
      this.past = [...this.past.slice(-MOST_UNDOS), before];
    this.#gesture = gesture;
    this.future = [];
    events.dispatchEvent(new Event("edit"));
  }

  undo() {
    this.#travel(this.past, this.future);
  }

  redo() {
    this.#travel(this.future, this.past);
  }

  /** False, with nothing written, if the file has changed on disk. */
  async save() {
    const { path, text, version, root } = this;
    const reply = await call("save", { path, text, version });
    if (reply.conflict) return false;
    [this.version, this.saved] = [reply.version, root];
    events.dispatchEvent(new Event("edit"));
    return true;
  }

  /** @param {string[]} errors @param {string[]} warnings the engine's messages */
  report(errors, warnings = []) {
    this.problems = [...errors, ...warnings].map((message, index) => {
      const own = message.startsWith(`${this.path}: `);
      const text = own ? message.slice(this.path.length + 2) : message;
      return { text, own, warning: index >= errors.length };
    });
  }

  /** The problems at this place or inside it. @param {Path} path */
  problemsAt(path) {
    const start = place(path).toLowerCase();
    return this.problems.filter((problem) => {
      const text = problem.text.toLowerCase();
      return (
        problem.own && text.startsWith(start) && (!start || ".[:".includes(text[start.length]))
      );
    });
  }

  /** @param {Json[]} from @param {Json[]} to */
  #travel(from, to) {
    const root = from.pop();
    if (root === undefined) return;
    to.push(this.root);
    [this.root, this.#gesture] = [root, undefined];
    events.dispatchEvent(new Event("edit"));
  }
}

/** A problem without its place. @param {Problem} problem */
export const gist = (problem) => problem.text.replace(/^[^:]*: /, "");
