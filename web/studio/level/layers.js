// Edits to a variant, which can override what it inherits but not take it away.
import { inheritedError } from "#studio/files/doc.js";
import { get, getLayered, inline, record, same, set } from "#studio/files/json.js";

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

/** The keys that a variant with another level doesn't inherit. */
const DEFAULT_KEYS = ["default_objective", "default_props"];
const LEVEL_PATHS = [
  ["map"],
  ["doors"],
  ["props"],
  ["triggers"],
  ["abilities"],
  ["red", "base"],
  ["blue", "base"],
];

const changesLevel = (/** @type {Json} */ file) =>
  LEVEL_PATHS.some((path) => get(file, path) !== undefined);

/**
 * A variant with the defaults written out that it would otherwise lose, so that painting a wall
 * doesn't take away the zone.
 * @param {Json} variant @param {Json[]} layers that it is to go on inheriting from @returns {Json}
 */
export const keepingDefaults = (variant, layers) =>
  DEFAULT_KEYS.reduce((file, key) => {
    const loses = changesLevel(file) || get(file, [key]) !== undefined;
    if (!loses || getLayered(layers, [key]) === undefined) return file;
    return set(file, [key], getLayered([file, ...layers], [key]));
  }, variant);

/**
 * The extended files, rewritten so that their objectives merge like other objects. In the engine a
 * name stands for an object with that type, and another type starts afresh. Defaults that no
 * longer hold are left out.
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
    let file = set(layer, ["objective"], above.some(isOther) ? undefined : objective);
    const moved = files.some(changesLevel);
    if (moved || above.length || files.some((over) => get(over, ["default_objective"]))) {
      file = set(file, ["default_objective"], undefined);
    }
    if (moved || above.some(isOther)) file = set(file, ["default_props"], undefined);
    files.push(file);
  }
  return files.slice(1);
}
