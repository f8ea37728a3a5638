// Shots, aid and deaths, each at its brightest on its own tick and fading over the next few.
import { NOBODY } from "#replay/game.js";
import { distance } from "#shared/camera.js";
import { circle, drawLabel, drawnRadius } from "#shared/figures.js";
import { COLOURS, faded, squadColour } from "#shared/palette.js";
import { paint } from "#shared/terrain.js";

/** @import { Pose } from "#replay/game.js" */
/** @import { Layer } from "#replay/layer.js" */
/** @import { Point } from "#shared/camera.js" */
/**
 * @typedef {object} Scene
 * @property {CanvasRenderingContext2D} pen
 * @property {number} scale
 * @property {Pose} from the agent; without one, the target
 * @property {Pose} to the target; without one, the agent
 * @property {number} age from 0 to 1
 */

const LONGEST = 8; // ticks
const NUMBERS_SCALE = 13; // pixels a metre from which amounts are written
const AMOUNTS = new Map([
  ["hit", { sign: "−", colour: COLOURS.bad, aside: -8 }],
  ["heal", { sign: "+", colour: COLOURS.good, aside: 18 }],
]);

/** @type {Map<string, {ticks: number, draw: (scene: Scene) => void}>} */
const EFFECTS = new Map([
  ["hit", { ticks: 4, draw: drawHit }],
  ["miss", { ticks: 3, draw: drawMiss }],
  ["heal", { ticks: LONGEST, draw: (scene) => drawAid(scene, COLOURS.good) }],
  ["supply", { ticks: LONGEST, draw: (scene) => drawAid(scene, COLOURS.supply) }],
  ["death", { ticks: LONGEST, draw: (scene) => drawRing(scene, scene.from, COLOURS.text, 3) }],
  ["switch", { ticks: LONGEST, draw: (scene) => drawRing(scene, scene.from, COLOURS.accent, 2) }],
  ["score", { ticks: LONGEST, draw: (scene) => drawRing(scene, scene.from, COLOURS.accent, 4) }],
  ["use", { ticks: LONGEST, draw: (scene) => drawAid(scene, COLOURS.accent) }],
]);

/** @type {Layer} */
export function drawEffects(pen, { game, tick, time }, poses, scale) {
  for (const event of game.eventsBetween(tick - LONGEST, tick)) {
    const effect = EFFECTS.get(event.kind);
    const from = poses[event.agent === NOBODY ? event.target : event.agent];
    const age = effect ? (time - event.tick) / effect.ticks : 1;
    if (from && age < 1) {
      pen.globalAlpha = 1 - age;
      effect?.draw({ pen, scale, from, to: poses[event.target] ?? from, age });
    }
  }
  pen.globalAlpha = 1;
}

/** @param {Scene} scene */
function drawHit(scene) {
  const { pen, scale, from, to } = scene;
  const [start, end] = [edge(from, to, scale), edge(to, from, scale)];
  line(pen, start, end, faded(squadColour(from.squad), 0.45), Math.min(0.26, 7 / scale));
  line(pen, start, end, "#fff3d6", Math.min(0.08, 2.5 / scale));
  paint(pen, circle(end, 0.14 + 0.25 * scene.age), COLOURS.accent);
}

/** @param {Scene} scene */
function drawMiss({ pen, scale, from, to }) {
  const length = Math.max(distance(from, to), 0.1);
  const [along, across] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const wide = to.radius + 0.35;
  const past = { x: to.x + along - across * wide, y: to.y + across + along * wide };
  line(pen, edge(from, past, scale), past, faded(squadColour(from.squad), 0.6), 1 / scale);
}

/** @param {Scene} scene @param {string} colour */
function drawAid(scene, colour) {
  const { pen, scale, from, to } = scene;
  line(pen, edge(from, to, scale), edge(to, from, scale), colour, 0.16);
  drawRing(scene, to, colour, 1);
}

/** @param {Scene} scene @param {Pose} around @param {string} colour @param {number} growth */
function drawRing({ pen, scale, age }, around, colour, growth) {
  const radius = drawnRadius(around.radius, scale) * (1.3 + growth * age);
  pen.lineWidth = Math.min(0.12, 3 / scale);
  paint(pen, circle(around, radius), faded(colour, 0.15), colour);
}

// One sum for each agent and kind, since blows often land together.
/** @type {Layer} */
export function drawAmounts(pen, { game, tick, time }, poses, scale) {
  if (scale < NUMBERS_SCALE) return;
  const events = game.eventsBetween(tick - LONGEST + 1, tick);
  for (const [kind, { sign, colour, aside }] of AMOUNTS) {
    /** @type {Map<number, {sum: number, latest: number}>} */
    const sums = new Map();
    for (const { target, amount, tick: latest } of events.filter((event) => event.kind === kind)) {
      sums.set(target, { sum: (sums.get(target)?.sum ?? 0) + Number(amount), latest });
    }
    sums.delete(NOBODY);
    for (const [target, { sum, latest }] of sums) {
      const { x, y, radius } = poses[target];
      const age = (time - latest) / LONGEST;
      const at = { x: x + aside / scale, y: y - 2.6 * radius - (8 + 14 * age) / scale };
      pen.globalAlpha = 1 - age ** 2;
      drawLabel(pen, sign + Number(sum.toFixed(1)), at, scale, colour);
    }
  }
  pen.globalAlpha = 1;
}

// The point of a body's rim that faces a place.
/** @param {Pose} pose @param {Point} toward @param {number} scale */
function edge(pose, toward, scale) {
  const share = Math.min(drawnRadius(pose.radius, scale) / distance(pose, toward), 0.5);
  return { x: pose.x + (toward.x - pose.x) * share, y: pose.y + (toward.y - pose.y) * share };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Point} from
 * @param {Point} to
 * @param {string} colour
 * @param {number} width
 */
export function line(pen, from, to, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.beginPath();
  pen.moveTo(from.x, from.y);
  pen.lineTo(to.x, to.y);
  pen.stroke();
}
