// A brain's JSON as a tree of nodes, found by the engine's tables of keys, and the edits to it. It
// needs no sound brain, so one with errors can still be drawn and mended.
import { entries, freeKey, get, items, place, same, set, startsWith } from "#studio/files/json.js";
import { blank, withRequired } from "#studio/forms/form.js";
import { BRAIN_KEYS, FORMS, METHODS, NODE_KEYS } from "#studio/forms/tables.js";

/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Members, Path } from "#studio/files/json.js" */
/** @import { Field, Kind } from "#studio/forms/tables.js" */
/**
 * @typedef {object} BrainNode
 * @property {string} id its place
 * @property {Path} path
 * @property {Json} value
 * @property {Kind} kind
 * @property {Field[]} extra the keys that its parent reads
 * @property {BrainNode[]} children
 * @property {BrainNode} [parent]
 * @property {Field} [slot] the parent's key that holds it
 */
/** @typedef {{from: BrainNode, to?: BrainNode, record: Json}} Link a transition */

/** @type {Kind} */
export const CONDITION = {
  name: "if",
  meaning: "a condition: succeeds when true",
  family: "",
  keys: [],
};

/** What a key holds, or each item of it. @param {Field} field */
export const held = (field) => field.item ?? field.entry ?? field;
export const isMany = (/** @type {Field} */ field) => held(field) !== field;
/** Whether a key holds transitions. @param {Field} field */
export const leads = (field) =>
  Boolean(field.item?.fields?.some(({ name, scalar }) => name === "to" && scalar === "text"));

/** @param {Json} value @param {Field[]} extra */
function kindOf(value, extra) {
  const method = get(value, ["method"]);
  if (method !== undefined) return METHODS.find((kind) => same(kind.name, method)) ?? CONDITION;
  // A parent's key, such as an option's `cooldown`, may be named like a decorator.
  const makes = (/** @type {Kind} */ { name }) =>
    get(value, [name]) instanceof Map ||
    (get(value, [name]) !== undefined && !extra.some((field) => field.name === name));
  return FORMS.find(makes) ?? CONDITION;
}

/** The keys under which it can have children. @param {BrainNode} node */
export const slotsOf = (node) =>
  [...node.kind.keys, ...node.extra].filter((key) => held(key).node && !held(key).scalar);

/** @param {Json} value @param {Path} path @param {BrainNode} [parent] @param {Field} [slot] */
export function readTree(value, path = [], parent, slot) {
  const extra = !slot || held(slot).node === "brain" ? BRAIN_KEYS : (held(slot).fields ?? []);
  /** @type {BrainNode} */
  const node = {
    id: place(path),
    path,
    value,
    kind: kindOf(value, extra),
    extra,
    children: [],
    parent,
    slot,
  };
  for (const key of [...node.kind.keys, ...extra].filter((field) => held(field).node)) {
    const content = get(value, [key.name]);
    if (isMany(key)) {
      for (const [at, child] of items(content)) {
        node.children.push(readTree(child, [...path, key.name, at], node, key));
      }
    } else if (content instanceof Map) {
      node.children.push(readTree(content, [...path, key.name], node, key));
    }
  }
  return node;
}

/** @param {BrainNode} node @param {(node: BrainNode) => boolean} enters @returns {BrainNode[]} */
export const flatten = (node, enters = () => true) => [
  node,
  ...node.children.filter(enters).flatMap((child) => flatten(child, enters)),
];

/** The name under which its parent's table has it. @param {BrainNode} node */
export const keyOf = (node) => (node.slot?.entry ? String(node.path.at(-1)) : undefined);
export const isSubtree = (/** @type {BrainNode} */ node) => node.slot?.entry?.node === "brain";

/** The keys that hold its transitions, each with the states that they can lead to. @param {BrainNode} node */
export function exitsOf(node) {
  const states = (/** @type {BrainNode | undefined} */ machine) =>
    (machine?.children ?? []).filter((child) => keyOf(child) && !isSubtree(child));
  return [
    ...node.extra.filter(leads).map((key) => ({ key, states: states(node.parent) })),
    ...node.kind.keys.filter(leads).map((key) => ({ key, states: states(node) })),
  ];
}

/** @param {BrainNode} from @returns {Link[]} */
export function linksOf(from) {
  return exitsOf(from).flatMap(({ key, states }) =>
    entries(get(from.value, [key.name])).map(([, record]) => {
      const to = states.find((state) => same(keyOf(state), get(record, ["to"])));
      return { from, to, record };
    }),
  );
}

/** @param {Kind} kind @returns {Members} */
export function newNode(kind) {
  if (kind === CONDITION) return new Map([["if", "enemies > 0"]]);
  const node = withRequired(kind.keys, METHODS.includes(kind) ? [["method", kind.name]] : []);
  for (const slot of kind.keys.filter((key) => key.item?.node && key.required)) {
    node.set(slot.name, [refit(blank(held(slot)), [], slot)]);
  }
  return node.has("initial") ? set(node, ["initial"], "first") : node;
}

/**
 * Puts a node under a parent: into a list at `index`, or into a table under a name like `name`.
 * @param {Doc} doc @param {Path} parent @param {Field} slot @param {Json} value
 * @param {{index?: number, name?: string}} wish @returns {Path}
 */
export function insert(doc, parent, slot, value, { index, name = "new" } = {}) {
  const at = [...parent, slot.name];
  const content = doc.get(at);
  if (slot.item) {
    const list = Array.isArray(content) ? content : [];
    doc.set(at, list.toSpliced(index ?? list.length, 0, value));
    return [...at, index ?? list.length];
  }
  const path = slot.entry ? [...at, freeKey(content, name)] : at;
  doc.set(path, value);
  return path;
}

/** Without what only its old parent reads, and with what the new one needs. @param {Json} value @param {Field[]} from @param {Field} slot */
export function refit(value, from, slot) {
  const wanted = held(slot).node === "brain" ? BRAIN_KEYS : (held(slot).fields ?? []);
  const own = kindOf(value, from).keys;
  let fitted = value;
  for (const key of from) {
    if (![...wanted, ...own].some(({ name }) => name === key.name)) {
      fitted = set(fitted, [key.name], undefined);
    }
  }
  const scored = get(fitted, ["considerations"]) !== undefined;
  for (const key of wanted.filter(
    (field) => field.required || (field.name === "score" && !scored),
  )) {
    fitted = set(fitted, [key.name], get(fitted, [key.name]) ?? blank(key));
  }
  return fitted;
}

/** The node less its kind: what its parent reads, and the keys of every node. @param {BrainNode} node */
function shell(node) {
  const own = ["method", ...node.kind.keys.map((key) => key.name)];
  return new Map(
    entries(node.value).flatMap(([key, value]) =>
      own.some((name) => same(name, key)) ? [] : [[String(key), value]],
    ),
  );
}

/** Another kind in its place, which takes over the children if it can. @param {BrainNode} node @param {Kind} kind @returns {Json} */
export function changeKind(node, kind) {
  let fresh = newNode(kind);
  const slot = kind.keys.find((key) => held(key).node && !held(key).scalar && !key.entry);
  const children = node.children.filter(
    (child) => child.slot && node.kind.keys.includes(child.slot),
  );
  if (slot && children.length) {
    const values = children.map((child) => refit(child.value, child.extra, slot));
    fresh = set(fresh, [slot.name], slot.item ? values : values[0]);
  }
  return new Map([...shell(node), ...(kind === CONDITION && get(node.value, ["if"]) ? [] : fresh)]);
}

/** A new node in its place, with the old one as its first child. @param {BrainNode} node @param {Kind} kind @returns {Json} */
export function wrap(node, kind) {
  const slot = /** @type {Field} */ (kind.keys.find((key) => held(key).node && !held(key).scalar));
  const stays = (/** @type {string} */ key) =>
    !NODE_KEYS.some(({ name }) => same(name, key)) && (!node.parent || !same(key, "note"));
  const outer = [...shell(node)].filter(([key]) => stays(key));
  const bare = outer.reduce((value, [key]) => set(value, [key], undefined), node.value);
  const path = slot.item ? [slot.name, 0] : slot.entry ? [slot.name, "first"] : [slot.name];
  return new Map([...outer, ...set(newNode(kind), path, refit(bare, [], slot))]);
}

/** Those that lie in none of the others. @param {BrainNode[]} nodes */
export const outermost = (nodes) =>
  nodes.filter(
    (node) => !nodes.some((other) => other !== node && startsWith(node.path, other.path)),
  );

/** Makes the transitions to a state, and its machine's start, name another, or drops them. @param {Doc} doc @param {BrainNode} state @param {string} [name] */
export function redirect(doc, state, name) {
  const { parent } = state;
  if (!parent || !keyOf(state) || isSubtree(state)) return;
  for (const node of [parent, ...parent.children]) {
    for (const { key } of exitsOf(node).filter(({ states }) => states.includes(state))) {
      const at = [...node.path, key.name];
      for (const [i, record] of entries(doc.get(at)).reverse()) {
        if (same(get(record, ["to"]), keyOf(state)))
          doc.set([...at, i], name && set(record, ["to"], name));
      }
    }
  }
  if (same(doc.get([...parent.path, "initial"]), keyOf(state))) {
    const others = items(doc.get(state.path.slice(0, -1))).filter(([key]) => key !== keyOf(state));
    doc.set([...parent.path, "initial"], name ?? others[0]?.[0]);
  }
}

/** @param {Doc} doc @param {BrainNode[]} nodes in the tree's order */
export function remove(doc, nodes) {
  const doomed = outermost(nodes.filter((node) => node.parent)).reverse();
  for (const node of doomed) {
    redirect(doc, node);
    doc.set(node.path, undefined);
  }
}

/**
 * Moves a node under another parent, or to another place in its list, and gives its new path.
 * @param {Doc} doc @param {BrainNode} node @param {BrainNode} parent @param {Field} slot
 * @param {number} [index] in the list as it is before the move
 */
export function adopt(doc, node, parent, slot, index) {
  if (startsWith(parent.path, node.path)) throw new Error("A node can't go inside itself.");
  if (slot.entry && parent === node.parent) return node.path;
  const depth = node.path.length - 1;
  // Taking it out of a list moves up whatever came after it.
  const after = (/** @type {Path} */ path) =>
    node.slot?.item && startsWith(path, node.path.slice(0, -1)) && path[depth] > node.path[depth]
      ? path.with(depth, Number(path[depth]) - 1)
      : path;
  const wish = {
    index: index && Number(after([...parent.path, slot.name, index]).at(-1)),
    name: keyOf(node),
  };
  remove(doc, [node]);
  return insert(doc, after(parent.path), slot, refit(node.value, node.extra, slot), wish);
}
