// Edits to a variant, which can override what it inherits but not take it away.
import { inheritedError } from "#studio/files/doc.js";
import { get, inline, record, same, set } from "#studio/files/json.js";

/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Path } from "#studio/files/json.js" */

/** Refuses to remove what only an extended file has. @param {Doc} doc @param {Path} path @param {Json | undefined} value */
export function setOwn(doc, path, value) {
  const before = doc.root;
  doc.set(path, value);
  const stays = value === undefined && doc.root === before && doc.get(path) !== undefined;
  if (stays) throw inheritedError(path);
}

/** Makes the merged value this one, or refuses. @param {Doc} doc @param {Path} path @param {Json | undefined} value */
export function replace(doc, path, value) {
  /** @param {Json | undefined} old @param {Json | undefined} now @param {Path} at */
  const check = (old, now, at) => {
    if (old !== undefined && now === undefined && !same(at.at(-1), "note"))
      throw inheritedError(at);
    if (!(old instanceof Map && now instanceof Map)) return;
    for (const [key, item] of old) check(item, get(now, [key]), [...at, key]);
  };
  check(doc.inherited(path), value, path);
  if (inline(doc.get(path) ?? null) !== inline(value ?? null)) doc.set(path, value);
}

/**
 * The extended files, rewritten so that their objectives merge like other objects. In the engine a
 * name stands for an object with that type, and another type starts afresh.
 * @param {Json} root @param {Json[]} layers the nearest first
 */
export function layersInEffect(root, layers) {
  const files = [root];
  for (const layer of layers) {
    const above = files.map((file) => get(file, ["objective"])).filter(Boolean);
    const own = get(layer, ["objective"]);
    const objective = typeof own === "string" && above.length ? record({ type: own }) : own;
    const type = get(objective, ["type"]);
    const isOther = (/** @type {Json} */ over) => type && !same(get(over, ["type"]) ?? type, type);
    files.push(set(layer, ["objective"], above.some(isOther) ? undefined : objective));
  }
  return files.slice(1);
}
