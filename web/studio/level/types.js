// Adds, renames and deletes a level's types of agents.
import { inheritedError } from "#studio/files/doc.js";
import { entries, get, isContainer, items, record, renamed, same } from "#studio/files/json.js";
import { withoutNewErrors } from "#studio/level/engine.js";
import { SQUADS } from "#studio/level/pieces.js";
import { changeRosters } from "#studio/level/roster.js";

/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Path } from "#studio/files/json.js" */
/** @import { Scene } from "#studio/level/engine.js" */

/** The keys whose text names tags, of which each type is one. */
const TAG_KEYS = ["affects", "who", "if", "appear"];

/** The built-in types and the level's, as it is now. @param {Doc} doc @param {Scene} scene */
export function typeNames(doc, { types = [] }) {
  const builtIn = types.filter((type) => type.builtIn).map(({ name }) => name);
  const own = items(doc.get(["types"])).map(([name]) => String(name).toLowerCase());
  return [...new Set([...builtIn, ...own])];
}

/** @param {Doc} doc @param {Scene} scene @param {string} name */
function checkFree(doc, scene, name) {
  if (!name) throw new Error("A type needs a name.");
  if (typeNames(doc, scene).some((other) => same(other, name)) || same(name, "note")) {
    throw new Error(`The name "${name}" is taken.`);
  }
}

/** @param {Doc} doc @param {Scene} scene @param {string} name @param {string} parent */
export function addType(doc, scene, name, parent) {
  checkFree(doc, scene, name);
  withoutNewErrors(doc, () => doc.set(["types", name], record({ extends: parent })));
}

/** The places of the agents' entries and the types that name this type. @param {Doc} doc @param {string} type @returns {Path[]} */
export function usesOfType(doc, type) {
  const lists = SQUADS.flatMap((squad) => [
    [squad, "agents"],
    [squad, "ai", "agents"],
  ]);
  return [
    ...lists.flatMap((list) => entries(doc.get(list)).map(([index]) => [...list, index, "type"])),
    ...items(doc.get(["types"])).map(([name]) => ["types", name, "extends"]),
  ].filter((path) => same(doc.get(path), type));
}

/** @param {Doc} doc @param {Path} path @param {string} from @param {string} to @param {boolean} namesTags */
function renameTag(doc, path, from, to, namesTags = false) {
  const value = get(doc.root, path);
  if (namesTags && typeof value === "string") {
    const rename = (/** @type {string} */ word) => (same(word, from) ? to : word);
    doc.set(path, value.replace(/(?<![.\w])\w+(?![\w(])/g, rename));
  }
  for (const [key] of isContainer(value) ? items(value) : []) {
    // An effect's `set` holds expressions, and a switch's `who` follows the roster.
    const inLineup = path.some((step) => same(step, "ai"));
    const keys = inLineup ? ["if"] : SQUADS.includes(`${path[0]}`) ? [] : [...TAG_KEYS, "set"];
    renameTag(doc, [...path, key], from, to, namesTags || keys.some((one) => same(one, key)));
  }
}

/** @param {Doc} doc @param {string} type */
function checkOwn(doc, type) {
  if (doc.inherited(["types", type]) !== undefined) throw inheritedError(["types", type]);
}

/** @param {Doc} doc @param {Scene} scene @param {string} from @param {string} to */
export function renameType(doc, scene, from, to) {
  if (same(from, to)) return;
  checkOwn(doc, from);
  checkFree(doc, scene, to);
  const change = () => {
    for (const path of usesOfType(doc, from)) doc.set(path, to);
    const table = get(doc.root, ["types"]);
    const key = [...table.keys()].find((name) => same(name, from));
    doc.set(["types"], renamed(table, key, to));
    renameTag(doc, [], from, to);
  };
  const types = new Map([[from, [to]]]);
  withoutNewErrors(doc, () => changeRosters(doc, SQUADS, change, { types }));
}

/** Takes this file's entry for a type away. @param {Doc} doc @param {string} type */
export function resetType(doc, type) {
  doc.set(["types", type], undefined);
  if (!entries(get(doc.root, ["types"])).length) doc.set(["types"], undefined);
}

/** Its agents, and the types that extend it, get its parent. @param {Doc} doc @param {string} type @param {string} parent */
export function deleteType(doc, type, parent) {
  checkOwn(doc, type);
  const change = () => {
    for (const path of usesOfType(doc, type)) doc.set(path, parent);
    resetType(doc, type);
  };
  withoutNewErrors(doc, () => changeRosters(doc, SQUADS, change));
}
