// Forms made from the engine's tables. One form can edit several places at once.
import { element } from "#shared/dom.js";
import { inheritedError, withoutPlace } from "#studio/files/doc.js";
import {
  entries,
  freeKey,
  get,
  inline,
  isContainer,
  items,
  place,
  renamed,
  same,
} from "#studio/files/json.js";
import { plainWord, textBox } from "#studio/forms/completion.js";
import { identify } from "#studio/forms/refill.js";
import { FORMS, NODE_KEYS } from "#studio/forms/tables.js";
import { button, guarded, row, select, signButton } from "#studio/forms/widgets.js";

/** @import { Child } from "#shared/dom.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Path } from "#studio/files/json.js" */
/** @import { Word } from "#studio/forms/completion.js" */
/** @import { Field } from "#studio/forms/tables.js" */
/**
 * @typedef {object} Form
 * @property {Doc} doc
 * @property {Word[]} words
 * @property {(field: Field, path: Path) => Field} [adapt] fits a field to its place
 * @property {(field: Field, path: Path) => Child} [picture] shown above a record's fields
 * @property {(paths: Path[], value: Json | undefined) => void} [write] in place of a plain set
 * @property {(name: string, path: Path) => void} [redirect] mends references to an entry that gets this name
 */

const LONGEST_BESIDE = 14; // letters of a value that stands beside its name
const NUMBER = /^-?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?$/i;

/** The least that can stand at a place. @param {Field} field @returns {Json} */
export function blank(field) {
  if (field.node) return field.scalar ? "" : withRequired(field.fields, [["do", "idle"]]);
  if (field.fields) return withRequired(field.fields);
  if (field.entry) return field.required ? new Map([["first", blank(field.entry)]]) : new Map();
  if (field.item) return field.required ? [blank(field.item)] : [];
  const starts = { flag: true, text: "", action: "idle", choice: field.choices?.[0]?.name };
  return /** @type {Record<string, Json | undefined>} */ (starts)[field.scalar ?? ""] ?? 1;
}

/** @param {Field[]} fields @param {[string, Json][]} members */
export function withRequired(fields = [], members = []) {
  const required = fields.filter((field) => field.required);
  return new Map([...members, ...required.map((f) => /** @type {const} */ ([f.name, blank(f)]))]);
}

/** @param {Form} form @param {Path[]} paths @param {Json | undefined} value */
function write(form, paths, value) {
  const plain = () => paths.forEach((path) => form.doc.set(path, value));
  void guarded(() => form.doc.edit(() => (form.write ? form.write(paths, value) : plain())));
}

/**
 * A control outlives the edit that renames or moves its place, as when a click leaves a name's box.
 * @param {Doc} doc @param {Path[]} paths @returns {() => Path[]} those that are left, as they are now
 */
function bookmarks(doc, paths) {
  const marks = paths.map((path) => doc.bookmark(path));
  return () => marks.map((mark) => mark()).filter((path) => path !== undefined);
}

/** An action for later, on the place as it is by then. @param {Doc} doc @param {Path} path @param {(path: Path) => unknown} action */
export function later(doc, path, action) {
  const current = bookmarks(doc, [path]);
  return () => current().forEach((now) => action(now));
}

/** @param {string} text @param {string | undefined} scalar @returns {Json | undefined} */
function fromText(text, scalar) {
  const typed = text.trim();
  if (!typed || scalar === "text" || scalar === "choice") return typed || undefined;
  if (typed === "true" || typed === "false") return typed === "true";
  return NUMBER.test(typed) ? Number(typed) : typed;
}

/** At the commas outside brackets, as an item may be `point(3, 4)`. @param {string} text */
function splitList(text) {
  const parts = [""];
  let depth = 0;
  for (const letter of text) {
    depth += Number(letter === "(") - Number(letter === ")");
    if (letter === "," && depth <= 0) parts.push("");
    else parts[parts.length - 1] += letter;
  }
  return parts;
}

/** @param {any} value @returns {string} */
export function toText(value) {
  if (Array.isArray(value)) return value.map(toText).join(", ");
  return value === undefined ? "" : typeof value === "string" ? value : inline(value);
}

/** The control for a lone value, or for a list of them. @param {Form} form @param {Field} field @param {Path[]} paths */
export function control(form, field, paths) {
  const values = paths.map((path) => form.doc.get(path));
  const current = bookmarks(form.doc, paths);
  const mixed = values.some((value) => toText(value) !== toText(values[0]));
  const text = mixed ? "" : toText(values[0]);
  const empty = mixed ? "mixed" : toText(field.fallback);
  const { item, scalar = item?.scalar ?? "number" } = field;
  /** @type {HTMLSelectElement | HTMLTextAreaElement} */
  let box;
  if (!item && (scalar === "choice" || scalar === "flag")) {
    const names = scalar === "flag" ? ["true", "false"] : (field.choices ?? []).map((c) => c.name);
    const listed = [...new Set(["", ...names, text])];
    box = select(
      field.name,
      listed.map((name) => [name, name || empty || "default"]),
      text,
    );
    box.addEventListener("change", () => write(form, current(), fromText(box.value, scalar)));
  } else {
    const commit = (/** @type {string} */ typed) => {
      const parts = splitList(typed).flatMap((part) => fromText(part, scalar) ?? []);
      const listed = item && parts.length > (field.scalar && scalar !== "text" ? 1 : 0);
      write(form, current(), listed ? parts : fromText(typed, scalar));
    };
    const code = scalar === "expression" || scalar === "action";
    const suggested = (field.choices ?? []).map((c) => plainWord("tag", c.name, c.meaning));
    box = textBox(text, commit, {
      words: code ? form.words : suggested,
      mode: code ? scalar : "text",
    });
    box.placeholder = empty;
  }
  box.ariaLabel = field.name;
  identify(box, () => place(current()[0] ?? []));
  box.classList.toggle("unset", !text);
  box.ariaInvalid = `${form.doc.problemsAt(paths[0]).some((problem) => !problem.warning)}`;
  return box;
}

/** @param {Form} form @param {Path} path @param {boolean} exactly leaves out those further inside */
export function problemLines(form, path, exactly = false) {
  const lines = form.doc
    .problemsAt(path)
    .filter(({ text }) => !exactly || text[place(path).length] === ":");
  return lines.map((line) =>
    element("p", { class: line.warning ? "warning" : "bad" }, withoutPlace(line)),
  );
}

/** The fields of the objects at these places. @param {Form} form @param {Field[]} fields @param {Path[]} paths @returns {Child[]} */
export function fieldRows(form, fields, paths) {
  const shown = fields.map((field) => form.adapt?.(field, paths[0]) ?? field);
  return shown.map((field) =>
    editor(
      form,
      field,
      paths.map((path) => [...path, field.name]),
    ),
  );
}

/** @param {Form} form @param {Field} field @param {Path[]} paths @returns {Child} */
function editor(form, field, paths) {
  const [path] = paths;
  const value = form.doc.get(path);
  const title = field.name.replaceAll("_", " ");
  const label = element("span", { title: field.meaning }, title);
  if (isLine(field, value)) {
    const box = control(form, field, paths);
    const wide = box.classList.contains("code") || field.name === "note";
    const line = element("label", { class: wide ? "field wide" : "field" }, label, box);
    return element("div", { title: field.meaning }, line, ...problemLines(form, path));
  }
  if (paths.length > 1) return null;
  const many = Boolean(field.entry ?? field.item) && !(field.fields && value instanceof Map);
  const add = (/** @type {Path} */ at) =>
    many ? addItem(form, field, at) : write(form, [at], blank(field));
  const remove = (/** @type {Path} */ at) => write(form, [at], undefined);
  const action =
    many || value === undefined
      ? signButton("+", `Add ${title}`, later(form.doc, path, add))
      : signButton("✕", `Remove ${title}`, later(form.doc, path, remove));
  const rows =
    value === undefined ? [] : many ? itemRows(form, field, path) : body(form, field, path);
  return element("div", { class: "group" }, row(label, action), ...rows);
}

/** Whether one control holds it. @param {Field} field @param {Json | undefined} value */
function isLine(field, value) {
  if (value instanceof Map || entries(value).some(([, item]) => isContainer(item))) return false;
  const { item } = field;
  return Boolean(field.scalar ?? (item?.scalar && !item.fields && !item.item));
}

/** @param {Form} form @param {Field} field @param {Path} path @returns {Child[]} */
function body(form, field, path) {
  const value = form.doc.get(path);
  if (isLine(field, value) || !isContainer(value)) {
    return [control(form, field, [path]), ...problemLines(form, path)];
  }
  // A node among the settings, such as a policy's action, has no card in the graph.
  if (field.node === "node") {
    return briefRows(
      form,
      [...FORMS[0].keys.slice(0, 1), ...NODE_KEYS, ...(field.fields ?? [])],
      [path],
      ["if"],
    );
  }
  if (field.node) return [];
  if (!field.fields || Array.isArray(value)) return itemRows(form, field, path);
  const picture = form.picture?.(field, path);
  const fields = form.adapt?.(field, path).fields ?? field.fields;
  return [picture, ...fieldRows(form, fields, [path])];
}

/** @param {Form} form @param {Field} field @param {Path} path */
export function addItem(form, field, path) {
  const all = form.doc.get(path);
  const key = field.entry ? freeKey(all, "new") : entries(all).length;
  const last = entries(all).at(-1)?.[1];
  const item = field.entry ?? field.item ?? field;
  write(form, [[...path, key]], Array.isArray(last) ? last : blank(item));
}

/** @param {Form} form @param {Path} path of an item @param {number} by places */
export function moveItem(form, path, by) {
  const all = form.doc.get(path.slice(0, -1));
  const list = entries(all);
  const from = list.findIndex(([key]) => key === path.at(-1));
  if (!list[from + by]) return false;
  const moved = list.toSpliced(from, 1).toSpliced(from + by, 0, list[from]);
  const values =
    all instanceof Map ? new Map(moved.map(([k, v]) => [`${k}`, v])) : moved.map(([, v]) => v);
  write(form, [path.slice(0, -1)], values);
  return true;
}

/** @param {Form} form @param {Path} path of an item in a list or table */
export function itemButtons(form, path) {
  const current = form.doc.bookmark(path);
  const ordered = typeof path.at(-1) === "number";
  /** @param {string} sign @param {string} title @param {(at: Path) => unknown} action */
  const make = (sign, title, action) => {
    const made = signButton(sign, title, later(form.doc, path, action));
    identify(made, () => `${title} ${place(current() ?? [])}`);
    return made;
  };
  return [
    ordered && make("↑", "Move up", (at) => moveItem(form, at, -1)),
    ordered && make("↓", "Move down", (at) => moveItem(form, at, 1)),
    make("✕", "Remove", (at) => write(form, [at], undefined)),
  ];
}

/**
 * The name of an entry in a table.
 * @param {Doc} doc @param {Path} path
 * @param {(name: string, path: Path) => void} [redirect] mends references, before the entry is renamed
 */
export function nameBox(doc, path, redirect) {
  const current = bookmarks(doc, [path]);
  const rename = (/** @type {Path} */ at, /** @type {string} */ name) => {
    const [table, key] = [at.slice(0, -1), at[at.length - 1]];
    if (name === key) return;
    if (!name) throw new Error(`It needs a name, so it is still "${key}".`);
    if (same(name, "note") || (!same(name, key) && doc.get([...table, name]) !== undefined)) {
      throw new Error(`The name "${name}" is taken, so it is still "${key}".`);
    }
    // A variant's list is its own copy, but its tables merge with the inherited ones.
    const merges = table.every((step) => typeof step === "string");
    if (merges && doc.inherited(at) !== undefined) throw inheritedError(at);
    redirect?.(name, at);
    doc.set(table, renamed(merges ? get(doc.root, table) : doc.get(table), key, name));
  };
  const commit = (/** @type {string} */ typed) =>
    void guarded(() => doc.edit(() => current().forEach((at) => rename(at, typed.trim()))));
  const box = textBox(String(path.at(-1)), commit, { words: [], mode: "text" });
  box.ariaLabel = "called";
  identify(box, () => `name of ${place(current()[0] ?? [])}`);
  return box;
}

/** @param {Form} form @param {Field} field @param {Path} path @returns {Child[]} */
function itemRows(form, field, path) {
  const all = form.doc.get(path);
  const item = (all instanceof Map ? field.entry : field.item) ?? {
    ...field,
    scalar: "expression",
  };
  return items(all).map(([key, value]) => {
    const at = [...path, key];
    const name = typeof key === "string" && nameBox(form.doc, at, form.redirect);
    const [first, ...rest] = body(form, item, at);
    // A lone value can stand for a record, whose other settings this opens.
    const lone = !isContainer(value) && item.fields?.some((part) => part.name === "value");
    const expand = (/** @type {Path} */ now) =>
      write(form, [now], new Map([["value", form.doc.get(now)]]));
    const more = lone && signButton("…", "More settings", later(form.doc, at, expand));
    // A named expression needs the panel's whole width.
    const isLong =
      name &&
      item.scalar === "expression" &&
      !isContainer(value) &&
      toText(value).length > LONGEST_BESIDE;
    if (!isLong && (!isContainer(value) || isLine(item, get(all, [key])))) {
      return element(
        "div",
        { class: "item" },
        row(name, first, more, ...itemButtons(form, at)),
        ...rest,
      );
    }
    const title = name || element("span", { class: "dim grow" }, `${Number(key) + 1}`);
    const faults = problemLines(form, at, true);
    const top = row(title, more, ...itemButtons(form, at));
    return element("div", { class: "item" }, top, ...faults, first, ...rest);
  });
}

/** @type {Set<string>} */
const unfolded = new Set();

/** The fields in use, and the others behind a button. @param {Form} form @param {Field[]} fields @param {Path[]} paths @param {string[]} always */
export function briefRows(form, fields, paths, always) {
  const used = (/** @type {Field} */ { name, required }) =>
    required ||
    always.includes(name) ||
    paths.some((p) => form.doc.get([...p, name]) !== undefined);
  const others = fields.filter((field) => !used(field));
  const id = fields.map((field) => field.name).join();
  const more = element(
    "div",
    { class: "stack", hidden: !unfolded.has(id) },
    ...fieldRows(form, others, paths),
  );
  const toggle = () => {
    if (!unfolded.delete(id)) unfolded.add(id);
    more.hidden = !unfolded.has(id);
  };
  const opener =
    others.length > 0 && button(`${others.length} more settings`, toggle, { class: "link" });
  return [...fieldRows(form, fields.filter(used), paths), opener, more];
}
