// The timeline: a slider over each squad's health through the game, with deaths, switches and scores marked.
import { beginCanvas } from "#shared/camera.js";
import { byId, element, fill } from "#shared/dom.js";
import { faded, squadColour } from "#shared/palette.js";
import { paint } from "#shared/terrain.js";

/** @import { Entry, Game } from "#replay/game.js" */
/** @import { Player } from "#replay/player.js" */

// Where several share a mark, it shows the one that comes first here.
const MARKS = new Map([
  ["score", "★"],
  ["switch", "◆"],
  ["hold", "⚑"],
  ["death", "✕"],
]);
const MARK_PIXELS = 26; // room for a symbol and a count
const MOST_LISTED = 12; // in a mark's tooltip

/** @param {Player} player */
export function showTimeline(player) {
  const { game } = player;
  const slider = byId("slider", HTMLInputElement);
  const chart = byId("chart", HTMLCanvasElement);
  const playhead = byId("playhead", HTMLElement);
  slider.max = String(game.ticks);
  slider.addEventListener("input", () => player.seek(slider.valueAsNumber));
  const marked = game.events.filter(({ kind }) => MARKS.has(kind));
  const rows = ["red", "blue", "neutral"]
    .map((squad) => ({
      row: element("div", { class: squad }),
      events: marked.filter(({ agent }) => (game.agents[agent]?.squad ?? "neutral") === squad),
    }))
    .filter(({ events }) => events.length);
  // The rows take their room now: an observer must not change the size of what is observed.
  fill(byId("marks", HTMLElement), ...rows.map(({ row }) => row));
  new ResizeObserver(() => {
    drawChart(chart, game);
    const apart = (MARK_PIXELS * game.ticks) / chart.clientWidth;
    for (const { row, events } of rows) {
      fill(row, ...clusters(events, apart).map((cluster) => mark(player, cluster)));
    }
  }).observe(chart);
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
  const scorers = game.sides.filter((side) => game.data.objective[side].keepsScore);
  pen.lineWidth = 1.5;
  for (const squad of game.sides) {
    const health = curve(ticks.map((tick) => game.strength(squad, tick).health));
    paint(pen, health, null, faded(squadColour(squad), scorers.length ? 0.45 : 1));
    health.lineTo(width, height);
    health.lineTo(0, height);
    paint(pen, health, faded(squadColour(squad), 0.12));
  }
  const scores = scorers.map((side) => ticks.map((tick) => game.score(side, tick)));
  const highest = Math.max(...scores.flat(), 1);
  pen.setLineDash([4, 3]);
  scores.forEach((points, side) => {
    paint(pen, curve(points.map((score) => score / highest)), null, squadColour(scorers[side]));
  });
}

/** Runs of events, whose starts are `apart` ticks or more apart. @param {Entry[]} events @param {number} apart */
function clusters(events, apart) {
  /** @type {Entry[][]} */
  const runs = [];
  for (const event of events) {
    const run = runs.at(-1);
    if (run && event.tick - run[0].tick < apart) run.push(event);
    else runs.push([event]);
  }
  return runs;
}

/** Each click goes to the next of its events. @param {Player} player @param {Entry[]} events */
function mark(player, events) {
  const { game } = player;
  const kinds = [...MARKS.keys()].filter((kind) => events.some((event) => event.kind === kind));
  const lines = events
    .slice(0, MOST_LISTED)
    .map(({ tick, agent, kind, subject }) =>
      [game.clock(tick), game.agents[agent]?.name, kind, subject].filter(Boolean).join(" "),
    );
  if (events.length > MOST_LISTED) lines.push(`and ${events.length - MOST_LISTED} more`);
  const onclick = () => {
    const next = events[events.findLastIndex(({ tick }) => tick === player.tick) + 1] ?? events[0];
    player.stopAt(next.tick);
  };
  const button = element(
    "button",
    { class: kinds.join(" "), title: lines.join("\n"), tabindex: -1, onclick },
    MARKS.get(kinds[0]),
    events.length > 1 && element("small", {}, events.length > 99 ? "99+" : String(events.length)),
  );
  button.style.left = `${(100 * events[0].tick) / game.ticks}%`;
  return button;
}
