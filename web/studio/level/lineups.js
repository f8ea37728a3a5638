// Reads and edits a squad's lineup and its `set`: who has which brain, and which stats are overridden.
import { filesOf, reference } from "#studio/files/folder.js";
import { get, record, same, set } from "#studio/files/json.js";
import { setOwn } from "#studio/level/layers.js";

/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Path } from "#studio/files/json.js" */
/** @import { Override, Scene } from "#studio/level/engine.js" */

/** Whether a lineup's text is one brain, perhaps with parameters. @param {Doc} doc @param {string} text */
const isOneBrain = (doc, text) =>
  /^[^=,:({]+(\([^()]*\))?$/.test(text) &&
  !filesOf("lineup").some(({ path }) => reference(path, doc.path) === text.replace(/\.json$/, ""));

/** A lineup as an object, unless it is a text that says more than a brain. @param {Doc} doc @param {Json | undefined} lineup @returns {Map<string, any> | undefined} */
export function asTable(doc, lineup) {
  if (typeof lineup !== "string") return lineup instanceof Map ? lineup : new Map();
  return isOneBrain(doc, lineup) ? record({ default: lineup }) : undefined;
}

/** The key for everyone has two spellings. @param {Json | undefined} table @param {string} who */
export const keyFor = (table, who) =>
  who !== "default" && who !== "all"
    ? who
    : (["all", "default"].find((key) => get(table, [key]) !== undefined) ?? who);

/** @param {Doc} doc @param {string} squad */
function ownTable(doc, squad) {
  const own = get(doc.root, [squad, "ai"]);
  const table = asTable(doc, own);
  if (!table) {
    throw new Error(`The ${squad} lineup is the text "${own}". Give the squad one brain first.`);
  }
  return table;
}

/** The brain that this file gives to "default", a type or an agent. @param {Doc} doc @param {string} squad @param {string} who @returns {string | undefined} */
export function ownBrain(doc, squad, who) {
  const lineup = get(doc.root, [squad, "ai"]);
  if (typeof lineup === "string") return who === "default" ? lineup : undefined;
  const entry = get(lineup, [keyFor(lineup, who)]);
  return entry instanceof Map ? get(entry, ["brain"]) : entry;
}

/** The brain that the engine gives to the first of these that has one, or else to everyone. @param {Scene} scene @param {string} squad @param {string[]} selectors */
export function resolvedBrain({ lineups }, squad, selectors) {
  const brains = Object.entries(lineups?.[squad]?.brains ?? {});
  return [...selectors, "all"]
    .map((who) => brains.find(([key]) => same(key, who))?.[1])
    .find(Boolean);
}

/** @param {Doc} doc @param {string} squad @param {Map<string, any>} table */
function writeLineup(doc, squad, table) {
  // Text replaces an inherited table, where a table merges with it.
  const merges = doc.inherited([squad, "ai"]) instanceof Map;
  const wasText = typeof get(doc.root, [squad, "ai"]) === "string";
  const lone = (wasText || !merges) && table.size === 1 && get(table, ["default"]);
  doc.set([squad, "ai"], typeof lone === "string" ? lone : table.size ? table : undefined);
}

/** @param {Doc} doc @param {string} squad @param {string} who @param {string | undefined} brain */
export function setBrain(doc, squad, who, brain) {
  const replaced = who === "default" && typeof get(doc.root, [squad, "ai"]) === "string";
  const table = replaced ? new Map() : ownTable(doc, squad);
  const key = keyFor(table, who);
  const entry = get(table, [key]);
  // Values for one brain's parameters mean nothing to another.
  const changed =
    entry instanceof Map ? set(set(entry, ["with"], undefined), ["brain"], brain) : brain;
  writeLineup(doc, squad, set(table, [key], changed?.size === 0 ? undefined : changed));
}

/** The entry of a `set` that decides a key for an agent. @param {{overrides?: Override[]}} agent @param {unknown} key */
export const overrideOf = ({ overrides = [] }, key) =>
  overrides.findLast(({ traits }) => String(key) in traits);

/** The place of an entry of a `set`, in the spelling that the level has. @param {Doc} doc @param {string} squad @param {Override} override @param {string} key @returns {Path} */
export function overridePath(doc, squad, { who, inLineup }, key) {
  const table = inLineup ? [squad, "ai", "set"] : [squad, "set"];
  const paths = (who === "all" ? ["all", "default"] : [who]).flatMap((name) => [
    [...table, `${name}.${key}`],
    [...table, name, key],
  ]);
  const found = [doc.root, ...doc.layers].flatMap((layer) =>
    paths.filter((path) => get(layer, path) !== undefined),
  );
  return found[0] ?? paths[0];
}

/** @param {Doc} doc @param {string} squad @param {Override} override @param {string} key @param {Json | undefined} value */
export function setOverride(doc, squad, override, key, value) {
  if (override.inLineup && typeof get(doc.root, [squad, "ai"]) === "string") {
    doc.set([squad, "ai"], ownTable(doc, squad));
  }
  setOwn(doc, overridePath(doc, squad, override, key), value);
}
