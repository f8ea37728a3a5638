// What refers to what in a brain: names in expressions, `use`, and the keys that name a variable,
// parameter or fact. Renaming something goes through here, so that its references follow.
import { redirectTransitions } from "#studio/brain/edits.js";
import { isName, replaceNames } from "#studio/brain/expressions.js";
import { ancestry, flatten, isBrain, isSubtree, keyOf, readTree } from "#studio/brain/nodes.js";
import { entries, get, items, same, set, startsWith } from "#studio/files/json.js";
import { NODE_KEYS } from "#studio/forms/tables.js";

/** @import { BrainNode } from "#studio/brain/nodes.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Path } from "#studio/files/json.js" */
/** @import { Field } from "#studio/forms/tables.js" */
/**
 * Where a name comes from.
 * @typedef {object} Binding
 * @property {BrainNode} node
 * @property {string} key the node's table that declares it, or else the key that gives it a meaning
 */
/** @typedef {(name: string, binding: Binding | undefined) => string} Replace gives a reference's new name */

/** The tables whose names hold in all that a brain uses. */
export const VARIABLE_TABLES = ["variables", "squad_variables", "messages"];
/** The tables whose names hold in their own brain alone. */
export const LOCAL_TABLES = ["params", "define"];
/** The tables in which a brain declares names. */
export const NAME_TABLES = [...LOCAL_TABLES, ...VARIABLE_TABLES];

/** The key by which a node gives its own expressions and its children's this name. @param {BrainNode} node @param {string} name */
function bindingKey(node, name) {
  const declares = (/** @type {string} */ table) => get(node.value, [table, name]) !== undefined;
  const candidate = same(name, "it") || same(name, get(node.value, ["as"]) ?? "");
  if (node.kind.name === "fsm" && same(name, "state_time")) return "method";
  if (node.kind.name === "fuzzy" && declares("outputs")) return "outputs";
  if (node.kind.name === "decider" && /^state\./i.test(name)) return "states";
  const isOption = node.extra.some((field) => field.name === "for_each");
  if (candidate && isOption && get(node.value, ["for_each"]) !== undefined) return "for_each";
  return isBrain(node) ? NAME_TABLES.find(declares) : undefined;
}

/** Whether a node's key is read outside the reach of what its other key binds. @param {string} read @param {string} binds */
function isOutside(read, binds) {
  if (binds === "method") return read !== "any";
  if (binds === "outputs" || binds === "states") return true;
  if (binds === "define") return read === "params";
  return binds === read && !VARIABLE_TABLES.includes(binds);
}

/** Nothing for a name of the game's. @param {BrainNode} node @param {string} name @param {string} [read] the key that holds the name @returns {Binding | undefined} */
export function bindingOf(node, name, read) {
  let inOwnBrain = true;
  for (const above of ancestry(node)) {
    const key = bindingKey(above, name);
    const reaches = key && (inOwnBrain || VARIABLE_TABLES.includes(key));
    if (reaches && !(above === node && read && isOutside(read, key))) return { node: above, key };
    inOwnBrain &&= !isBrain(above);
  }
  return undefined;
}

/** The subtree that this name means at a node. @param {BrainNode} node @param {unknown} name */
export const subtreeNamed = (node, name) =>
  ancestry(node)
    .flatMap((above) => above.children.filter(isSubtree))
    .find((subtree) => typeof name === "string" && same(keyOf(subtree), name));

/** The name in a node's `use`. @param {BrainNode} node @returns {string | undefined} */
export function usedName(node) {
  const used = node.kind.name === "use" && get(node.value, ["use"]);
  return typeof used === "string" ? used : undefined;
}

/** The references in what a node has under a key, replaced. @param {BrainNode} node @param {string} read the key @param {Json} value @param {Field} field @param {Replace} replace @returns {Json} */
function replaceWithin(node, read, value, field, replace) {
  if (typeof value === "string") {
    const scalar = field.node ? "" : (field.scalar ?? "");
    const change = (/** @type {string} */ name) => replace(name, bindingOf(node, name, read));
    return ["expression", "number", "action"].includes(scalar)
      ? replaceNames(value, scalar === "action", change)
      : value;
  }
  // A node among the settings, such as a policy's action.
  if (field.node) return replaceReferences(readTree(value, node.path, node, field), replace);
  // Unlike a plain default, a parameter's choices can use the brain's own names.
  const reads = field.fields && get(value, ["choices"]) !== undefined ? "choices" : read;
  return items(value).reduce((/** @type {Json} */ whole, [key, item]) => {
    const inner =
      typeof key === "number"
        ? field.item
        : (field.entry ?? field.fields?.find(({ name }) => same(name, key)));
    const mapped = inner ? replaceWithin(node, reads, item, inner, replace) : item;
    return mapped === item ? whole : set(whole, [key], mapped);
  }, value);
}

/** @param {Json} value @param {Path} path of a table in it @param {(key: string) => string} change @returns {Json} */
export function mapKeys(value, path, change) {
  const table = get(value, path);
  if (!(table instanceof Map) || [...table.keys()].every((key) => change(key) === key))
    return value;
  return set(value, path, new Map([...table].map(([key, item]) => [change(key), item])));
}

/**
 * A branch's value after a change to each of its nodes. What doesn't change keeps its identity.
 * @param {BrainNode} node @param {(node: BrainNode, value: Json) => Json} change @returns {Json}
 */
export function mapNodes(node, change) {
  const below = node.children.reduce(
    (value, child) => set(value, child.path.slice(node.path.length), mapNodes(child, change)),
    node.value,
  );
  return change(node, below);
}

/** A node's own references to names, replaced. @param {BrainNode} node @param {Json} value its own, or one with other children @param {Replace} replace @returns {Json} */
export function replaceOwnReferences(node, value, replace) {
  let result = value;
  for (const field of [...NODE_KEYS, ...node.kind.keys, ...node.extra]) {
    const change = (/** @type {string} */ name) => replace(name, bindingOf(node, name, field.name));
    const old = get(result, [field.name]);
    if (
      old === undefined ||
      node.children.some(({ path }) => same(path[node.path.length], field.name))
    )
      continue;
    result = set(result, [field.name], replaceWithin(node, field.name, old, field, replace));
    if (field.name === "set") result = mapKeys(result, ["set"], change);
    if (field.name === "send" && typeof old === "string")
      result = set(result, ["send"], change(old));
  }
  return result;
}

/** A branch's value with its references to names replaced. @param {BrainNode} branch @param {Replace} replace */
export const replaceReferences = (branch, replace) =>
  mapNodes(branch, (node, value) => replaceOwnReferences(node, value, replace));

/** A declaration's value with its references replaced. @param {Binding} binding @param {string} name @param {Replace} replace @returns {Json} */
export function replaceInDeclaration({ node, key }, name, replace) {
  const alone = set(undefined, [key, name], get(node.value, [key, name]));
  return get(replaceOwnReferences(node, alone, replace), [key, name]);
}

/** Every name that a branch refers to or declares, in lower case. @param {BrainNode} branch */
export function namesIn(branch) {
  const names = new Set(declared(flatten(branch)).map(([name]) => name.toLowerCase()));
  replaceReferences(branch, (name) => {
    names.add(name.toLowerCase());
    return name;
  });
  return names;
}

/** The names that a brain declares. @param {BrainNode[]} nodes @returns {[string, string, any][]} names, their keys and values */
export function declared(nodes) {
  const keys = [...NAME_TABLES, "outputs"];
  return nodes.flatMap(({ value }) =>
    keys.flatMap((key) =>
      items(get(value, [key])).map(
        ([name]) => /** @type {[string, string, any]} */ ([name, key, get(value, [key, name])]),
      ),
    ),
  );
}

/** @param {BrainNode} owner @param {string} key @param {string} from @param {string} to @returns {Json} the whole brain */
export function renameInExpressions(owner, key, from, to) {
  const tree = /** @type {BrainNode} */ (ancestry(owner).at(-1));
  const shared = VARIABLE_TABLES.includes(key); // every declaration of the name is the same variable
  if (!isName(to))
    throw new Error(`"${to}" can't be used in expressions; write letters, digits and _.`);
  if (!same(from, to) && namesIn(shared ? tree : owner).has(to.toLowerCase())) {
    throw new Error(`"${to}" means something else in this brain, so it is still "${from}".`);
  }
  const rename = (/** @type {string} */ name) => (same(name, from) ? to : name);
  /** @type {Replace} */
  const replace = (name, binding) => {
    const meant = shared
      ? (binding?.key ?? key) === key
      : binding?.node === owner && binding.key === key;
    return meant ? rename(name) : name;
  };
  return mapNodes(tree, (node, value) => {
    const result = replaceOwnReferences(node, value, replace);
    const used =
      subtreeNamed(node, usedName(node)) ?? node.children.find(({ slot }) => slot?.name === "use");
    if (key === "params" && used === owner) return mapKeys(result, ["with"], rename);
    return shared && node !== owner && isBrain(node) ? mapKeys(result, [key], rename) : result;
  });
}

/** @param {BrainNode} subtree @param {string} to @returns {Json} the whole brain */
function renameInUses(subtree, to) {
  const tree = /** @type {BrainNode} */ (ancestry(subtree).at(-1));
  return mapNodes(tree, (node, value) => {
    const meant = subtreeNamed(node, usedName(node)) === subtree;
    if (meant ? (subtreeNamed(node, to) ?? subtree) !== subtree : same(usedName(node) ?? "", to)) {
      throw new Error(
        `"${to}" names another brain that this one uses, so it is still "${keyOf(subtree)}".`,
      );
    }
    return meant ? set(value, ["use"], to) : value;
  });
}

/** The keys under which a planner's goals and actions name facts. */
export const FACT_KEYS = ["wants", "needs", "gives"];

/** @param {Json} planner @param {string} from @param {string} to */
function renameFact(planner, from, to) {
  const tables = ["goals", "actions"].flatMap((table) =>
    items(get(planner, [table])).flatMap(([name]) => FACT_KEYS.map((key) => [table, name, key])),
  );
  return tables.reduce(
    (value, path) => mapKeys(value, path, (key) => (same(key, from) ? to : key)),
    planner,
  );
}

/** In a fuzzy node's rules, which say `VARIABLE is SET`. @param {Json} fuzzy @param {Path} entry of a variable or a set @param {string} to */
function renameInRules(fuzzy, [, variable, , fuzzySet], to) {
  const clause = /([^\s()]+)(\s+is\s+(?:(?:not|very|somewhat)\s+)*)([^\s(),]+)/gi;
  const rename = (/** @type {string} */ text) =>
    text.replace(clause, (whole, subject, verb, adjective) => {
      if (!same(subject, variable)) return whole;
      if (fuzzySet === undefined) return to + verb + adjective;
      return same(adjective, fuzzySet) ? subject + verb + to : whole;
    });
  return entries(get(fuzzy, ["rules"]))
    .flatMap(([i]) => ["if", "then"].map((key) => ["rules", i, key]))
    .filter((path) => typeof get(fuzzy, path) === "string")
    .reduce((value, path) => set(value, path, rename(get(value, path))), fuzzy);
}

/** Makes all that refers to a table's entry use the name that it is about to get. @param {Doc} doc @param {Path} path @param {string} to */
export function redirectReferences(doc, path, to) {
  const nodes = flatten(readTree(doc.root));
  const owner = nodes.findLast((node) => startsWith(path, node.path));
  if (!owner) return;
  const entry = path.slice(owner.path.length);
  const [table, from] = entry.map(String);
  if (isSubtree(owner) && !entry.length) doc.set([], renameInUses(owner, to));
  else if (!entry.length) redirectTransitions(doc, owner, to);
  else if (table === "facts") doc.set(owner.path, renameFact(owner.value, from, to));
  if (entry.length === 2 && [...NAME_TABLES, "outputs"].includes(table)) {
    doc.set([], renameInExpressions(owner, table, from, to));
  }
  if (["inputs", "outputs"].includes(table)) {
    doc.set(owner.path, renameInRules(doc.get(owner.path), entry, to));
  }
}
