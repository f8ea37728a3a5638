// Draws flags, zones, mines and other props.
import { clamp } from "#shared/dom.js";
import { circle, drawLabel, drawnRadius, drawProp } from "#shared/figures.js";
import { COLOURS, faded } from "#shared/palette.js";
import { paint } from "#shared/terrain.js";

/** @import { Layer } from "#replay/layer.js" */
/** @import { Point } from "#shared/camera.js" */
/** @import { Prop } from "#shared/figures.js" */

const NAMES_SCALE = 13; // pixels a metre from which props other than places are labelled
const MOST_NAMED = 16; // of those other props
const LABEL = { letter: 7, height: 14 }; // pixels, about
const BLAST_TICKS = 6;

/** @type {Layer} */
export function drawProps(pen, { game, time }, _poses, scale) {
  for (const prop of game.props(time).filter((one) => one.present && !isCarried(one))) {
    drawProp(pen, { ...prop, squad: prop.holder ?? prop.squad, empty: isEmpty(prop) }, scale);
  }
}

/** Names and amounts, without any that would cover another. @type {Layer} */
export function drawPropLabels(pen, { game, time }, _poses, scale) {
  const props = game.props(time).filter((prop) => prop.present && prop.kind !== "flag");
  const others = props.filter(({ kind }) => kind === "prop");
  const named = props.filter(({ kind }) => kind !== "prop");
  if (scale >= NAMES_SCALE && others.length <= MOST_NAMED) named.push(...others);
  /** @type {(Point & {half: number})[]} */
  const drawn = [];
  for (const prop of named) {
    const amount = isEmpty(prop)
      ? "empty"
      : prop.amount
        ? String(Number(prop.amount.toFixed(1)))
        : "";
    const brief = prop.kind === "mine" && scale < NAMES_SCALE;
    const text = brief ? amount : [prop.name, amount].filter(Boolean).join(": ");
    const half = (text.length * LABEL.letter) / 2 / scale;
    const height = LABEL.height / scale;
    const at = {
      x: clamp(prop.x, half, game.map.width - half),
      y: Math.min(
        prop.y + Math.max(prop.radius, height / 2) + height * 0.65,
        game.map.height - height / 2,
      ),
    };
    const covers = drawn.some(
      (other) => Math.abs(other.x - at.x) < other.half + half && Math.abs(other.y - at.y) < height,
    );
    if (!covers) {
      drawn.push({ ...at, half });
      drawLabel(pen, text, at, scale);
    }
  }
}

/** What lies over the agents: their loads, and blasts. @type {Layer} */
export function drawPropEffects(pen, { game, tick, time }, poses, scale) {
  const props = game.props(time);
  const drawAbove = (/** @type {Prop} */ prop) =>
    drawProp(pen, { ...prop, y: prop.y - Math.max(1.3, 14 / scale), radius: 0 }, scale);
  poses.forEach((pose, agent) => {
    const load = game.load(agent, tick);
    const source = load && props.find(({ name }) => name === load.subject);
    if (!source) return;
    const radius = drawnRadius(pose.radius, scale) + 3 / scale;
    pen.lineWidth = 2 / scale;
    paint(pen, circle(pose, radius), null, COLOURS.text);
    if (source.kind !== "flag") drawAbove({ ...source, x: pose.x, y: pose.y });
  });
  props.filter(isCarried).forEach(drawAbove);
  for (const event of game.eventsBetween(tick - BLAST_TICKS + 1, tick)) {
    const prop = event.kind === "expire" && props.find(({ name }) => name === event.subject);
    if (prop && prop.blast) {
      const left = 1 - (time - event.tick) / BLAST_TICKS;
      pen.lineWidth = 2 / scale;
      const [inside, rim] = [0.4, 1].map((opacity) => faded(COLOURS.door, opacity * left));
      paint(pen, circle(prop, prop.blast), inside, rim);
    }
  }
}

/** @param {{kind: string, amount: number}} prop */
function isEmpty({ kind, amount }) {
  return kind === "mine" && amount === 0;
}

/** @param {{kind: string, holder?: string}} prop */
function isCarried({ kind, holder }) {
  return kind === "flag" && holder !== undefined;
}
