// What stands in a level, as pieces that can be picked up, and the edits to them and to the map.
import { propKind } from "#shared/figures.js";
import { entries, fromPlain, get, items, place, record, same, set } from "#studio/files/json.js";
import { scenarioField } from "#studio/forms/tables.js";
import { setForAgents } from "#studio/level/names.js";

/** @import { Point } from "#shared/camera.js" */
/** @import { GameMap } from "#shared/terrain.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Path } from "#studio/files/json.js" */
/**
 * What the engine makes of a level.
 * @typedef {object} Scene
 * @property {GameMap} [map]
 * @property {{name: string, traits: Record<string, any>}[]} [types]
 * @property {{name: string, at?: number[], heading?: number[], stats?: Record<string, number>}[]} [agents]
 * @property {{tags: string[]}[]} [places] the objective's, as props
 * @property {import("#studio/forms/completion.js").Word[]} [words]
 */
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
 * @property {boolean} [loose] an agent that stands wherever it spawns, or a supplied place
 * @property {number} [nth] among the agents of its entry
 * @property {Record<string, number>} [stats]
 * @property {number[]} [size] of a door
 */

export const SQUADS = ["red", "blue", "neutral"].filter((name) => scenarioField(name).fields);
const MOST_DRAWN = 5000; // of one entry's agents

/** @param {Json} value @returns {Point} */
export const pointOf = (value) => ({
  x: Number(get(value, [0])) || 0,
  y: Number(get(value, [1])) || 0,
});
export const degrees = (/** @type {number} */ x, /** @type {number} */ y) =>
  (Math.atan2(y, x) * 180) / Math.PI;
const countOf = (/** @type {Json} */ entry) => Number(get(entry, ["count"]) ?? 1);
const PLAIN = { squad: "", type: "", name: "", facing: 0 };

/** @param {Doc} doc @param {Scene} scene @param {string} squad */
function agentsOf(doc, scene, squad) {
  const base = pointOf(doc.get([squad, "base"]));
  const known = (scene.agents ?? []).filter((agent) => agent.name.startsWith(`${squad}.`));
  /** @type {Piece[]} */
  const pieces = [];
  for (const [index, entry] of entries(doc.get([squad, "agents"]))) {
    const path = [squad, "agents", index];
    const type = String(get(entry, ["type"]) ?? "?").toLowerCase();
    const at = get(entry, ["at"]);
    for (let nth = 0; nth < Math.min(countOf(entry), MOST_DRAWN); nth++) {
      const number = pieces.length;
      const {
        name = `${squad}.${type}`,
        at: spawned,
        heading = [1, 0],
        stats,
      } = known[number] ?? {};
      // A level with errors has no spawns to show, so a spiral stands in for them.
      const [turn, away] = [number * 2.4, 0.8 * Math.sqrt(number + 2)];
      const near = [base.x + away * Math.cos(turn), base.y + away * Math.sin(turn)];
      pieces.push({
        ...pointOf(at ?? spawned ?? near),
        ...{ id: `${squad} ${number}`, path, spot: [...path, "at"], squad, type, nth, stats },
        kind: "agent",
        name: name.slice(squad.length + 1),
        radius: stats?.radius ?? 0.4,
        facing: get(entry, ["facing"]) ?? degrees(heading[0], heading[1]),
        loose: !at,
      });
    }
  }
  return pieces;
}

/** The level's props, then any places that its objective supplies. @param {Doc} doc @param {Scene} scene */
function allProps(doc, { places = [] }) {
  const own = entries(doc.get(["props"])).map(([, prop]) => prop);
  const tags = own.flatMap((prop) => get(prop, ["tags"]) ?? get(prop, ["name"]) ?? []);
  const supplied = places.filter((prop) => !tags.some((tag) => same(tag, prop.tags[0])));
  return [...own, ...supplied.map(fromPlain)];
}

/** @param {Doc} doc @param {Scene} scene @returns {Piece[]} */
function propsOf(doc, scene) {
  return allProps(doc, scene).flatMap((prop, index) => {
    const path = ["props", index];
    const several = Array.isArray(get(prop, ["at", 0]));
    const spots = several
      ? entries(get(prop, ["at"])).map(([i]) => [...path, "at", i])
      : [[...path, "at"]];
    const tags = get(prop, ["tags"]);
    const type = propKind([tags ?? "prop"].flat().map(String));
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
      name: String(get(prop, ["name"]) ?? get(prop, ["tags", 0]) ?? type),
      squad: String(get(prop, ["squad"]) ?? ""),
      radius: Math.abs(Number(get(prop, ["radius"]))) || 0.5,
    }));
  });
}

/** @param {Doc} doc @returns {Piece[]} */
function doorsOf(doc) {
  return entries(doc.get(["doors"])).map(([index, door]) => {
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

/** In the order of drawing. @param {Doc} doc @param {Scene} scene @returns {Piece[]} */
export function piecesOf(doc, scene) {
  const squads = SQUADS.filter((squad) => doc.get([squad]) !== undefined);
  /** @type {Piece[]} */
  const bases = squads.map((squad) => ({
    ...{ ...PLAIN, ...pointOf(doc.get([squad, "base"])), squad, radius: 1, name: `${squad} base` },
    ...{ id: squad, path: [squad], spot: [squad, "base"] },
    kind: "base",
  }));
  return [
    ...doorsOf(doc),
    ...propsOf(doc, scene),
    ...bases,
    ...squads.flatMap((squad) => agentsOf(doc, scene, squad)),
  ];
}

/** Gives each of these pieces an entry of its own, in the same order, and returns them. @param {Doc} doc @param {Scene} scene @param {Piece[]} chosen */
export function singleOut(doc, scene, chosen) {
  const ids = new Set(chosen.map((piece) => piece.id));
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

/** Where to write a piece's position, if its centre is to be here. @param {Piece} piece @param {Point} centre */
export function position({ size }, { x, y }) {
  const tidy = (/** @type {number} */ value) => Number(value.toFixed(2));
  return size ? [Math.round(x - size[0] / 2), Math.round(y - size[1] / 2)] : [tidy(x), tidy(y)];
}

/** A base goes with its squad, which only neutrals can do without. @param {Doc} doc @param {Scene} scene @param {Piece[]} chosen */
export function removePieces(doc, scene, chosen) {
  const doomed = singleOut(doc, scene, chosen);
  const [agents, others] = [true, false].map((wanted) =>
    doomed.filter((p) => (p.kind === "agent") === wanted),
  );
  setForAgents(doc, agents, [], undefined);
  for (const piece of others.reverse()) {
    const oneOfMany =
      piece.spot.length > 3 && piece.kind === "prop" && doc.get(piece.spot.slice(0, -1)).length > 1;
    if (piece.kind !== "base" || piece.squad === "neutral")
      doc.set(oneOfMany ? piece.spot : piece.path, undefined);
  }
}

/** @param {Doc} doc @param {Path} list @param {Record<string, Json | undefined>} entry */
export function append(doc, list, entry) {
  doc.set([...list, entries(doc.get(list)).length], record(entry));
}

/** The level's own rows at once, or else the map that the engine found. @param {Doc} doc @param {Scene} scene @returns {GameMap} */
export function mapOf(doc, scene) {
  const rows = doc.get(["map"]);
  const plain =
    Array.isArray(rows) &&
    rows.length > 0 &&
    rows.every((text) => /^[.#~+]+$/.test(text) && text.length === rows[0].length);
  if (plain) return { width: rows[0].length, height: rows.length, cells: rows.join("") };
  return scene.map?.width ? scene.map : { width: 1, height: 1, cells: "." };
}

/** From now on the level has rows of its own, so no other level changes with it. @param {Doc} doc @param {number} width @param {number} height @param {(x: number, y: number) => string} cell */
export function writeMap(doc, width, height, cell) {
  const line = (/** @type {number} */ y) =>
    Array.from({ length: width }, (_, x) => cell(x, y)).join("");
  doc.set(
    ["map"],
    Array.from({ length: height }, (_, y) => line(y)),
  );
}

/** Paints a straight stroke. @param {Doc} doc @param {GameMap} map @param {Point} from @param {Point} to @param {string} symbol @param {number} size of the brush */
export function paintStroke(doc, { width, height, cells }, from, to, symbol, size) {
  const rows = Array.from({ length: height }, (_, y) => cells.slice(y * width, (y + 1) * width));
  const steps = Math.ceil(2 * Math.hypot(to.x - from.x, to.y - from.y)) || 1;
  for (let step = 0; step <= steps; step++) {
    const start = (/** @type {"x" | "y"} */ axis) =>
      Math.round(from[axis] + ((to[axis] - from[axis]) * step) / steps - size / 2);
    const [left, right] = [Math.max(start("x"), 0), Math.min(start("x") + size, width)];
    for (
      let y = Math.max(start("y"), 0);
      y < Math.min(start("y") + size, height) && left < right;
      y++
    ) {
      rows[y] = rows[y].slice(0, left) + symbol.repeat(right - left) + rows[y].slice(right);
    }
  }
  if (rows.join("") !== cells) doc.set(["map"], rows);
}

/** The brain that the squad's lineup gives to "default", a type or an agent. @param {Doc} doc @param {string} squad @param {string} who @returns {string | undefined} */
export function brainOf(doc, squad, who) {
  const lineup = doc.get([squad, "ai"]);
  const entry =
    typeof lineup === "string"
      ? who === "default"
        ? lineup
        : undefined
      : doc.get([squad, "ai", who]);
  return entry instanceof Map ? get(entry, ["brain"]) : entry;
}

/** @param {Doc} doc @param {string} squad @param {string} who @param {string | undefined} brain */
export function setBrain(doc, squad, who, brain) {
  const own = get(doc.root, [squad, "ai"]);
  if (typeof own === "string" && who !== "default" && /[=,(:]/.test(own)) {
    throw new Error(`The ${squad} lineup is the text "${own}". Give the squad one brain first.`);
  }
  const lineup = typeof own === "string" ? record({ default: own }) : own;
  const changed = set(lineup, get(lineup, [who]) instanceof Map ? [who, "brain"] : [who], brain);
  // Text would replace an inherited table, where a table merges with it.
  const merges = doc.layers.some((layer) => get(layer, [squad, "ai"]) instanceof Map);
  const lone =
    (typeof own === "string" || !merges) &&
    items(changed).length === entries(changed).length &&
    entries(changed).length === 1 &&
    get(changed, ["default"]);
  doc.set(
    [squad, "ai"],
    typeof lone === "string" ? lone : entries(changed).length ? changed : undefined,
  );
}
