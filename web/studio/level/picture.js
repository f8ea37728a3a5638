// Draws a level, its selection and its faults, and finds the piece that is drawn at a point.
import { distance } from "#shared/camera.js";
import { circle, drawAgent, drawBase, drawLabel, drawProp } from "#shared/figures.js";
import { COLOURS, faded, squadColour } from "#shared/palette.js";
import { drawDoor, drawMap, paint } from "#shared/terrain.js";

/** @import { Box, Point } from "#shared/camera.js" */
/** @import { LevelEditor } from "#studio/level/editor.js" */
/** @import { Piece } from "#studio/level/pieces.js" */

const KNOB_PIXELS = 26; // from a body's edge
const MOST_LABELS = 12;
export const GRIP_PIXELS = 9;

/** Whether a point is on the pole or the cloth that drawProp() draws. @param {Piece} flag @param {Point} at @param {number} slack */
function isOnFlag(flag, at, slack) {
  const [x, y] = [at.x - flag.x, at.y - flag.y];
  const onPole = Math.abs(x) < 0.07 + slack && y > -1 - slack && y < 0.63 + slack;
  return onPole || (x > 0 && x + 2.3 * Math.abs(y + 0.58) < 1 + slack);
}

/** The piece that a click means: a figure before a ring, and a small one before a large one. @param {Piece[]} pieces @param {Point} at @param {number} scale */
export function pieceAt(pieces, at, scale) {
  const grip = GRIP_PIXELS / scale;
  const sizeHit = (/** @type {Piece} */ piece) => {
    const away = distance(piece, at);
    const figure =
      piece.type === "flag" ? isOnFlag(piece, at, grip / 3) : piece.type === "mine" && away < 0.7;
    if (piece.kind === "prop" && figure) return Math.min(piece.radius, 0.7);
    return away < Math.max(piece.radius * 1.2, grip) ? piece.radius : undefined;
  };
  const hits = pieces.flatMap((piece) => {
    const size = sizeHit(piece);
    return size === undefined ? [] : [{ piece, size }];
  });
  return hits.reverse().sort((a, b) => a.size - b.size)[0]?.piece;
}

/** @param {CanvasRenderingContext2D} pen @param {LevelEditor} level */
function drawMapFaults(pen, { map, camera }) {
  for (const y of map.faultyRows) {
    const band = new Path2D();
    band.rect(0, y, map.width, 1);
    paint(pen, band, faded(COLOURS.bad, 0.2), COLOURS.bad);
    const gaps = new Path2D();
    for (let x = 0; x < map.width; x++) {
      if (map.cells[y * map.width + x] === "?") gaps.rect(x, y, 1, 1);
    }
    paint(pen, gaps, faded(COLOURS.bad, 0.6));
  }
  if (map.unknown) {
    const top = { x: map.width / 2, y: 14 / camera.scale };
    drawLabel(pen, "The map has an error, so this is a stand-in", top, camera.scale, COLOURS.bad);
  }
}

/** Where an agent is gripped to turn it. @param {Piece} agent @param {number} scale */
export function knobOf({ x, y, radius, facing }, scale) {
  const [reach, angle] = [radius + KNOB_PIXELS / scale, (facing * Math.PI) / 180];
  return { x: x + reach * Math.cos(angle), y: y + reach * Math.sin(angle) };
}

/** @param {CanvasRenderingContext2D} pen @param {Piece} agent */
function drawReach(pen, agent) {
  const { view_distance: far = 0, view_angle: opening = 0, range = 0 } = agent.stats ?? {};
  const edge = (/** @type {number} */ side) =>
    ((agent.facing + (side * opening) / 2) * Math.PI) / 180;
  const cone = new Path2D();
  cone.moveTo(agent.x, agent.y);
  cone.arc(agent.x, agent.y, far, edge(-1), edge(1));
  paint(pen, cone, faded(squadColour(agent.squad), 0.09));
  paint(pen, circle(agent, range), null, faded(squadColour(agent.squad), 0.4));
}

/** @param {CanvasRenderingContext2D} pen @param {LevelEditor} level @param {Piece} piece */
function drawPiece(pen, { doc, camera }, piece) {
  const { x, y, size } = piece;
  pen.globalAlpha = piece.loose ? 0.7 : 1;
  if (piece.kind === "agent") drawAgent(pen, piece, camera.scale);
  if (piece.kind === "base") drawBase(pen, piece);
  if (piece.kind === "prop") drawProp(pen, { ...piece, kind: piece.type });
  if (size) {
    const box = { x: x - size[0] / 2, y: y - size[1] / 2, width: size[0], height: size[1] };
    drawDoor(pen, box, doc.get([...piece.path, "open"]) === true);
  }
  pen.globalAlpha = 1;
}

/** @param {LevelEditor} level @param {Box} [outline] of the brush, or of a selection being drawn */
export function drawLevel(level, outline) {
  const { camera, doc, pieces, chosen } = level;
  const { scale } = camera;
  const pen = camera.begin(level.canvas);
  drawMap(pen, camera, level.map);
  pen.lineWidth = 1.5 / scale;
  drawMapFaults(pen, level);
  if (chosen.length === 1 && chosen[0].kind === "agent") drawReach(pen, chosen[0]);
  for (const piece of pieces) drawPiece(pen, level, piece);
  const ring = (/** @type {Piece} */ piece) =>
    circle(piece, piece.radius * (piece.kind === "agent" ? 1.2 : 1) + 5 / scale);
  for (const piece of doc.problems.length ? pieces : []) {
    const named = doc.problems.some(({ text }) =>
      text.split(/[\s,;:]/).includes(`${piece.squad}.${piece.name}`),
    );
    const faulty =
      named || doc.problemsAt(piece.kind === "base" ? piece.spot : piece.path).length > 0;
    if (faulty) paint(pen, ring(piece), faded(COLOURS.bad, 0.35), COLOURS.bad);
  }
  for (const piece of chosen) {
    paint(pen, ring(piece), null, COLOURS.accent);
    if (chosen.length > MOST_LABELS) continue;
    if (piece.kind === "agent") paint(pen, circle(knobOf(piece, scale), 5 / scale), COLOURS.accent);
    drawLabel(pen, piece.name, { x: piece.x, y: piece.y - piece.radius - 18 / scale }, scale);
  }
  if (outline) {
    const box = new Path2D();
    box.rect(outline.x, outline.y, outline.width, outline.height);
    paint(pen, box, faded(COLOURS.accent, 0.1), COLOURS.accent);
  }
}
