// Draws the selected agent's view of the world. The engine worked out all of it.
import { line } from "#replay/effects.js";
import { NOBODY } from "#replay/game.js";
import { circle, drawAgent, drawnRadius } from "#shared/figures.js";
import { COLOURS, faded } from "#shared/palette.js";
import { paint } from "#shared/terrain.js";

/** @import { Pose } from "#replay/game.js" */
/** @import { Layer } from "#replay/layer.js" */
/** @import { Box } from "#shared/camera.js" */

const CROWD = 24; // known agents, above which lines and dashes would only blur

/** @type {Record<string, {colour: string, dashes: number[], words: string}>} */
export const SOURCES = {
  seen: { colour: COLOURS.accent, dashes: [], words: "Sees" },
  heard: { colour: COLOURS.text, dashes: [1, 4], words: "Hears" },
  told: { colour: "#63e6d8", dashes: [4, 4], words: "Told of" },
  remembered: { colour: "#98a5b8", dashes: [2, 3], words: "Remembers" },
};

/** Its view cone, radio range and route. @type {Layer} */
export function drawSenses(pen, { game, agentTraces, trace, selected }, poses, scale) {
  if (!agentTraces || !trace) return;
  const pose = poses[selected];
  const { viewDistance, visibilityRange, viewAngle, radioRange } = agentTraces.senses;
  pen.save();
  pen.clip(boxes([{ x: 0, y: 0, ...game.map }]));

  pen.save();
  pen.clip(boxes(trace.inSight));
  const glow = pen.createRadialGradient(pose.x, pose.y, 0, pose.x, pose.y, visibilityRange);
  glow.addColorStop(0, faded(COLOURS.accent, 0.34));
  glow.addColorStop(1, faded(COLOURS.accent, 0.1));
  pen.fillStyle = glow;
  pen.fill(cone(pose, viewAngle, visibilityRange));
  pen.restore();
  pen.lineWidth = 1 / scale;
  paint(pen, cone(pose, viewAngle, viewDistance), null, faded(COLOURS.accent, 0.22));

  pen.lineWidth = 1.5 / scale;
  pen.setLineDash([7 / scale, 7 / scale]);
  paint(pen, circle(pose, radioRange), null, faded(SOURCES.told.colour, 0.55));
  pen.setLineDash([]);
  trace.route.forEach((point, i) => {
    line(pen, trace.route[i - 1] ?? pose, point, faded(COLOURS.text, 0.75), 2 / scale);
    paint(pen, circle(point, 3.5 / scale), COLOURS.text);
  });
  pen.restore();
}

/** A ring around everyone it knows of, where it takes them to be. @type {Layer} */
export function drawKnowledge(pen, { trace, selected }, poses, scale) {
  const known = trace?.known ?? [];
  const crowded = known.length > CROWD;
  pen.save();
  for (const { agent, source, teller, at } of known) {
    const { colour, dashes } = SOURCES[source];
    const believed = { ...poses[agent], ...at, health: undefined };
    if (at) {
      pen.globalAlpha = 0.35;
      drawAgent(pen, believed, scale);
      pen.globalAlpha = 1;
    }
    pen.setLineDash(crowded ? [] : dashes.map((pixels) => pixels / scale));
    if (source === "told" && teller !== NOBODY && !crowded) {
      const from = poses[teller === agent ? selected : teller];
      line(pen, from, believed, faded(colour, 0.3), 1 / scale);
    }
    pen.lineWidth = (crowded ? 1 : 1.5) / scale;
    const radius = drawnRadius(believed.radius, scale) * 1.2 + Math.min(3 / scale, 0.2);
    paint(pen, circle(believed, radius), null, faded(colour, 0.85));
  }
  pen.restore();
}

/** @param {Pose} pose @param {number} degrees @param {number} length */
function cone({ x, y, facing }, degrees, length) {
  const [start, end] = [-0.5, 0.5].map((side) => ((facing + side * degrees) * Math.PI) / 180);
  const path = new Path2D();
  if (degrees < 360) path.moveTo(x, y);
  path.arc(x, y, length, start, end);
  path.closePath();
  return path;
}

/** @param {Box[]} all */
function boxes(all) {
  const path = new Path2D();
  all.forEach(({ x, y, width, height }) => path.rect(x, y, width, height));
  return path;
}
