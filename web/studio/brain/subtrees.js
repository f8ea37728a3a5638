// Splits a branch off as a subtree, which is handed the names that it took from around it.
import { withoutKind } from "#studio/brain/edits.js";
import { isName } from "#studio/brain/expressions.js";
import {
  ancestry,
  CONDITION,
  flatten,
  isBrain,
  isSubtree,
  keyOf,
  titleOf,
} from "#studio/brain/nodes.js";
import {
  mapNodes,
  namesIn,
  replaceOwnReferences,
  usedName,
  VARIABLE_TABLES,
} from "#studio/brain/references.js";
import { filesOf } from "#studio/files/folder.js";
import { freeKey, get, record, same, set } from "#studio/files/json.js";
import { stem } from "#studio/files/paths.js";

/** @import { BrainNode } from "#studio/brain/nodes.js" */
/** @import { Binding, Replace } from "#studio/brain/references.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Members } from "#studio/files/json.js" */

/** A decider's branches schedule their leaves, which they can't do through a `use`. @param {BrainNode} node */
export const canSplitOff = (node) =>
  Boolean(node.parent) &&
  !isBrain(node) &&
  node.kind !== CONDITION &&
  node.kind.name !== "use" &&
  !(node.kind.family === "decider" && node.kind.name !== "decider");

/** A name like `wish` that hides no subtree and no brain. @param {BrainNode} tree @param {string} wish */
export function freeSubtreeName(tree, wish) {
  const nodes = flatten(tree);
  const taken = [
    ...nodes.filter(isSubtree).map(keyOf),
    ...nodes.map(usedName),
    ...filesOf("brain").map(({ path }) => stem(path)),
    "note",
  ];
  return freeKey(new Map(taken.map((name) => [name ?? "", true])), wish);
}

/** A parameter's default, which the `use` overrides, but which gives its type. @param {Binding} binding @param {string} name */
function defaultFor({ node, key }, name) {
  if (key !== "params") return key === "for_each" ? "nothing" : 0;
  const parameter = get(node.value, [key, name]);
  return parameter instanceof Map ? get(parameter, ["value"]) : parameter;
}

/** Replaces a node by a `use` of a new subtree that plays the same. @param {Doc} doc @param {BrainNode} node */
export function splitOff(doc, node) {
  const above = ancestry(node).slice(1);
  const tree = above[above.length - 1];
  const outer = withoutKind(node);
  const taken = new Map([...namesIn(node)].map((name) => [name, true]));
  /** @type {[Members, Members]} */
  const [params, settings] = [new Map(), new Map()];

  /** @type {Replace} */
  const handIn = (name, binding) => {
    const inside =
      binding &&
      ancestry(binding.node).includes(node) &&
      (binding.node !== node || binding.key !== "for_each");
    if (!binding || inside || VARIABLE_TABLES.includes(binding.key)) return name;
    const [known] = [...settings].find(([, source]) => same(source, name)) ?? [];
    const parameter =
      known ??
      (isName(name)
        ? name
        : freeKey(taken, same(name, "it") ? "target" : name.replaceAll(".", "_")));
    taken.set(parameter, true);
    params.set(parameter, defaultFor(binding, name));
    settings.set(parameter, name);
    return known && same(known, name) ? name : parameter;
  };
  // What the parent reads stays behind, a state's `enter` and `exit` among it.
  const staysBehind = (/** @type {BrainNode} */ part) =>
    ancestry(part).some(({ parent, slot }) => parent === node && slot && node.extra.includes(slot));
  const body = mapNodes(node, (part, value) => {
    if (staysBehind(part)) return value;
    const own =
      part === node
        ? [...outer.keys()].reduce((rest, key) => set(rest, [key], undefined), value)
        : value;
    return replaceOwnReferences(part, own, handIn);
  });

  // Beside the subtrees that it may use itself.
  const home = above.find((brain) => brain.children.some(isSubtree)) ?? tree;
  const name = freeSubtreeName(tree, titleOf(node) || "part");
  const some = (/** @type {Members} */ table) => (table.size ? table : undefined);
  doc.set(node.path, new Map([...outer, ...record({ use: name, with: some(settings) })]));
  doc.set(
    [...home.path, "subtrees", name],
    new Map([...record({ params: some(params) }), .../** @type {Members} */ (body)]),
  );
}
