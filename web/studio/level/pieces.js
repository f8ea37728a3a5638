// Pieces: the agents, bases, props and doors that stand in a level, and the edits to them.
import { propKind } from "#shared/figures.js";
import { entries, fromPlain, get, place, same, set } from "#studio/files/json.js";
import { scenarioField } from "#studio/forms/tables.js";
import { agentNames } from "#studio/level/engine.js";
import { overrideOf, overridePath, setOverride } from "#studio/level/lineups.js";
import { changeRosters, setForAgents } from "#studio/level/roster.js";

/** @import { Point } from "#shared/camera.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Path } from "#studio/files/json.js" */
/** @import { Override, ResolvedAgent, Scene } from "#studio/level/engine.js" */
/**
 * @typedef {object} Piece
 * @property {string} id
 * @property {"agent" | "base" | "prop" | "door"} kind
 * @property {Path} path of its entry
 * @property {Path} spot of its position
 * @property {number} x its centre
 * @property {number} y
 * @property {number} radius
 * @property {string} squad
 * @property {string} type an agent's type, or a prop's kind
 * @property {string} name
 * @property {number} facing
 * @property {boolean} [loose] an agent that stands wherever it spawns, or an objective's default place
 * @property {number} [nth] among the agents of its entry
 * @property {Record<string, number>} [stats]
 * @property {Override[]} [overrides]
 * @property {number[]} [size] of a door
 */

export const SQUADS = ["red", "blue", "neutral"].filter((name) => scenarioField(name).fields);
export const USUAL_SPAWN = scenarioField("red", "spawn").choices?.[0].name;
/** @type {Record<string, string | undefined>} */
export const RIVALS = { red: "blue", blue: "red" };

/** @param {Json} value @returns {Point} */
export const pointOf = (value) => ({
  x: Number(get(value, [0])) || 0,
  y: Number(get(value, [1])) || 0,
});
export const degrees = (/** @type {number} */ x, /** @type {number} */ y) =>
  (Math.atan2(y, x) * 180) / Math.PI;
const countOf = (/** @type {Json} */ entry) => Number(get(entry, ["count"]) ?? 1);
const PLAIN = { squad: "", type: "", name: "", facing: 0 };

/** @param {Doc} doc @param {Path} path @returns {Json[]} */
const listAt = (doc, path) => (Array.isArray(doc.get(path)) ? doc.get(path) : []);

/** The entries that play for a squad: its own, unless its lineup brings others. @param {Doc} doc @param {Scene} scene @param {string} squad */
function membersOf(doc, { agents = [], lineups }, squad) {
  const resolved = agents.filter(({ name }) => name.startsWith(`${squad}.`));
  if (lineups?.[squad]?.hasRoster) {
    const path = [squad, "ai", "agents"];
    return resolved.map((agent) => {
      return {
        path,
        nth: undefined,
        name: agent.name.slice(squad.length + 1),
        type: agent.type,
        agent,
      };
    });
  }
  const byName = new Map(resolved.map((agent) => [agent.name, agent]));
  return agentNames(doc, squad).flatMap((names, index) => {
    const path = [squad, "agents", index];
    const type = String(doc.get([...path, "type"]) ?? "?").toLowerCase();
    return names.map((name, nth) => ({
      path,
      nth,
      name,
      type,
      agent: byName.get(`${squad}.${name}`),
    }));
  });
}

/** @param {Doc} doc @param {Scene} scene @param {string} squad @returns {Piece[]} */
function agentsOf(doc, scene, squad) {
  const [base, far] = [squad, RIVALS[squad] ?? squad].map((side) =>
    pointOf(doc.get([side, "base"])),
  );
  const forward = [far.x - base.x, far.y - base.y];
  return membersOf(doc, scene, squad).map(({ path, nth, name, type, agent }, number) => {
    /** @type {Partial<ResolvedAgent>} */
    const { at: spawned, heading = forward, stats, overrides } = agent ?? {};
    // The file is newer than what the engine said of it.
    const given = (/** @type {string} */ key) => {
      const override = overrideOf({ overrides }, key);
      if (!override) return doc.get([...path, key]);
      return doc.get(overridePath(doc, squad, override, key)) ?? override.traits[key];
    };
    // A level with errors has no spawns to show, so a spiral stands in for them.
    const [turn, away] = [number * 2.4, 0.8 * Math.sqrt(number + 2)];
    const near = [base.x + away * Math.cos(turn), base.y + away * Math.sin(turn)];
    const facing = given("facing");
    return {
      ...pointOf(given("at") ?? spawned ?? near),
      ...{ id: `${squad} ${number}`, path, spot: [...path, "at"], squad, type, name, nth },
      ...{ stats, overrides, radius: stats?.radius ?? 0.4, loose: !given("at") },
      kind: /** @type {const} */ ("agent"),
      facing: typeof facing === "number" ? facing : degrees(heading[0], heading[1]),
    };
  });
}

/** @param {Json} prop @param {string} tag */
const hasTag = (prop, tag) =>
  [get(prop, ["tags"]), get(prop, ["name"])].flat().some((own) => same(own, tag));

/** The places that the objective supplies, as the level lists none. @param {Doc} doc @param {Scene} scene */
function defaultPlaces(doc, { places = [] }) {
  const own = ["props", "default_props", "doors"].flatMap((key) => listAt(doc, [key]));
  return places.filter(({ tags }) => !own.some((prop) => hasTag(prop, tags[0])));
}

/** The level's props, then the default places. @param {Doc} doc @param {Scene} scene */
export const allProps = (doc, scene) => [
  ...listAt(doc, ["props"]),
  ...defaultPlaces(doc, scene).map(fromPlain),
];

/** A level's first own place ends all the defaults, so those that it doesn't replace are written out. @param {Doc} doc @param {Scene} scene @param {() => void} change */
export function keepingDefaultPlaces(doc, scene, change) {
  const before = defaultPlaces(doc, scene);
  change();
  if (defaultPlaces(doc, scene).length) return;
  for (const usual of before) {
    const replaces = (/** @type {Json} */ prop) =>
      hasTag(prop, usual.tags[0]) && (!usual.squad || same(get(prop, ["squad"]), usual.squad));
    if (!listAt(doc, ["props"]).some(replaces)) append(doc, ["props"], fromPlain(usual));
  }
}

/** @param {Doc} doc @param {Scene} scene @returns {Piece[]} */
function propsOf(doc, scene) {
  const lists = { default_props: listAt(doc, ["default_props"]), props: allProps(doc, scene) };
  const props = Object.entries(lists).flatMap(([key, list]) =>
    list.map((prop, index) => ({ prop, path: [key, index] })),
  );
  return props.flatMap(({ prop, path }) => {
    const several = Array.isArray(get(prop, ["at", 0]));
    const spots = several
      ? entries(get(prop, ["at"])).map(([i]) => [...path, "at", i])
      : [[...path, "at"]];
    const tags = [get(prop, ["tags"]) ?? [], get(prop, ["name"]) ?? []].flat().map(String);
    const type = propKind(tags);
    return spots.map((spot) => ({
      ...{
        ...PLAIN,
        ...pointOf(get(prop, spot.slice(path.length))),
        id: place(spot),
        path,
        spot,
        type,
      },
      loose: doc.get(path) === undefined,
      kind: /** @type {const} */ ("prop"),
      name: String(get(prop, ["name"]) ?? tags[0] ?? type),
      squad: String(get(prop, ["squad"]) ?? ""),
      radius: Math.abs(Number(get(prop, ["radius"]))) || 0.5,
    }));
  });
}

/** @param {Doc} doc @returns {Piece[]} */
function doorsOf(doc) {
  return listAt(doc, ["doors"]).map((door, index) => {
    const [corner, size] = [pointOf(get(door, ["at"])), pointOf(get(door, ["size"]) ?? [1, 1])];
    const path = ["doors", index];
    return {
      ...{ ...PLAIN, id: place(path), path, spot: [...path, "at"], size: [size.x, size.y] },
      ...{
        x: corner.x + size.x / 2,
        y: corner.y + size.y / 2,
        radius: Math.abs(Math.max(size.x, size.y)) / 2,
      },
      kind: "door",
      name: String(get(door, ["name"]) ?? "door"),
    };
  });
}

/** Neutrals without agents are as good as none. @param {Doc} doc */
export const squadsOf = (doc) =>
  SQUADS.filter((squad) => doc.get([squad]) !== undefined).filter(
    (squad) => squad !== "neutral" || doc.get([squad, "agents"])?.length !== 0,
  );

/** In the order of drawing. @param {Doc} doc @param {Scene} scene @returns {Piece[]} */
export function piecesOf(doc, scene) {
  const squads = squadsOf(doc);
  /** @type {Piece[]} */
  const bases = squads.map((squad) => ({
    ...{ ...PLAIN, ...pointOf(doc.get([squad, "base"])), squad, radius: 1, name: `${squad} base` },
    ...{ id: squad, path: [squad], spot: [squad, "base"] },
    kind: "base",
  }));
  return [
    ...doorsOf(doc),
    ...bases,
    ...propsOf(doc, scene),
    ...squads.flatMap((squad) => agentsOf(doc, scene, squad)),
  ];
}

/** Gives each of these pieces an entry of its own, in the same order, and returns them. @param {Doc} doc @param {Scene} scene @param {Piece[]} chosen */
export function singleOut(doc, scene, chosen) {
  const ids = new Set(chosen.map((piece) => piece.id));
  const brought = chosen.find(({ path }) => path[1] === "ai");
  if (brought) {
    throw new Error(`The ${brought.squad} lineup brings its own agents, so edit them in it.`);
  }
  const all = piecesOf(doc, scene);
  if (all.some(({ id, kind, loose }) => ids.has(id) && kind === "prop" && loose)) {
    doc.set(["props"], allProps(doc, scene));
  }
  const groups = all.filter((piece) => piece.nth === 0 && countOf(doc.get(piece.path)) > 1);
  for (const { path } of groups.reverse()) {
    const members = all.filter((piece) => piece.path === path);
    if (!members.some((piece) => ids.has(piece.id))) continue;
    const entry = set(doc.get(path), ["count"], undefined);
    const named = get(entry, ["name"]) !== undefined;
    /** @type {Json[]} */
    const parts = [];
    let run = 0;
    for (const { id, name } of members) {
      run = named || ids.has(id) ? 0 : run + 1;
      if (run > 1) parts[parts.length - 1] = set(entry, ["count"], run);
      else parts.push(named ? set(entry, ["name"], name) : new Map(entry));
    }
    const list = path.slice(0, -1);
    doc.set(list, doc.get(list).toSpliced(path.at(-1), 1, ...parts));
  }
  return piecesOf(doc, scene).filter((piece) => ids.has(piece.id));
}

/** Where to write a piece's position, if its centre is to be here. @param {{size?: number[]}} piece @param {Point} centre */
export function position({ size }, { x, y }) {
  const tidy = (/** @type {number} */ value) => Number(value.toFixed(2));
  return size ? [Math.round(x - size[0] / 2), Math.round(y - size[1] / 2)] : [tidy(x), tidy(y)];
}

/**
 * Sets a stat, place or direction of these agents where it takes effect: in a `set` that decides
 * it, or else in their entries.
 * @param {Doc} doc @param {Scene} scene @param {Piece[]} agents @param {string} key
 * @param {Json | undefined | ((agent: Piece) => Json)} value
 */
export function setTrait(doc, scene, agents, key, value) {
  const valueOf = (/** @type {Piece} */ agent) =>
    typeof value === "function" ? value(agent) : value;
  const ids = new Set(agents.map(({ id }) => id));
  const deciding = (/** @type {Piece} */ agent) => {
    const override = overrideOf(agent, key);
    return override && `${agent.squad} ${override.inLineup} ${override.who}`;
  };
  const others = piecesOf(doc, scene).filter(({ id }) => !ids.has(id));
  const shared = new Set(others.map(deciding));
  for (const agent of agents) {
    const override = overrideOf(agent, key);
    if (!override) continue;
    const apart = shared.has(deciding(agent)) || (typeof value === "function" && agents.length > 1);
    if (apart && value === undefined) {
      throw new Error(`${key} is set for ${override.who}, and not for these agents alone.`);
    }
    const who = apart ? agent.name : override.who;
    setOverride(doc, agent.squad, { ...override, who }, key, valueOf(agent));
  }
  const plain = new Map(agents.filter((agent) => !deciding(agent)).map((one) => [one.id, one]));
  for (const piece of singleOut(doc, scene, [...plain.values()])) {
    doc.set([...piece.path, key], valueOf(plain.get(piece.id) ?? piece));
  }
}

/** @param {Doc} doc @param {Scene} scene @param {Piece[]} pieces @param {(piece: Piece) => Point} centre */
export function movePieces(doc, scene, pieces, centre) {
  const spot = (/** @type {Piece} */ piece) => position(piece, centre(piece));
  const [agents, others] = agentsAndOthers(pieces);
  setTrait(doc, scene, agents, "at", spot);
  singleOut(doc, scene, others);
  for (const piece of others) doc.set(piece.spot, spot(piece));
}

/** @param {Piece[]} pieces */
const agentsAndOthers = (pieces) =>
  [true, false].map((wanted) => pieces.filter(({ kind }) => (kind === "agent") === wanted));

/** Red and blue need their bases, and the objective its default places. @param {Piece} piece */
export const isRemovable = ({ kind, squad, loose }) =>
  kind === "base" ? squad === "neutral" : !(kind === "prop" && loose);

/** The neutrals go with their base. @param {Doc} doc @param {Scene} scene @param {Piece[]} chosen */
export function removePieces(doc, scene, chosen) {
  const [agents, others] = agentsAndOthers(singleOut(doc, scene, chosen.filter(isRemovable)));
  const disbands = others.some(({ kind }) => kind === "base");
  const leaving = agents.filter(({ squad }) => !disbands || squad !== "neutral");
  setForAgents(doc, leaving, [], undefined);
  for (const piece of others.reverse()) {
    const oneOfMany =
      piece.spot.length > 3 && piece.kind === "prop" && doc.get(piece.spot.slice(0, -1)).length > 1;
    doc.set(oneOfMany ? piece.spot : piece.path, undefined);
  }
  // A variant can't take a squad away, but it can leave it without agents.
  if (disbands && doc.inherited(["neutral"]) !== undefined) {
    changeRosters(doc, ["neutral"], () => doc.set(["neutral", "agents"], []));
  }
}

/** @param {Doc} doc @param {Path} list @param {Json} entry */
export function append(doc, list, entry) {
  doc.set([...list, entries(doc.get(list)).length], entry);
}
