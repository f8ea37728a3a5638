// A document: one open file, with its edits, its undo history and its problems.
import { follow, getLayered, parse, place, print, set } from "#studio/files/json.js";
import { isShipped } from "#studio/files/paths.js";
import { call } from "#studio/files/server.js";

/** @import { Json, Path } from "#studio/files/json.js" */
/** @typedef {{text: string, own: boolean, warning: boolean}} Problem `own` if it is in this file */

/** @typedef {{root: Json, next?: Revision}} Revision */

const MOST_UNDOS = 500;

/** Fires "edit" when any file changes, "refused" when an edit fails, and "list" when the folder is read again. */
export const events = new EventTarget();
/** What a file's JSON leaves open: the space around it, its indentation and its line ends. @param {string} text */
const formatOf = (text) => ({
  before: text.slice(0, text.length - text.trimStart().length),
  after: text.slice(text.trimEnd().length),
  step: /\n([ \t]+)"/.exec(text)?.[1] ?? "  ",
  lineEnd: text.includes("\r\n") ? "\r\n" : "\n",
});

export class Doc {
  /** @type {Json[]} */
  past = [];
  /** @type {Json[]} */
  future = [];
  /** What the engine last said of it. @type {Problem[]} */
  problems = [];
  /** The files that it extends, the nearest first. @type {Json[]} */
  layers = [];
  /** Adds to an edit what must go with it. @type {(before: Json, after: Json) => Json} */
  complete = (_, after) => after;
  /** Why the file on disk is not the one that was loaded or saved. @type {"" | "changed" | "unreadable" | "missing"} */
  onDisk = "";
  /** @type {unknown} */
  #gesture;
  /** The newest; bookmarks hold older ones. @type {Revision} */
  #revision;

  /** @param {string} path @param {string} kind @param {string} text @param {string} version */
  constructor(path, kind, text, version) {
    this.path = path;
    this.kind = kind;
    this.version = version;
    this.format = formatOf(text);
    this.root = this.saved = parse(text.replaceAll("\r\n", "\n"));
    this.#revision = { root: this.root };
  }

  get dirty() {
    return this.root !== this.saved;
  }

  get text() {
    const { before, after, step, lineEnd } = this.format;
    return before + print(this.root, step).replaceAll("\n", lineEnd) + after;
  }

  /** Its own value, laid over those of the files that it extends. @param {Path} path @returns {any} */
  get(path) {
    return getLayered([this.root, ...this.layers], path);
  }

  /** What the files that it extends say. @param {Path} path @returns {any} */
  inherited(path) {
    return getLayered(this.layers, path);
  }

  /**
   * Keeps track of a place while edits rename or reorder what leads to it.
   * @param {Path} start @returns {() => Path | undefined} where it is now, unless it was removed
   */
  bookmark(start) {
    /** @type {Path | undefined} */
    let path = start;
    let seen = this.#revision;
    return () => {
      for (; seen.next; seen = seen.next) path &&= follow(seen.root, seen.next.root, path);
      return path;
    };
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
    const before = this.root;
    try {
      if (isShipped(this.path)) throw new Error("A shipped file can't be changed; make a copy.");
      change();
    } catch (error) {
      this.root = before;
      events.dispatchEvent(new Event("refused"));
      throw error;
    }
    if (this.root === before) return;
    this.root = this.complete(before, this.root);
    if (!gesture || gesture !== this.#gesture)
      this.past = [...this.past.slice(-MOST_UNDOS), before];
    this.#gesture = gesture;
    this.future = [];
    this.#announce();
  }

  /** What an edit would make of the file. @param {() => unknown} change */
  preview(change) {
    const before = this.root;
    try {
      change();
      return this.root;
    } finally {
      this.root = before;
    }
  }

  /** Goes back to the saved version, as a step that can be undone. */
  revert() {
    if (this.dirty) this.edit(() => (this.root = this.saved));
  }

  /** Takes the file's new text, as a step that can be undone. @param {string} text @param {string} version */
  load(text, version) {
    const { saved, format } = new Doc(this.path, this.kind, text, version);
    Object.assign(this, { saved, format, version, onDisk: "" });
    this.past.push(this.root);
    [this.root, this.future, this.#gesture] = [saved, [], undefined];
    this.#announce();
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
    [this.version, this.saved, this.onDisk] = [reply.version, root, ""];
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
    this.#announce();
  }

  #announce() {
    const next = { root: this.root };
    this.#revision.next = next;
    this.#revision = next;
    events.dispatchEvent(new Event("edit"));
  }
}

/** @param {Path} path */
export const inheritedError = (path) =>
  new Error(
    `${place(path)} comes from the level that this one extends, and a variant can't take it away. Change it there.`,
  );

/** A problem without its place. @param {Problem} problem */
export const withoutPlace = (problem) => problem.text.replace(/^[^:]*: /, "");
