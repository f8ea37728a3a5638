// A variant's values: those of its own file, laid over those of the files that it extends.
import { entries, get, inline, place, record, same, set } from "#studio/files/json.js";

/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Path } from "#studio/files/json.js" */

/** Objects merge, and all else is replaced. @param {Json | undefined} under @param {Json | undefined} over @returns {any} */
function lay(under, over) {
  if (!(under instanceof Map && over instanceof Map)) return over ?? under;
  return entries(over).reduce(
    (whole, [key, value]) => set(whole, [key], lay(get(under, [key]), value)),
    under,
  );
}

/** The value that all the files make together. @param {Doc} doc @param {Path} path without numbers @returns {any} */
export const merged = (doc, path) =>
  [doc.root, ...doc.layers].map((layer) => get(layer, path)).reduceRight(lay);

/** What the extended files alone say. @param {Doc} doc @param {Path} path @returns {any} */
export const inherited = (doc, path) =>
  doc.layers.map((layer) => get(layer, path)).reduceRight(lay, undefined);

/** @param {Path} path */
export const inheritedError = (path) =>
  new Error(
    `${place(path)} comes from the level that this one extends, and a variant can't take it away. Change it there.`,
  );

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
  check(inherited(doc, path), value, path);
  if (inline(merged(doc, path) ?? null) !== inline(value ?? null)) doc.set(path, value);
}

/**
 * The extended files as forms are to read them: without a recipe or an objective that a nearer
 * file replaces, as none of its settings then apply.
 * @param {Json} root @param {Json[]} layers the nearest first
 */
export function layersInEffect(root, layers) {
  let above = [root];
  for (let layer of layers) {
    const [maps, objectives] = ["map", "objective"].map((key) =>
      above.map((file) => get(file, [key])).filter((value) => value !== undefined),
    );
    const name = get(layer, ["objective"]);
    if (typeof name === "string" && objectives.length) {
      layer = set(layer, ["objective"], record({ type: name }));
    }
    const type = get(layer, ["objective", "type"]);
    const keeps = (/** @type {Json} */ other) =>
      other instanceof Map && (type === undefined || same(get(other, ["type"]) ?? type, type));
    if (!objectives.every(keeps)) layer = set(layer, ["objective"], undefined);
    if (!maps.every((map) => map instanceof Map)) layer = set(layer, ["map"], undefined);
    above = [...above, layer];
  }
  return above.slice(1);
}
