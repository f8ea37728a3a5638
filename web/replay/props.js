// Flags, zones, mines and other props.
import { circle, drawLabel, drawProp } from "#shared/figures.js";
import { COLOURS, faded } from "#shared/palette.js";
import { paint } from "#shared/terrain.js";

/** @import { Layer } from "#replay/stage.js" */

const NAMES_SCALE = 13; // pixels a metre from which props are labelled
const MOST_NAMED = 16;
const BLAST_TICKS = 6;

/** @type {Layer} */
export function drawProps(pen, { game, time }, _poses, scale) {
  const props = game.props(time);
  for (const prop of props.filter((one) => one.present && !isCarried(one))) {
    drawProp(pen, { ...prop, squad: prop.holder ?? prop.squad });
    const amount = prop.amount || prop.kind === "mine" ? ` (${prop.amount})` : "";
    if (scale >= NAMES_SCALE && props.length <= MOST_NAMED && prop.kind !== "flag") {
      const below = { x: prop.x, y: prop.y + prop.radius + 9 / scale };
      drawLabel(pen, prop.name + amount, below, scale, faded(COLOURS.text, 0.6));
    }
  }
}

/** What lies over the agents: carried flags and blasts. @type {Layer} */
export function drawPropEffects(pen, { game, tick, time }, _poses, scale) {
  const props = game.props(time);
  for (const flag of props.filter(isCarried)) {
    drawProp(pen, { ...flag, y: flag.y - 0.9, radius: 0 });
  }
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

/** @param {{kind: string, holder?: string}} prop */
function isCarried({ kind, holder }) {
  return kind === "flag" && holder !== undefined;
}
