// Pastes nodes, with the names, facts and subtrees that they need from where they were copied.
import { insert, refit } from "#studio/brain/edits.js";
import {
  ancestry,
  holdsTransitions,
  isBrain,
  isMany,
  isSubtree,
  keyOf,
  nodeAt,
  readTree,
  titleOf,
} from "#studio/brain/nodes.js";
import {
  bindingOf,
  FACT_KEYS,
  LOCAL_TABLES,
  mapKeys,
  mapNodes,
  NAME_TABLES,
  namesIn,
  replaceInDeclaration,
  replaceOwnReferences,
  subtreeNamed,
  usedName,
} from "#studio/brain/references.js";
import { freeSubtreeName } from "#studio/brain/subtrees.js";
import { findBrain, reference } from "#studio/files/folder.js";
import { entries, freeKey, get, inline, place, same, set } from "#studio/files/json.js";

/** @import { Spot } from "#studio/brain/edits.js" */
/** @import { BrainNode } from "#studio/brain/nodes.js" */
/** @import { Binding } from "#studio/brain/references.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Path } from "#studio/files/json.js" */
/** @typedef {{path: string, nodes: BrainNode[]}} Clipboard nodes of the file at `path`, as they were then */

/** @param {Json | undefined} entry a parameter's or a variable's */
const declaredValue = (entry) =>
  inline(entry instanceof Map ? get(entry, ["value"]) : (entry ?? null));

/** Gives copied branches what they refer to, in the brain that they are pasted into. */
class Importer {
  /** What each declaration and subtree is called here. @type {Map<unknown, string>} */
  #names = new Map();

  /** @param {Doc} doc @param {Path} path of the new parent @param {string} source the file that they come from */
  constructor(doc, path, source) {
    this.doc = doc;
    this.path = path;
    this.source = source;
  }

  /** Afresh, as declarations are added to it. */
  get #parent() {
    const tree = readTree(this.doc.root);
    return nodeAt(tree, this.path) ?? tree;
  }

  /** @param {BrainNode} branch @param {boolean} whole whether it keeps its own declarations @returns {Json} */
  import(branch, whole) {
    const staysBehind = (/** @type {BrainNode} */ node) =>
      node === branch ? !whole : !ancestry(node).includes(branch);
    return mapNodes(branch, (node, value) => {
      // These are brought only if a `use` leads to them.
      if (ancestry(node).some((part) => isSubtree(part) && part.parent === branch) && !whole)
        return value;
      const result = replaceOwnReferences(node, value, (name, binding) =>
        binding && staysBehind(binding.node) ? this.#declare(name, binding, branch) : name,
      );
      const used = usedName(node);
      const subtree = subtreeNamed(node, used);
      if (used === undefined || (subtree?.parent && !staysBehind(subtree.parent))) return result;
      return set(result, ["use"], subtree ? this.#addSubtree(subtree) : this.#fileName(used));
    });
  }

  /** Shares a declaration that is the same here, and else adds one. @param {string} name @param {Binding} binding @param {BrainNode} branch */
  #declare(name, { node, key }, branch) {
    if (!NAME_TABLES.includes(key)) return name;
    const id = place([...node.path, key, name.toLowerCase()]);
    const known = this.#names.get(id);
    if (known) return same(known, name) ? name : known;
    const here = bindingOf(this.#parent, name);
    const itself = this.source === this.doc.path && here?.node.id === node.id;
    if (here?.key === key && itself) return name;
    this.#names.set(id, name); // ends a cycle
    const entry = this.#importDeclaration({ node, key }, name, branch);
    if (
      here?.key === key &&
      declaredValue(get(here.node.value, [key, name])) === declaredValue(entry)
    ) {
      return name;
    }
    const brains = ancestry(this.#parent).filter(isBrain);
    const home = LOCAL_TABLES.includes(key) ? brains[0] : brains[brains.length - 1];
    const taken = namesIn(home);
    const free = taken.has(name.toLowerCase())
      ? freeKey(new Map([...taken, ...namesIn(branch)].map((other) => [other, true])), name)
      : name;
    this.#names.set(id, free);
    this.doc.set([...home.path, key, free], entry);
    return free;
  }

  /** A declaration's value, with the names that it reads in turn. @param {Binding} binding @param {string} name @param {BrainNode} branch @returns {Json} */
  #importDeclaration(binding, name, branch) {
    return replaceInDeclaration(binding, name, (inner, its) =>
      its ? this.#declare(inner, its, branch) : inner,
    );
  }

  /** Gives the planner here the facts that a copied action needs and gives. @param {BrainNode} action @param {Json} value its copy */
  importFacts(action, value) {
    const planner = action.parent;
    if (!planner || planner.kind !== this.#parent.kind) return value;
    if (this.source === this.doc.path && planner.id === this.#parent.id) return value;
    const bring = (/** @type {string} */ name) => {
      if (get(planner.value, ["facts", name]) === undefined) return name;
      const id = place([...planner.path, "facts", name.toLowerCase()]);
      const fact = this.#importDeclaration({ node: planner, key: "facts" }, name, action);
      const facts = this.doc.get([...this.path, "facts"]);
      const here =
        this.#names.get(id) ?? (get(facts, [name]) === fact ? name : freeKey(facts, name));
      this.#names.set(id, here);
      this.doc.set([...this.path, "facts", here], fact);
      return here;
    };
    return FACT_KEYS.reduce((copy, key) => mapKeys(copy, [key], bring), value);
  }

  /** Shares a subtree that is the same here, and else adds one. @param {BrainNode} subtree */
  #addSubtree(subtree) {
    const name = this.#names.get(subtree) ?? String(keyOf(subtree));
    if (this.#names.has(subtree)) return name;
    this.#names.set(subtree, name); // ends a cycle
    const twin = subtreeNamed(this.#parent, name);
    if (this.source === this.doc.path && twin?.id === subtree.id) return name;
    const value = this.import(subtree, true);
    if (twin && inline(twin.value) === inline(value)) return name;
    const free = freeSubtreeName(readTree(this.doc.root), name);
    this.#names.set(subtree, free);
    this.doc.set(["subtrees", free], value);
    return free;
  }

  /** What this file calls the brain that the other calls `name`. @param {string} name */
  #fileName(name) {
    const file = findBrain(name, this.source);
    const here = file ? reference(file.path, this.doc.path) : name;
    return subtreeNamed(this.#parent, here) ? `${here}.json` : here;
  }
}

/** Makes transitions between pasted states lead to the copies. @param {Doc} doc @param {BrainNode[]} originals @param {Path[]} copies */
function linkCopies(doc, originals, copies) {
  for (const [i, original] of originals.entries()) {
    for (const key of original.extra.filter(holdsTransitions)) {
      for (const [at, link] of entries(doc.get([...copies[i], key.name]))) {
        const target = originals.findIndex(
          (state) => state.parent === original.parent && same(keyOf(state), get(link, ["to"])),
        );
        if (target >= 0) doc.set([...copies[i], key.name, at, "to"], copies[target].at(-1));
      }
    }
  }
}

/** @param {Doc} doc @param {Clipboard} clipboard @param {Spot} spot @returns {Path[]} the copies */
export function paste(doc, { path, nodes }, { parent, slot, index }) {
  if (nodes.length > 1 && !isMany(slot)) {
    throw new Error("There is room for only one node here. Add a sequence or a selector first.");
  }
  const importer = new Importer(doc, parent.path, path);
  const copies = nodes.map((node, i) => {
    const value = set(
      refit(importer.importFacts(node, importer.import(node, false)), node.extra, slot),
      ["$schema"],
      undefined,
    );
    const name = titleOf(node) || undefined;
    return insert(doc, parent.path, slot, value, {
      index: index === undefined ? index : index + i,
      name,
    });
  });
  linkCopies(doc, nodes, copies);
  return copies;
}
