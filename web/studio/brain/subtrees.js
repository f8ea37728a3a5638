// Splits a branch off as a subtree, which is handed the names that it took from around it.
import { withoutKind } from "#studio/brain/edits.js";
import { isName, replaceNames } from "#studio/brain/expressions.js";
import {
  ancestry,
  CONDITION,
  flatten,
  isBrain,
  isSubtree,
  keyOf,
  nodeAt,
  readTree,
  titleOf,
} from "#studio/brain/nodes.js";
import {
  bindingOf,
  mapNodes,
  namesIn,
  replaceInDeclaration,
  replaceOwnReferences,
  replaceReferences,
  usedName,
  VARIABLE_TABLES,
} from "#studio/brain/references.js";
import { filesOf } from "#studio/files/folder.js";
import { freeKey, get, items, record, same, set } from "#studio/files/json.js";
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

/** A parameter's default, which the `use` overrides, but which gives its type. @param {Binding} binding @param {string} name @param {Replace} handIn */
function defaultFor(binding, name, handIn) {
  if (binding.key !== "params") return binding.key === "for_each" ? "nothing" : 0;
  const parameter = replaceInDeclaration(binding, name, handIn);
  if (!(parameter instanceof Map)) return parameter;
  const [value, choices] = ["value", "choices"].map((key) => get(parameter, [key]));
  return choices ? record({ value, choices }) : value;
}

/** A subtree can't see an option's `it`, so the named expressions that do are written out. @param {BrainNode} branch */
function withCandidatesWrittenOut(branch) {
  /** @param {string[]} within the names being written out, which ends a circle @returns {Replace} */
  const writeOut = (within) => (name, binding) => {
    const text = binding?.key === "define" && get(binding.node.value, ["define", name]);
    if (!binding || typeof text !== "string" || within.includes(name)) return name;
    const whole = replaceNames(text, false, (inner) =>
      writeOut([...within, name])(inner, bindingOf(binding.node, inner, "define")),
    );
    const readsIt =
      replaceNames(whole, false, (inner) => (same(inner, "it") ? "" : inner)) !== whole;
    return readsIt ? `(${whole})` : name;
  };
  return bindingOf(branch, "it") ? replaceReferences(branch, writeOut([])) : branch.value;
}

/** Removes those of a brain's named expressions that nothing in it uses any more. @param {Doc} doc @param {BrainNode} brain @param {Members} among */
function dropUnused(doc, { path }, among) {
  const brain = /** @type {BrainNode} */ (nodeAt(readTree(doc.root), path));
  /** @type {Members} */
  const used = new Map();
  replaceReferences(brain, (name, binding) => {
    if (binding?.node === brain && binding.key === "define") used.set(name, true);
    return name;
  });
  const all = items(get(brain.value, ["define"])).map(([name]) => name);
  const unused = all.filter((name) => get(among, [name]) !== undefined && !get(used, [name]));
  if (!unused.length) return;
  for (const name of unused) doc.set([...path, "define", name], undefined);
  if (unused.length === all.length) doc.set([...path, "define"], undefined);
  dropUnused(doc, brain, among);
}

/** Replaces a node by a `use` of a new subtree that plays the same. @param {Doc} doc @param {BrainNode} branch */
export function splitOff(doc, branch) {
  /** The named expressions that the branch reads, through others too. @type {Members} */
  const read = new Map();
  /** @type {Replace} */
  const note = (name, binding) => {
    if (binding?.key !== "define" || read.has(name)) return name;
    read.set(name, true);
    replaceInDeclaration(binding, name, note);
    return name;
  };
  replaceReferences(branch, note);
  doc.set(branch.path, withCandidatesWrittenOut(branch));
  moveIntoSubtree(doc, nodeAt(readTree(doc.root), branch.path) ?? branch);
  dropUnused(doc, ancestry(branch).find(isBrain) ?? branch, read);
}

/** Parameters are handed in. Named expressions are copied, as they may be about a candidate. @param {Doc} doc @param {BrainNode} node */
function moveIntoSubtree(doc, node) {
  const above = ancestry(node).slice(1);
  const tree = above[above.length - 1];
  const outer = withoutKind(node);
  const taken = new Map([...namesIn(tree)].map((name) => [name, true]));
  /** @type {Members[]} */
  const [params, settings, define] = [new Map(), new Map(), new Map()];

  /** @type {Replace} */
  const handIn = (name, binding) => {
    const inside =
      binding &&
      ancestry(binding.node).includes(node) &&
      (binding.node !== node || binding.key !== "for_each");
    if (!binding || inside || VARIABLE_TABLES.includes(binding.key)) return name;
    if (binding.key === "define") {
      if (get(define, [name]) !== undefined) return name;
      define.set(name, name); // ends a circle
      define.set(name, replaceInDeclaration(binding, name, handIn));
      return name;
    }
    const [known] = [...settings].find(([, source]) => same(source, name)) ?? [];
    const parameter =
      known ??
      (isName(name)
        ? name
        : freeKey(taken, same(name, "it") ? "target" : name.replaceAll(".", "_")));
    taken.set(parameter, true);
    settings.set(parameter, name);
    if (!known) params.set(parameter, defaultFor(binding, name, handIn));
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
    new Map([
      ...record({ params: some(params), define: some(define) }),
      .../** @type {Members} */ (body),
    ]),
  );
}
