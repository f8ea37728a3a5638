// The slider, over each squad's health through the game, with deaths, switches and scores marked.
import { NOBODY } from "#replay/game.js";
import { beginCanvas } from "#shared/camera.js";
import { byId, element, fill } from "#shared/dom.js";
import { faded, squadColour } from "#shared/palette.js";
import { paint } from "#shared/terrain.js";

/** @import { Entry, Game } from "#replay/game.js" */
/** @import { Player } from "#replay/player.js" */

const MARKS = new Map([
  ["death", "✕"],
  ["switch", "◆"],
  ["score", "★"],
  ["hold", "⚑"],
]);
const MOST_PLACES = 100; // along the timeline; marks that are alike share one

/** @param {Player} player */
export function showTimeline(player) {
  const { game } = player;
  const slider = byId("slider", HTMLInputElement);
  const chart = byId("chart", HTMLCanvasElement);
  const playhead = byId("playhead", HTMLElement);
  slider.max = String(game.ticks);
  slider.addEventListener("input", () => player.seek(slider.valueAsNumber));
  new ResizeObserver(() => drawChart(chart, game)).observe(chart);
  fill(byId("marks", HTMLElement), ...marks(player));
  player.onTick(() => {
    slider.valueAsNumber = player.tick;
    slider.ariaValueText = game.clock(player.tick);
  });
  player.onFrame(() => (playhead.style.left = `${(100 * player.time) / game.ticks}%`));
}

/** @param {HTMLCanvasElement} chart @param {Game} game */
function drawChart(chart, game) {
  const pen = beginCanvas(chart);
  const [width, height] = [chart.clientWidth, chart.clientHeight];
  const samples = Math.min(game.ticks, Math.ceil(width / 2));
  const ticks = Array.from({ length: samples + 1 }, (_, i) =>
    Math.round((i * game.ticks) / samples),
  );
  const curve = (/** @type {number[]} */ shares) => {
    const path = new Path2D();
    shares.forEach((share, i) =>
      path.lineTo((i * width) / samples, height - 1 - share * (height - 5)),
    );
    return path;
  };
  const sides = game.squads.filter((squad) => squad !== "neutral");
  pen.lineWidth = 1.5;
  for (const squad of sides) {
    const health = curve(ticks.map((tick) => game.strength(squad, tick).health));
    paint(pen, health, null, faded(squadColour(squad), game.keepsScore ? 0.45 : 1));
    health.lineTo(width, height);
    health.lineTo(0, height);
    paint(pen, health, faded(squadColour(squad), 0.12));
  }
  const scores = game.keepsScore
    ? sides.map((squad) => ticks.map((tick) => game.score(squad, tick)))
    : [];
  const highest = Math.max(...scores.flat(), 1);
  pen.setLineDash([4, 3]);
  scores.forEach((points, side) => {
    paint(pen, curve(points.map((score) => score / highest)), null, squadColour(sides[side]));
  });
}

/** @param {Player} player */
function marks(player) {
  const { game } = player;
  /** @type {Map<string, Entry[]>} */
  const groups = new Map();
  for (const event of game.events.filter(
    ({ kind, agent }) => MARKS.has(kind) && agent !== NOBODY,
  )) {
    const place = Math.floor((event.tick * MOST_PLACES) / game.ticks);
    const key = `${place} ${event.kind} ${game.agents[event.agent].squad}`;
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)
      ?.push(event);
  }
  return [...groups.values()].map(([{ tick, kind, agent }, ...others]) => {
    const { name, squad } = game.agents[agent];
    const more = others.length ? `, and ${others.length} more` : "";
    const mark = element("button", {
      class: `${squad} ${kind}`,
      title: `${game.clock(tick)} ${name} ${kind}${more}`,
      tabindex: -1,
      onclick: () => player.stopAt(tick),
    });
    mark.textContent = MARKS.get(kind) ?? "";
    mark.style.left = `${(100 * tick) / game.ticks}%`;
    return mark;
  });
}
