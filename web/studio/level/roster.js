// Edits to a squad's list of agents. Lineups and `set` refer to agents by type and by name, and names
// are numbered in order, so removing, naming or retyping one agent has to mend those references.
import { entries, get, place, set } from "#studio/files/json.js";
import { agentNames, errorsNow } from "#studio/level/engine.js";

/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Path } from "#studio/files/json.js" */
/** @typedef {Map<string, string[]>} Renames for a name in lower case, those that take its place */

const IDLE = ": affects nothing"; // as the engine says it, after the place

const lower = (/** @type {unknown} */ name) => String(name).toLowerCase();

/** Each agent's name and type, with the place of its entry. @param {Doc} doc @param {string} squad */
export function rosterOf(doc, squad) {
  return agentNames(doc, squad).flatMap((names, index) => {
    const path = [squad, "agents", index];
    const type = lower(doc.get([...path, "type"]));
    return names.map((name) => ({ entry: place(path), name: lower(name), type }));
  });
}

/** @param {Json} lineup or a `set` @returns {string[]} the agents and types that it names */
function namedIn(lineup) {
  if (typeof lineup === "string") {
    return (lineup.match(/[^\s,]+(?=\s*=)/g) ?? []).map((key) => key.split(".")[0]);
  }
  const switches = entries(get(lineup, ["switches"])).flatMap(([, one]) => get(one, ["who"]) ?? []);
  const keys = [...entries(lineup), ...entries(get(lineup, ["set"]))].map(([key]) => key);
  return [...keys, ...switches].map((key) => String(key).split(".")[0]);
}

/** Makes a squad's lineup and `set` follow its agents' new names. @param {Doc} doc @param {string} squad @param {Renames} renames */
export function followRenames(doc, squad, renames) {
  const isRenamed = (/** @type {unknown} */ name) => renames.has(lower(name));
  const own = get(doc.root, [squad, "ai"]);
  const fixed = [
    ...doc.layers.map((layer) => get(layer, [squad, "set"])),
    ...(typeof own === "string" ? [own] : doc.layers.map((layer) => get(layer, [squad, "ai"]))),
  ];
  const stuck = fixed.flatMap(namedIn).find(isRenamed);
  if (stuck) {
    throw new Error(
      `This would rename or remove ${squad}.${stuck}, which a lineup's text or an extended level refers to. Change that first.`,
    );
  }
  for (const table of [["ai"], ["ai", "set"], ["set"]].map((keys) => [squad, ...keys])) {
    const old = get(doc.root, table);
    if (!(old instanceof Map) || !namedIn(old).some(isRenamed)) continue;
    const kept = [...old].flatMap(([key, value]) => {
      const [who, ...stat] = key.split(".");
      const names = renames.get(lower(who)) ?? [who];
      return names.map((name) => /** @type {const} */ ([[name, ...stat].join("."), value]));
    });
    doc.set(table, new Map(kept));
  }
  const switches = entries(get(own, ["switches"])).map(([, one]) => one);
  if (switches.some((one) => isRenamed(get(one, ["who"])))) {
    const follow = (/** @type {Json} */ one) =>
      renames.get(lower(get(one, ["who"])))?.map((name) => set(one, ["who"], name)) ?? [one];
    doc.set([squad, "ai", "switches"], switches.flatMap(follow));
  }
}

/** A place and all inside it, the innermost and last first. @param {Doc} doc @param {Path} path @returns {Path[]} */
const placesIn = (doc, path) => [
  ...entries(get(doc.root, path))
    .reverse()
    .flatMap(([key]) => placesIn(doc, [...path, key])),
  path,
];

/**
 * Removes the entries of a lineup or `set` that an edit has left without effect, which would be
 * errors: that of a type, say, once each of its agents has its own.
 * @param {Doc} doc @param {string[]} squads
 */
export function dropIdleEntries(doc, squads) {
  const tables = squads
    .flatMap((squad) => ["ai", "set"].map((key) => [squad, key]))
    .filter((path) => doc.get(path) instanceof Map);
  if (!tables.length) return;
  const isNew = (/** @type {string} */ error) =>
    !doc.problems.some(({ text }) => error.endsWith(text));
  const idle = new Set(errorsNow(doc).filter((text) => text.includes(IDLE) && isNew(text)));
  for (const path of tables.flatMap((table) => placesIn(doc, table))) {
    const start = `${doc.path}: ${place(path)}${IDLE}`;
    const error = [...idle].find((text) => text.startsWith(start));
    if (error && idle.delete(error)) doc.set(path, undefined);
  }
  for (const error of idle) throw new Error(`This would break ${error}`);
}

/**
 * Makes a change that keeps the agents' order, and mends what refers to them.
 * @param {Doc} doc @param {string[]} squads @param {() => void} change
 * @param {{removed?: Path[], types?: Renames}} effects the entries that it removes, and the types that it renames
 */
export function changeRosters(doc, squads, change, { removed = [], types = new Map() } = {}) {
  const gone = new Set(removed.map(place));
  const rosters = squads.map((squad) => rosterOf(doc, squad));
  change();
  squads.forEach((squad, side) => {
    const after = rosterOf(doc, squad);
    const fielded = new Set(after.flatMap(({ type, name }) => [type, name]));
    /** @type {Renames} */
    const renames = new Map();
    let next = 0;
    for (const { entry, name, type } of rosters[side]) {
      // An entry for a type that has no agents is an error.
      if (!fielded.has(type)) renames.set(type, types.get(type) ?? []);
      const now = gone.has(entry) ? undefined : after[next++]?.name;
      if (now !== name) renames.set(name, now ? [now] : []);
    }
    followRenames(doc, squad, renames);
  });
  dropIdleEntries(doc, squads);
}

/**
 * Sets a key of these agents' entries. With no key and no value, it removes them.
 * @param {Doc} doc @param {{squad: string, path: Path}[]} agents each with an entry of its own
 * @param {Path} key @param {Json | undefined} value
 */
export function setForAgents(doc, agents, key, value) {
  const paths = agents.map(({ path }) => path);
  const change = () => paths.toReversed().forEach((path) => doc.set([...path, ...key], value));
  const squads = [...new Set(agents.map(({ squad }) => squad))];
  changeRosters(doc, squads, change, { removed: key.length ? [] : paths });
}
