// Lineups and `set` refer to agents by name, and names are numbered in order. So removing, naming
// or retyping one agent renames others, and their own brains and stats have to follow them.
import { entries, get, place, same } from "#studio/files/json.js";

/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Path } from "#studio/files/json.js" */

const MOST_AGENTS = 100_000;

/**
 * In lower case, each with the place of its entry, as give_name() in sim/load/scenario/resolve.c will name
 * them. The engine can't be asked: an edit is one step, and a level with errors lacks agents.
 * @param {Doc} doc @param {string} squad
 */
function roll(doc, squad) {
  /** @type {Map<string, number>} */
  const numbers = new Map();
  return entries(doc.get([squad, "agents"])).flatMap(([index, entry]) => {
    const [own, count = 1] = [get(entry, ["name"]), get(entry, ["count"])];
    const stem = String(own ?? get(entry, ["type"])).toLowerCase();
    const at = place([squad, "agents", index]);
    if (own !== undefined && count === 1) return [{ at, name: stem }];
    return Array.from({ length: Math.min(count, MOST_AGENTS) }, () => {
      numbers.set(stem, (numbers.get(stem) ?? 0) + 1);
      return { at, name: `${stem}${numbers.get(stem)}` };
    });
  });
}

/** @param {Json} lineup or a `set` @returns {string[]} the agents, types and tags that it names */
function named(lineup) {
  if (typeof lineup === "string") return lineup.match(/[^\s,]+(?=\s*=)/g) ?? [];
  const switches = entries(get(lineup, ["switches"])).flatMap(([, one]) => get(one, ["who"]) ?? []);
  const keys = [...entries(lineup), ...entries(get(lineup, ["set"]))].map(([key]) => key);
  return [...keys, ...switches].map((key) => String(key).split(".")[0]);
}

/** @param {Doc} doc @param {string} squad @param {Map<string, string | undefined>} renames */
function rename(doc, squad, renames) {
  const renamed = (/** @type {unknown} */ name) => renames.has(String(name).toLowerCase());
  const own = get(doc.root, [squad, "ai"]);
  const fixed = [
    ...doc.layers.flatMap((layer) => [get(layer, [squad, "ai"]), get(layer, [squad, "set"])]),
    own instanceof Map ? new Map([...own].filter(([key]) => same(key, "switches"))) : own,
  ];
  const stuck = fixed.flatMap(named).find(renamed);
  if (stuck) {
    throw new Error(
      `This would rename or remove ${squad}.${stuck}, which a switch, a lineup's text or an extended level refers to. Change that first.`,
    );
  }
  for (const table of [["ai"], ["ai", "set"], ["set"]].map((keys) => [squad, ...keys])) {
    const old = get(doc.root, table);
    if (!(old instanceof Map) || !named(old).some(renamed)) continue;
    const kept = [...old].flatMap(([key, value]) => {
      const [who, ...stat] = key.split(".");
      const name = renamed(who) ? renames.get(who.toLowerCase()) : who;
      return name ? [/** @type {const} */ ([[name, ...stat].join("."), value])] : [];
    });
    doc.set(table, new Map(kept));
  }
}

/**
 * Sets a key of these agents' entries. With no key and no value, it removes them.
 * @param {Doc} doc @param {{squad: string, path: Path}[]} agents each with an entry of its own
 * @param {Path} key @param {Json | undefined} value
 */
export function setForAgents(doc, agents, key, value) {
  const removed = new Set(key.length ? [] : agents.map(({ path }) => place(path)));
  const squads = [...new Set(agents.map(({ squad }) => squad))];
  const rolls = squads.map((squad) => roll(doc, squad));
  for (const { path } of agents.toReversed()) doc.set([...path, ...key], value);
  squads.forEach((squad, side) => {
    const after = roll(doc, squad);
    /** @type {Map<string, string | undefined>} */
    const renames = new Map();
    let next = 0;
    for (const { at, name } of rolls[side]) {
      const now = removed.has(at) ? undefined : after[next++]?.name;
      if (now !== name) renames.set(name, now);
    }
    rename(doc, squad, renames);
  });
}
