// Draws agents, bases and props. Pens are in metres; `scale` is pixels a metre.
import { element } from "#shared/dom.js";
import { COLOURS, faded, squadColour } from "#shared/palette.js";
import { paint } from "#shared/terrain.js";

/** @import { Point } from "#shared/camera.js" */
/**
 * @typedef {object} Figure
 * @property {number} x
 * @property {number} y
 * @property {number} facing degrees
 * @property {number} radius
 * @property {string} squad
 * @property {string} type
 * @property {number} [health] a share, for a bar above it
 */
/** @typedef {Point & {radius: number, kind: string, squad?: string | null, empty?: boolean}} Prop */

// Shapes of radius 1. Bodies face +x; emblems stay upright.
const DISC = new Path2D("M1 0A1 1 0 0 1 -1 0A1 1 0 0 1 1 0Z");
const NOSE = new Path2D("M1.6 0L.75 -.55V.55Z");
const BARREL = "M.6 -.17H1.65V.17H.6Z";
const SQUARE = "M-.6 -.9H.6Q.9 -.9 .9 -.6V.6Q.9 .9 .6 .9H-.6Q-.9 .9 -.9 .6V-.6Q-.9 -.9 -.6 -.9Z";
const CROSS = "M-.2 -.62H.2V-.2H.62V.2H.2V.62H-.2V.2H-.62V-.2H-.2Z";
/** @type {Map<string, {body?: Path2D, front?: Path2D, emblem?: Path2D}>} */
const LOOKS = new Map([
  ["soldier", { front: new Path2D(BARREL) }],
  [
    "tank",
    {
      body: new Path2D(SQUARE),
      front: new Path2D(BARREL),
      emblem: new Path2D("M.42 0A.42 .42 0 0 1 -.42 0A.42 .42 0 0 1 .42 0Z"),
    },
  ],
  ["scout", { body: new Path2D("M1.5 0L-1 -1.1L-.45 0L-1 1.1Z") }],
  ["healer", { front: NOSE, emblem: new Path2D(CROSS) }],
  ["supplier", { front: NOSE, emblem: new Path2D("M-.5 -.48H.5V-.1H-.5ZM-.5 .1H.5V.48H-.5Z") }],
]);
const FLAG = new Path2D("M-.1 .7V-1.1H.06L1.1 -.65L.06 -.2V.7Z");
const ORE = new Path2D("M-.8 -.2L-.4 -.7H.4L.8 -.2L0 .8Z");
const STAR = new Path2D("M0 -.9L.28 -.28L.9 0L.28 .28L0 .9L-.28 .28L-.9 0L-.28 -.28Z");
const HOUSE = new Path2D("M0 -.6L.6 -.05H.42V.5H-.42V-.05H-.6Z");
const PROP_SHAPES = new Map([
  ["flag", FLAG],
  ["mine", ORE],
  ["zone", null],
  ["goal", null],
]);
const SMALLEST_PROP_PIXELS = 9;
const SMALLEST_PIXELS = 2.6; // of a body's radius, however far away

/** The radius that a body is drawn with. @param {number} radius @param {number} scale */
export function drawnRadius(radius, scale) {
  return Math.max(radius * 1.15, SMALLEST_PIXELS / scale);
}

/** @param {CanvasRenderingContext2D} pen @param {Figure} agent @param {number} scale */
export function drawAgent(pen, agent, scale) {
  const radius = drawnRadius(agent.radius, scale);
  const look = LOOKS.get(agent.type);
  const { body = DISC, front, emblem } = look ?? { front: NOSE };
  const angle = (agent.facing * Math.PI) / 180;
  const detailed = radius * scale >= 4.5;
  pen.save();
  pen.transform(radius, 0, 0, radius, agent.x, agent.y);
  pen.rotate(angle);
  pen.lineWidth = Math.max(0.14, 0.7 / (radius * scale));
  if (front && detailed) paint(pen, front, COLOURS.text);
  paint(pen, body, squadColour(agent.squad), COLOURS.night);
  pen.rotate(-angle);
  if (detailed && emblem) paint(pen, emblem, "#fff");
  if (detailed && !look) drawInitial(pen, agent.type);
  if (agent.health !== undefined && (detailed || agent.health < 1)) drawHealth(pen, agent.health);
  pen.restore();
}

/** @param {CanvasRenderingContext2D} pen @param {Point & {squad: string, radius?: number}} base */
export function drawBase(pen, base) {
  const colour = squadColour(base.squad);
  pen.save();
  pen.translate(base.x, base.y);
  pen.lineWidth = 0.05;
  paint(pen, circle({ x: 0, y: 0 }, base.radius ?? 1), faded(colour, 0.08), faded(colour, 0.4));
  paint(pen, HOUSE, faded(colour, 0.35));
  pen.restore();
}

/** The tag that decides its shape. @param {string[]} tags */
export function propKind(tags) {
  return tags.find((tag) => PROP_SHAPES.has(tag)) ?? "prop";
}

/**
 * With `scale`, flags and mines stay legible however far away.
 * @param {CanvasRenderingContext2D} pen
 * @param {Prop} prop
 */
export function drawProp(pen, prop, scale = Infinity) {
  const unowned = prop.empty ? squadColour("neutral") : COLOURS.accent;
  const colour = prop.squad ? squadColour(prop.squad) : unowned;
  const shape = PROP_SHAPES.has(prop.kind) ? PROP_SHAPES.get(prop.kind) : STAR;
  pen.save();
  pen.translate(prop.x, prop.y);
  pen.lineWidth = Math.max(0.07, 1 / scale);
  pen.setLineDash([0.3, 0.25]);
  paint(pen, circle({ x: 0, y: 0 }, prop.radius), faded(colour, 0.11), faded(colour, 0.65));
  pen.setLineDash([]);
  const size =
    shape === STAR
      ? Math.min(Math.max(prop.radius, 0.35), 0.9)
      : Math.max(0.9, SMALLEST_PROP_PIXELS / scale);
  pen.scale(size, size);
  pen.lineWidth = prop.empty ? 0.14 : 0.07;
  if (shape) paint(pen, shape, prop.empty ? null : colour, prop.empty ? colour : COLOURS.night);
  pen.restore();
}

/**
 * Centred text of a fixed size on the screen.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {Point} at
 * @param {number} scale
 */
export function drawLabel(pen, text, at, scale, colour = COLOURS.text) {
  pen.save();
  pen.transform(1 / scale, 0, 0, 1 / scale, at.x, at.y);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineWidth: 3 });
  Object.assign(pen, { font: "600 12px system-ui", strokeStyle: COLOURS.night, fillStyle: colour });
  pen.strokeText(text, 0, 0);
  pen.fillText(text, 0, 0);
  pen.restore();
}

/** A small picture for lists and buttons. @param {string} squad @param {string} type */
export function agentIcon(squad, type) {
  const icon = element("canvas", { class: "icon", width: 48, height: 48 });
  const pen = /** @type {CanvasRenderingContext2D} */ (icon.getContext("2d"));
  pen.scale(12, 12);
  drawAgent(pen, { x: 1.9, y: 2, facing: 0, radius: 1, squad, type }, 12);
  return icon;
}

/** @param {Point} centre @param {number} radius */
export function circle(centre, radius) {
  const path = new Path2D();
  path.arc(centre.x, centre.y, radius, 0, 2 * Math.PI);
  return path;
}

/** @param {CanvasRenderingContext2D} pen @param {string} type */
function drawInitial(pen, type) {
  pen.save();
  pen.scale(0.1, 0.1); // browsers round tiny fonts up
  Object.assign(pen, { font: "700 13px system-ui", textAlign: "center", fillStyle: COLOURS.night });
  pen.fillText([...type][0].toUpperCase(), 0, 4.7);
  pen.restore();
}

/** @param {CanvasRenderingContext2D} pen @param {number} share */
function drawHealth(pen, share) {
  pen.fillStyle = COLOURS.night;
  pen.fillRect(-1.3, -2.15, 2.6, 0.5);
  pen.fillStyle = share > 0.6 ? COLOURS.good : share > 0.3 ? COLOURS.accent : COLOURS.bad;
  pen.fillRect(-1.22, -2.07, 2.44 * Math.min(share, 1), 0.34);
}
