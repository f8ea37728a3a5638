// Reads, edits and prints JSON, keeping its formatting. An edit copies the path down to a value, so
// undo is a list of roots, and whatever no edit touched is written back letter for letter.

/** A number with its spelling, such as 1.50 or 1e3. */
class Spelled {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/** @typedef {Map<string, any>} Members an object, in order even if its keys look like numbers */
/** @typedef {null | boolean | number | string | Spelled | any[] | Members} Json */
/** @typedef {(string | number)[]} Path */

const WIDTH = 100;
const TOKEN = /"(?:[^"\\]+|\\.)*"|[{}[\]]|[^\s,:{}[\]"]+/g;

/** @type {WeakMap<object, {text: string, margin: string}>} */
const sources = new WeakMap();

/** @param {string} text JSON that the engine has accepted @returns {Json} */
export function parse(text) {
  const tokens = text.matchAll(TOKEN);
  const next = () => /** @type {RegExpExecArray} */ (tokens.next().value);
  let [line, seen] = [0, 0];
  const marginAt = (/** @type {number} */ index) => {
    for (; seen < index; seen++) if (text[seen] === "\n") line = seen + 1;
    return /^[ \t]*/.exec(text.slice(line, line + WIDTH))?.[0] ?? "";
  };
  /** @param {RegExpExecArray} first @returns {Json} */
  const read = (first) => {
    if (first[0] !== "{" && first[0] !== "[") return readScalar(first[0]);
    const margin = marginAt(first.index);
    /** @type {Members | Json[]} */
    const value = first[0] === "{" ? new Map() : [];
    let token = next();
    for (; token[0] !== "}" && token[0] !== "]"; token = next()) {
      if (value instanceof Map) value.set(String(readScalar(token[0])), read(next()));
      else value.push(read(token));
    }
    sources.set(value, { text: text.slice(first.index, token.index + 1), margin });
    return value;
  };
  return read(next());
}

/** @param {string} token @returns {Json} */
function readScalar(token) {
  if (/^[-\d]/.test(token)) {
    return String(Number(token)) === token ? Number(token) : new Spelled(token);
  }
  // The engine lets a tab or a line end stand in a string.
  return JSON.parse(token.replace(/[^ -\uffff]/g, (raw) => JSON.stringify(raw).slice(1, -1)));
}

/** @param {Json} value @param {string} step one level's indentation @returns {string} */
export function print(value, step = "  ", margin = "", used = 0) {
  if (!isContainer(value)) return inline(value);
  const source = sources.get(value);
  if (source) return source.text.replaceAll(`\n${source.margin}`, `\n${margin}`);
  const line = margin && !isPicture(value) && depth(value) <= 3 ? inline(value) : undefined;
  if (line && (used + line.length <= WIDTH || !entries(value).length)) return line;
  const inner = margin + step;
  const lines = entries(value).map(([key, item]) => {
    const start = inner + label(key);
    return start + print(item, step, inner, start.length);
  });
  const [open, close] = value instanceof Map ? "{}" : "[]";
  return `${open}\n${lines.join(",\n")}\n${margin}${close}`;
}

/** @param {Json} value @returns {string} */
export function inline(value) {
  if (!isContainer(value)) return value instanceof Spelled ? value.text : JSON.stringify(value);
  const items = entries(value).map(([key, item]) => label(key) + inline(item));
  return value instanceof Map ? `{${items.join(", ")}}` : `[${items.join(", ")}]`;
}

const label = (/** @type {string | number} */ key) =>
  typeof key === "string" ? `${JSON.stringify(key)}: ` : "";

/** A map's rows go one under another. @param {Json} value */
const isPicture = (value) => Array.isArray(value) && /^[.#~+]+$/.test(String(value[0]));

/** @param {Json} value @returns {number} */
const depth = (value) =>
  isContainer(value) ? 1 + entries(value).reduce((most, [, v]) => Math.max(most, depth(v)), 0) : 0;

/** @param {Json | undefined} value @returns {value is Members | Json[]} */
export const isContainer = (value) => value instanceof Map || Array.isArray(value);

/** @param {Json | undefined} value @returns {[string | number, Json][]} */
export const entries = (value) => (isContainer(value) ? [...value.entries()] : []);

/** The same without notes. @param {Json | undefined} value */
export const items = (value) =>
  entries(value).filter(([key, item]) => !(same(key, "note") && typeof item === "string"));

/** Keys and names match in either case. @param {unknown} a @param {unknown} b */
export const same = (a, b) => String(a).toLowerCase() === String(b).toLowerCase();

/** @param {Members} members @param {string | number} key */
const spelling = (members, key) => [...members.keys()].find((own) => same(own, key)) ?? String(key);

/** @param {Json | undefined} root @param {Path} path @returns {any} numbers without their spelling */
export function get(root, path) {
  /** @type {any} */
  let value = root;
  for (const key of path) {
    if (value instanceof Map) value = value.get(spelling(value, key));
    else value = Array.isArray(value) && typeof key === "number" ? value[key] : undefined;
  }
  return value instanceof Spelled ? Number(value.text) : value;
}

/**
 * A copy with the value at that place, or with nothing there for `undefined`.
 * @param {Json | undefined} root @param {Path} path @param {Json | undefined} value @returns {any}
 */
export function set(root, path, value) {
  if (!path.length) return value;
  if (get(root, path) === value) return root;
  const [key, ...rest] = path;
  const item = set(get(root, [key]), rest, value);
  if (typeof key === "number") {
    const list = Array.isArray(root) ? root : [];
    return item === undefined ? list.toSpliced(key, 1) : list.toSpliced(key, 1, item);
  }
  const members = new Map(root instanceof Map ? root : []);
  if (item === undefined) members.delete(spelling(members, key));
  else members.set(spelling(members, key), item);
  return members;
}

/** An object from a literal, without its undefined members. @param {Record<string, any>} literal */
export const record = (literal) =>
  new Map(Object.entries(literal).filter(([, value]) => value !== undefined));

/** @param {Json | undefined} table @param {string} stem a key like it that the table lacks */
export function freeKey(table, stem) {
  let key = stem;
  for (let n = 2; get(table, [key]) !== undefined; n++) key = stem + n;
  return key;
}

/** @param {Members} table @param {string | number} from @param {string} to */
export const renamed = (table, from, to) =>
  new Map([...table].map(([key, value]) => [key === from ? to : key, value]));

/** As the engine's messages write it: red.agents[2].type. @param {Path} path */
export const place = (path) =>
  path.map((key, i) => (typeof key === "number" ? `[${key}]` : i ? `.${key}` : key)).join("");

/** @param {Path} path @param {Path} start */
export const startsWith = (path, start) => start.every((key, i) => path[i] === key);

/** @param {any} value as JSON.parse() gives it @returns {Json} */
export function fromPlain(value) {
  if (Array.isArray(value)) return value.map(fromPlain);
  if (!(value instanceof Object)) return value;
  return record(
    Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fromPlain(item)])),
  );
}

/**
 * Where one edit took a place. Untouched values keep their identity, which tells a move from a change.
 * @param {Json | undefined} before @param {Json | undefined} after @param {Path} path
 * @returns {Path | undefined} nothing if the edit removed an item on the way
 */
export function follow(before, after, path) {
  if (before === after || !path.length || get(before, [path[0]]) === undefined) return path;
  const [key, ...rest] = path;
  const moved = Array.isArray(before)
    ? followItem(before, Array.isArray(after) ? after : [], Number(key))
    : followKey(before, after, key);
  // An emptied field is still a place to write to.
  if (moved === undefined) return rest.length || isContainer(get(before, [key])) ? undefined : path;
  const inner = follow(get(before, [key]), get(after, [moved]), rest);
  return inner && [moved, ...inner];
}

/** @param {Json | undefined} before @param {Json | undefined} after @param {string | number} key */
function followKey(before, after, key) {
  const [old, now] = [before, after].map((table) => entries(table).map(([name]) => name));
  const inItsPlace = now[old.findIndex((name) => same(name, key))];
  if (old.length === now.length && !old.includes(inItsPlace)) return inItsPlace;
  return get(after, [key]) === undefined ? undefined : key;
}

/** @param {Json[]} before @param {Json[]} after @param {number} index */
function followItem(before, after, index) {
  if (before.length === after.length && !isContainer(before[index])) return index;
  // Pairs the items that are the same, those that stayed in place first, and then the changed ones.
  const places = before.map((item, i) => (after[i] === item ? i : -1));
  const free = new Set([...after.keys()].filter((i) => before[i] !== after[i]));
  for (const [i, item] of before.entries()) {
    if (places[i] < 0) places[i] = [...free].find((other) => after[other] === item) ?? -1;
    free.delete(places[i]);
  }
  if (places[index] >= 0) return places[index];
  const changed = [...places.keys()].filter((i) => places[i] < 0);
  return changed.length === free.size ? [...free][changed.indexOf(index)] : undefined;
}

/**
 * The value that files make together when each is laid over the next: objects merge, and all else
 * is replaced.
 * @param {Json[]} layers the topmost first @param {Path} path @returns {any}
 */
export function getLayered(layers, path) {
  if (layers.length < 2) return get(layers[0], path);
  const end = layers.findIndex((layer) => !(layer instanceof Map));
  if (end === 0 || end === 1) return get(layers[0], path);
  const objects = end < 0 ? layers : layers.slice(0, end);
  /** @param {string | number} key @param {Path} rest */
  const member = (key, rest) =>
    getLayered(
      objects.map((object) => get(object, [key])).filter((value) => value !== undefined),
      rest,
    );
  if (path.length) return member(path[0], path.slice(1));
  const keys = objects.toReversed().flatMap((object) => entries(object).map(([key]) => key));
  return keys.reduce(
    (whole, key) => set(whole, [key], member(key, [])),
    /** @type {Json} */ (new Map()),
  );
}
