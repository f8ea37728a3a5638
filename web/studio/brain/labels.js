// Renames a decider's labels, in its leaves and in the conditions that read them.
import { flatten } from "#studio/brain/nodes.js";
import { mapNodes, replaceOwnReferences } from "#studio/brain/references.js";
import { get, same, set } from "#studio/files/json.js";

/** @import { BrainNode } from "#studio/brain/nodes.js" */
/** @import { Json } from "#studio/files/json.js" */

const LABEL_KEYS = ["state", "blocked_by", "cancelled_by"];
const PREFIX = "state.";

/** "busy.fighting" declares "busy" too. @param {string} label */
const withGroups = (label) =>
  label.split(".").map((_, i, parts) => parts.slice(0, i + 1).join("."));

/** The new name of each label that another has taken the place of, by its old name in lower case. @param {string[]} before @param {string[]} after */
function renamesOf(before, after) {
  const lacks = (/** @type {string[]} */ list, /** @type {string} */ label) =>
    !list.flatMap(withGroups).some((other) => same(other, label));
  const gone = before.filter((label) => lacks(after, label));
  const added = after.filter((label) => lacks(before, label));
  /** @type {Map<string, string>} */
  const renames = new Map();
  for (const [i, label] of gone.length === added.length ? gone.entries() : []) {
    const groups = withGroups(added[i]);
    for (const [depth, old] of withGroups(label).entries()) {
      const now = old === label ? added[i] : (groups[depth] ?? added[i]);
      if (lacks(after, old)) renames.set(old.toLowerCase(), now);
    }
  }
  return renames;
}

/** The decider's value, with its references made to fit the labels that it is about to get. @param {BrainNode} decider @param {Json | undefined} labels @returns {Json} */
export function relabel(decider, labels) {
  const texts = (/** @type {unknown} */ list) => [list ?? []].flat().map(String);
  const renames = renamesOf(texts(get(decider.value, ["states"])), texts(labels));
  const rename = (/** @type {any} */ label) => renames.get(String(label).toLowerCase()) ?? label;
  const own = flatten(decider, ({ kind }) => kind !== decider.kind);
  const leaves = own.flatMap(({ children }) => children);
  return mapNodes(decider, (node, value) => {
    let result = replaceOwnReferences(node, value, (name, binding) =>
      binding?.node === decider && binding.key === "states"
        ? name.slice(0, PREFIX.length) + rename(name.slice(PREFIX.length))
        : name,
    );
    for (const key of leaves.includes(node) ? LABEL_KEYS : []) {
      const old = get(result, [key]);
      if (texts(old).every((label) => rename(label) === label)) continue;
      result = set(result, [key], Array.isArray(old) ? old.map(rename) : rename(old));
    }
    return result;
  });
}
