// A brain's JSON as a tree of nodes, found by the engine's tables of keys. It needs no sound brain,
// so one with errors can still be drawn and mended.
import { entries, get, items, place, same, startsWith } from "#studio/files/json.js";
import { toText } from "#studio/forms/form.js";
import { BRAIN_KEYS, FORMS, METHODS } from "#studio/forms/tables.js";

/** @import { Json, Path } from "#studio/files/json.js" */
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
export const itemField = (field) => field.item ?? field.entry ?? field;
export const isMany = (/** @type {Field} */ field) => itemField(field) !== field;
/** Whether a key holds transitions. @param {Field} field */
export const holdsTransitions = (field) =>
  Boolean(field.item?.fields?.some(({ name, scalar }) => name === "to" && scalar === "text"));

/** @param {Json} value @param {Field[]} extra */
export function kindOf(value, extra) {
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
  [...node.kind.keys, ...node.extra].filter((key) => itemField(key).node && !itemField(key).scalar);

/** @param {Json} value @param {Path} path @param {BrainNode} [parent] @param {Field} [slot] */
export function readTree(value, path = [], parent, slot) {
  const extra =
    !slot || itemField(slot).node === "brain" ? BRAIN_KEYS : (itemField(slot).fields ?? []);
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
  for (const key of [...node.kind.keys, ...extra].filter((field) => itemField(field).node)) {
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
export function transitionKeys(node) {
  const states = (/** @type {BrainNode | undefined} */ machine) =>
    (machine?.children ?? []).filter((child) => keyOf(child) && !isSubtree(child));
  return [
    ...node.extra.filter(holdsTransitions).map((key) => ({ key, states: states(node.parent) })),
    ...node.kind.keys.filter(holdsTransitions).map((key) => ({ key, states: states(node) })),
  ];
}

/** @param {BrainNode} from @returns {Link[]} */
export function linksOf(from) {
  return transitionKeys(from).flatMap(({ key, states }) =>
    entries(get(from.value, [key.name])).map(([, record]) => {
      const to = states.find((state) => same(keyOf(state), get(record, ["to"])));
      return { from, to, record };
    }),
  );
}

/** Those that lie in none of the others. @param {BrainNode[]} nodes */
export const outermost = (nodes) =>
  nodes.filter(
    (node) => !nodes.some((other) => other !== node && startsWith(node.path, other.path)),
  );

/** Whether it is the root of a file or a subtree, and so can declare names. @param {BrainNode} node */
export const isBrain = (node) => node.extra === BRAIN_KEYS;

/** The node and those above it, the nearest first. @param {BrainNode} node @returns {BrainNode[]} */
export const ancestry = (node) => [node, ...(node.parent ? ancestry(node.parent) : [])];

/** @param {BrainNode} tree @param {Path} path */
export const nodeAt = (tree, path) => flatten(tree).find((node) => node.id === place(path));

/** @param {BrainNode} node */
export const titleOf = (node) => keyOf(node) ?? toText(get(node.value, ["name"]));
