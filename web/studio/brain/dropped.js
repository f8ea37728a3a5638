// Finds what an edit would drop, so that the author can be asked first.
import { entries, inline, isContainer } from "#studio/files/json.js";

/** @import { Json } from "#studio/files/json.js" */

/** Every number, flag and text in a value, each with the key that it is under. @param {Json} value @returns {[string, string][]} */
function settingsIn(value, under = "") {
  if (!isContainer(value)) return [[under, inline(value)]];
  return entries(value).flatMap(([key, item]) => [
    ...(typeof key === "string" ? [/** @type {[string, string]} */ (["", inline(key)])] : []),
    ...settingsIn(item, typeof key === "string" ? key : under),
  ]);
}

/** What the author wrote in one version of a brain and the next lacks, as `key: value`. @param {Json} before @param {Json} after */
export function dropped(before, after) {
  /** @type {Map<string, number>} */
  const left = new Map();
  for (const [, text] of settingsIn(after)) left.set(text, (left.get(text) ?? 0) + 1);
  const written = settingsIn(before).filter(
    ([key, text]) => key && key !== "method" && !['""', '"idle"'].includes(text),
  );
  return written.flatMap(([key, text]) => {
    const count = left.get(text) ?? 0;
    left.set(text, count - 1);
    return count > 0 ? [] : `${key}: ${text}`;
  });
}
