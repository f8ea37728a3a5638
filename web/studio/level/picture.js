// Draws a level and its selection.
import { circle, drawAgent, drawBase, drawLabel, drawProp } from "#shared/figures.js";
import { COLOURS, faded, squadColour } from "#shared/palette.js";
import { drawDoor, drawMap, paint } from "#shared/terrain.js";

/** @import { Box } from "#shared/camera.js" */
/** @import { LevelEditor } from "#studio/level/editor.js" */
/** @import { Piece } from "#studio/level/pieces.js" */

const KNOB_PIXELS = 26; // from a body's edge
const MOST_LABELS = 12;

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
