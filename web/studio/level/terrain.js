// The level's map as it is shown, and the edits to its cells.
import { entries, get } from "#studio/files/json.js";

/** @import { Point } from "#shared/camera.js" */
/** @import { GameMap } from "#shared/terrain.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Scene } from "#studio/level/engine.js" */
/**
 * @typedef {object} Extras
 * @property {string[]} rows as they are written, or would be
 * @property {number} usualWidth that of most rows
 * @property {number[]} faultyRows of another length, or with a symbol that is no terrain
 * @property {boolean} [unknown] if the engine couldn't read or generate the map that the level asks for
 */
/** @typedef {GameMap & Extras} LevelMap */

const SMALLEST_STAND_IN = { x: 32, y: 20 };
const LONGEST_SIDE = 4096;

/** @param {string[]} rows @param {Record<string, string | undefined>} symbols @returns {LevelMap} */
function fromRows(rows, symbols) {
  const trimmed = rows.map((text) => text.trimEnd());
  /** @type {Map<number, number>} */
  const counts = new Map();
  for (const { length } of trimmed) counts.set(length, (counts.get(length) ?? 0) + 1);
  const [[usualWidth]] = [...counts].sort((a, b) => b[1] - a[1]);
  const width = Math.max(1, ...counts.keys());
  const lines = trimmed.map((text) => text.replace(/[^.#~+]/g, (other) => symbols[other] ?? "?"));
  return {
    ...{ rows, width, usualWidth, height: rows.length },
    cells: lines.map((text) => text.padEnd(width, "?")).join(""),
    faultyRows: [...lines.keys()].filter(
      (y) => lines[y].length !== usualWidth || lines[y].includes("?"),
    ),
  };
}

/** Bare floor under all these points, for a level without a map. @param {Point[]} points */
function standIn(points) {
  const side = (/** @type {"x" | "y"} */ axis) =>
    Math.min(
      points.reduce((most, at) => Math.max(most, Math.ceil(at[axis]) + 4), SMALLEST_STAND_IN[axis]),
      LONGEST_SIDE,
    );
  return Array(side("y")).fill(".".repeat(side("x")));
}

/** The level's own rows at once, or else the map that the engine made. @param {Doc} doc @param {Scene} scene @param {Point[]} pieces @returns {LevelMap} */
export function mapOf(doc, { map, symbols = {} }, pieces) {
  const value = doc.get(["map"]);
  if (Array.isArray(value) && value.length) {
    return fromRows(
      entries(value).map(([y]) => String(get(value, [y]))),
      symbols,
    );
  }
  if (!map?.width) {
    const wanted = value !== undefined && !Array.isArray(value);
    return { ...fromRows(standIn(pieces), symbols), unknown: wanted };
  }
  const { width, height, cells } = map;
  const rows = Array.from({ length: height }, (_, y) => cells.slice(y * width, (y + 1) * width));
  const unknown = doc.problems.some(({ text }) => /(^|\.json: )map[.:]/.test(text));
  return { ...map, rows, usualWidth: width, faultyRows: [], unknown };
}

/** From now on the level has rows of its own, so no other level changes with it. @param {Doc} doc @param {LevelMap} map @param {string[]} rows */
function writeRows(doc, map, rows) {
  if (map.unknown) {
    throw new Error("The level's map has an error, and this would replace it. Mend that first.");
  }
  const changed = rows.length !== map.height || rows.some((text, y) => text !== map.rows[y]);
  if (changed || !Array.isArray(doc.get(["map"]))) doc.set(["map"], rows);
}

/** The top left corner stays, and what is new is floor. @param {Doc} doc @param {LevelMap} map @param {number} width @param {number} height */
export function resizeMap(doc, map, width, height) {
  const line = (/** @type {number} */ y) =>
    (map.rows[y] ?? "").trimEnd().slice(0, width).padEnd(width, ".");
  writeRows(
    doc,
    map,
    Array.from({ length: height }, (_, y) => line(y)),
  );
}

/** Gives each cell the terrain that another has now. @param {Doc} doc @param {LevelMap} map @param {(centre: Point) => Point} source */
export function copyCells(doc, map, source) {
  if (map.faultyRows.length) throw new Error("Mend the marked rows of the map first.");
  const cell = (/** @type {Point} */ { x, y }) => map.rows[Math.floor(y)][Math.floor(x)];
  const line = (/** @type {number} */ y) =>
    Array.from({ length: map.width }, (_, x) => cell(source({ x: x + 0.5, y: y + 0.5 }))).join("");
  writeRows(doc, map, [...map.rows.keys()].map(line));
}

/** Paints a straight stroke. @param {Doc} doc @param {LevelMap} map @param {Point} from @param {Point} to @param {string} symbol @param {number} size of the brush */
export function paintStroke(doc, map, from, to, symbol, size) {
  const rows = [...map.rows];
  const steps = Math.ceil(2 * Math.hypot(to.x - from.x, to.y - from.y)) || 1;
  for (let step = 0; step <= steps; step++) {
    const start = (/** @type {"x" | "y"} */ axis) =>
      Math.round(from[axis] + ((to[axis] - from[axis]) * step) / steps - size / 2);
    const [left, right] = [Math.max(start("x"), 0), Math.min(start("x") + size, map.usualWidth)];
    const bottom = Math.min(start("y") + size, map.height);
    for (let y = Math.max(start("y"), 0); y < bottom && left < right; y++) {
      const before = rows[y].slice(0, left).trimEnd().padEnd(left, ".");
      rows[y] = before + symbol.repeat(right - left) + rows[y].slice(right);
    }
  }
  if (rows.some((text, y) => text !== map.rows[y])) writeRows(doc, map, rows);
}
