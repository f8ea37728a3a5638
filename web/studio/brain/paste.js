// Pastes nodes, with the parameters, variables and subtrees that they need from where they were copied.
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
  mapNodes,
  namesIn,
  replaceOwnReferences,
  subtreeNamed,
  usedName,
  VARIABLE_TABLES,
} from "#studio/brain/references.js";
import { freeSubtreeName } from "#studio/brain/subtrees.js";
import { findBrain, reference } from "#studio/files/folder.js";
import { entries, freeKey, get, inline, place, record, same, set } from "#studio/files/json.js";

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
    if (key !== "params" && !VARIABLE_TABLES.includes(key)) return name;
    const id = place([...node.path, key, name.toLowerCase()]);
    const known = this.#names.get(id);
    if (known) return same(known, name) ? name : known;
    const [entry, parent] = [get(node.value, [key, name]), this.#parent];
    const here = bindingOf(parent, name);
    const itself = this.source === this.doc.path && here?.node.id === node.id;
    if (
      here?.key === key &&
      (itself || declaredValue(get(here.node.value, [key, name])) === declaredValue(entry))
    ) {
      return name;
    }
    const brains = ancestry(parent).filter(isBrain);
    const home = key === "params" ? brains[0] : brains[brains.length - 1];
    const taken = namesIn(home);
    const free = taken.has(name.toLowerCase())
      ? freeKey(new Map([...taken, ...namesIn(branch)].map((other) => [other, true])), name)
      : name;
    this.#names.set(id, free);
    // A parameter's default can read variables.
    const alone = replaceOwnReferences(
      node,
      record({ [key]: new Map([[free, entry]]) }),
      (inner, binding) => (binding ? this.#declare(inner, binding, branch) : inner),
    );
    this.doc.set([...home.path, key, free], get(alone, [key, free]));
    return free;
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
      refit(importer.import(node, false), node.extra, slot),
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
