// What the level editor asks the engine: the resolved level, and the names of agents.
import { drafts } from "#studio/files/folder.js";
import { entries, fromPlain, get, inline, set } from "#studio/files/json.js";
import { callNow } from "#studio/files/server.js";
import { keepingDefaults, layersInEffect } from "#studio/level/layers.js";

/** @import { GameMap } from "#shared/terrain.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @typedef {{who: string, inLineup: boolean, traits: Record<string, any>}} Override an entry of a `set` */
/**
 * @typedef {object} ResolvedAgent
 * @property {string} name with its squad
 * @property {string} type
 * @property {Override[]} overrides from the weakest to the strongest
 * @property {number[]} [at] in game 1, if the level can be played
 * @property {number[]} [heading]
 * @property {Record<string, number>} [stats]
 */
/**
 * What the engine makes of a level.
 * @typedef {object} Scene
 * @property {GameMap} [map]
 * @property {string} [source] the value of `map` that it was made from
 * @property {Record<string, string | undefined>} [symbols] the usual one for each that rows may hold
 * @property {{name: string, builtIn: boolean, parent?: string, traits: Record<string, any>}[]} [types]
 * @property {Record<string, string>} [usualTraits] those of an agent whose type leaves them out
 * @property {number} [winAt] the objective's
 * @property {ResolvedAgent[]} [agents]
 * @property {Record<string, {brains: Record<string, string>, hasRoster: boolean} | undefined>} [lineups]
 * @property {{tags: string[], squad?: string}[]} [places] the objective's defaults, as props
 * @property {import("#studio/forms/completion.js").Word[]} [words]
 */

/** Gives the document the layers and errors of the engine's reply, and returns the rest. @param {Doc} doc @param {any} reply @param {Scene} last @returns {Scene} */
export function takeScene(doc, { errors, layers, ...scene }, last) {
  /** @type {Record<string, number> | undefined} */
  let stats;
  for (const agent of scene.agents) stats = agent.stats ??= stats;
  const extended = layers.map(fromPlain);
  doc.layers = layersInEffect(doc.root, extended);
  doc.complete = (before, after) => {
    const level = set(before, ["objective"], get(after, ["objective"]));
    return keepingDefaults(after, layersInEffect(level, extended));
  };
  doc.report(errors);
  const map = doc.get(["map"]);
  scene.source = map instanceof Map ? inline(map) : undefined;
  // A level with errors has no game 1, whose map a recipe without a seed is shown with.
  const varies = map instanceof Map && !get(map, ["seed"]);
  if (errors.length && varies && scene.source === last.source) scene.map = last.map;
  return scene;
}

/** @type {Map<string, string[][]>} */
const knownNames = new Map();

/** The names of a squad's agents, for each entry of its list. @param {Doc} doc @param {string} squad @returns {string[][]} */
export function agentNames(doc, squad) {
  const list = doc.get([squad, "agents"]);
  const agents = entries(Array.isArray(list) ? list : []).map(([, entry]) =>
    Object.fromEntries(["type", "name", "count"].map((key) => [key, get(entry, [key])])),
  );
  const key = JSON.stringify(agents);
  const names = knownNames.get(key) ?? callNow("names", { agents }).names;
  knownNames.set(key, names);
  return names;
}

/** The level's errors in the midst of an edit. @param {Doc} doc @returns {string[]} */
export const errorsNow = (doc) => callNow("scene", { scenario: doc.path, drafts: drafts() }).errors;

/** Within an edit: makes a change, and refuses it if the level gains an error. @param {Doc} doc @param {() => void} change */
export function withoutNewErrors(doc, change) {
  const before = errorsNow(doc);
  change();
  const after = errorsNow(doc);
  if (after.length > before.length) {
    throw new Error(`This would break ${after.find((text) => !before.includes(text))}`);
  }
}
