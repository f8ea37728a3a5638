// Edits to a brain's tree: adding, removing, moving and wrapping nodes, and changing their kind.
import {
  CONDITION,
  isBrain,
  isMany,
  isSubtree,
  itemField,
  keyOf,
  kindOf,
  outermost,
  readTree,
  transitionKeys,
} from "#studio/brain/nodes.js";
import { entries, freeKey, get, items, record, same, set, startsWith } from "#studio/files/json.js";
import { blank, withRequired } from "#studio/forms/form.js";
import { BRAIN_KEYS, METHODS, NODE_KEYS } from "#studio/forms/tables.js";

/** @import { BrainNode } from "#studio/brain/nodes.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Members, Path } from "#studio/files/json.js" */
/** @import { Field, Kind } from "#studio/forms/tables.js" */
/** @typedef {{parent: BrainNode, slot: Field, index?: number}} Spot a place for a new node */

/** @param {Kind} kind @returns {Members} */
export function newNode(kind) {
  if (kind === CONDITION) return new Map([["if", "enemies > 0"]]);
  const node = withRequired(kind.keys, METHODS.includes(kind) ? [["method", kind.name]] : []);
  for (const slot of kind.keys.filter((key) => key.item?.node && key.required)) {
    node.set(slot.name, [refit(blank(itemField(slot)), [], slot)]);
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
  const wanted = itemField(slot).node === "brain" ? BRAIN_KEYS : (itemField(slot).fields ?? []);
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
export function withoutKind(node) {
  const own = ["method", ...node.kind.keys.map((key) => key.name)];
  return new Map(
    entries(node.value).flatMap(([key, value]) =>
      own.some((name) => same(name, key)) ? [] : [[String(key), value]],
    ),
  );
}

/** Kinds whose first child is their condition. */
const asksFirstChild = (/** @type {Kind} */ kind) =>
  ["if_then_else", "while_do_else"].includes(kind.name);

/** A node as the condition that it asks, if any, and its other children. @param {BrainNode} node */
function partsOf(node) {
  const children = node.children.filter(({ slot }) => slot && node.kind.keys.includes(slot));
  const [first] = children;
  if (asksFirstChild(node.kind) && first?.kind === CONDITION && entries(first.value).length === 1) {
    return { condition: get(first.value, ["if"]), children: children.slice(1) };
  }
  const key = node.kind === CONDITION ? "if" : "test";
  return { condition: get(node.value, [key]), children };
}

/** Shares nodes out among a kind's places for children, in order. @param {Json} value @param {Kind} kind @param {BrainNode[]} children */
function withChildren(value, kind, children) {
  const left = [...children];
  let filled = value;
  for (const slot of kind.keys.filter((key) => itemField(key).node && !itemField(key).scalar)) {
    const taken = left.splice(0, isMany(slot) ? Infinity : 1);
    /** @type {Members} */
    const table = new Map();
    for (const child of taken) {
      const name = keyOf(child) ?? get(child.value, ["name"]);
      const fitted = refit(child.value, child.extra, slot);
      const named = set(
        fitted,
        ["name"],
        slot.entry && !keyOf(child)
          ? undefined
          : (get(fitted, ["name"]) ?? (slot.entry ? undefined : name)),
      );
      table.set(freeKey(table, typeof name === "string" ? name : "step"), named);
    }
    if (!taken.length) continue;
    const values = [...table.values()];
    filled = set(filled, [slot.name], slot.entry ? table : slot.item ? values : values[0]);
    if (get(filled, ["initial"]) !== undefined)
      filled = set(filled, ["initial"], [...table.keys()][0]);
  }
  return filled;
}

/** Another kind in its place, which takes over the children, condition and settings that it has room for. @param {BrainNode} node @param {Kind} kind @returns {Json} */
export function changeKind(node, kind) {
  if (kind === node.kind) return node.value;
  const { condition, children } = partsOf(node);
  const asks = kind === CONDITION ? "if" : kind.keys.find(({ name }) => name === "test")?.name;
  let [outer, fresh] = /** @type {Json[]} */ ([withoutKind(node), newNode(kind)]);
  for (const key of kind.keys.filter((field) => !itemField(field).node)) {
    const alike = node.kind.keys.some(
      (old) =>
        old.name === key.name &&
        old.scalar === key.scalar &&
        itemField(old).fields === itemField(key).fields,
    );
    if (alike)
      fresh = set(fresh, [key.name], get(node.value, [key.name]) ?? get(fresh, [key.name]));
  }
  if (condition !== undefined && (asks || asksFirstChild(kind) || asksFirstChild(node.kind))) {
    if (node.kind === CONDITION) outer = set(outer, ["if"], undefined);
    if (asks) fresh = set(fresh, [asks], condition);
    else children.unshift(readTree(record({ if: condition })));
  }
  if (asksFirstChild(kind) && children.length === 1)
    children.push(readTree(record({ do: "idle" })));
  // A guard that is there already becomes the condition.
  if (kind === CONDITION && get(outer, ["if"]) !== undefined) return outer;
  return new Map(
    /** @type {[string, Json][]} */ ([
      ...entries(outer),
      ...entries(withChildren(fresh, kind, children)),
    ]),
  );
}

/** A new node in its place, with the old one as its first child. @param {BrainNode} node @param {Kind} kind @returns {Json} */
export function wrap(node, kind) {
  const slot = /** @type {Field} */ (
    kind.keys.find((key) => itemField(key).node && !itemField(key).scalar)
  );
  // A parent that chooses among options, rules or jobs reads their `if` and `priority` itself.
  const chosen = node.extra.length > 0 && !isBrain(node) && node.kind !== CONDITION;
  const stays = (/** @type {string} */ key) =>
    chosen ||
    (!NODE_KEYS.some(({ name }) => same(name, key)) && (!node.parent || !same(key, "note")));
  const outer = [...withoutKind(node)].filter(([key]) => stays(key));
  const bare = outer.reduce((value, [key]) => set(value, [key], undefined), node.value);
  const path = slot.item ? [slot.name, 0] : slot.entry ? [slot.name, "first"] : [slot.name];
  return new Map([...outer, ...set(newNode(kind), path, refit(bare, [], slot))]);
}

/** The transitions that a drag made, whose `on` only stands in for a condition. @type {WeakSet<object>} */
const provisional = new WeakSet();

/** Adds a transition that is taken when the state ends, until it gets a condition. @param {Doc} doc @param {Path} list @param {BrainNode} state */
export function addTransition(doc, list, state) {
  const transition = record({ on: "end", to: keyOf(state) });
  provisional.add(transition);
  doc.set([...list, entries(doc.get(list)).length], transition);
}

/** Sets a key of a node or of one of its records, which may be a transition. @param {Doc} doc @param {Path} path @param {Json | undefined} value */
export function setKey(doc, path, value) {
  const [owner, key] = [path.slice(0, -1), path.at(-1)];
  const wasProvisional = provisional.has(doc.get(owner));
  doc.set(path, value);
  if (wasProvisional && key === "if") doc.set([...owner, "on"], undefined);
  else if (wasProvisional && key !== "on") provisional.add(doc.get(owner));
}

/** Makes the transitions to a state, and its machine's start, name another, or drops them. @param {Doc} doc @param {BrainNode} state @param {string} [name] */
export function redirectTransitions(doc, state, name) {
  const { parent } = state;
  if (!parent || !keyOf(state) || isSubtree(state)) return;
  for (const node of [parent, ...parent.children]) {
    for (const { key } of transitionKeys(node).filter(({ states }) => states.includes(state))) {
      const at = [...node.path, key.name];
      for (const [i, link] of entries(doc.get(at)).reverse()) {
        if (same(get(link, ["to"]), keyOf(state)))
          doc.set([...at, i], name && set(link, ["to"], name));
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
    redirectTransitions(doc, node);
    doc.set(node.path, undefined);
  }
}

/**
 * Moves a node under another parent, or to another place in its list, and gives its new path.
 * @param {Doc} doc @param {BrainNode} node @param {BrainNode} parent @param {Field} slot
 * @param {number} [index] in the list as it is before the move
 */
export function moveNode(doc, node, parent, slot, index) {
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
