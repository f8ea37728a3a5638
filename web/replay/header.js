// The header: who plays whom, each side's task and progress, the time left, and the ending.
import { firstFrom, SIDES } from "#replay/game.js";
import { setGauge } from "#replay/roster.js";
import { byId, element, fill, setText } from "#shared/dom.js";

/** @import { Side } from "#replay/game.js" */
/** @import { Player } from "#replay/player.js" */

/** @param {Player} player */
export function showHeader(player) {
  const { scenario, game: id, number, epoch, objective } = player.game.data;
  const [title, origin] = [byId("scenario", HTMLElement), byId("origin", HTMLElement)];
  setText(title, scenario);
  title.title = scenario;
  // The studio, which shows this page in a frame, keeps no games, so theirs have only a number.
  setText(origin, `game ${parent === window ? id : number}`);
  origin.title = `Number ${number} of epoch ${epoch}`;
  setText(byId("conditions", HTMLElement), objective.conditions);
  player.game.sides.forEach((side) => showSide(player, side));
  showTimeLeft(player);
  showVariables(player);
  showEnding(player);
}

/** @param {Player} player @param {Side} side */
function showSide(player, side) {
  const { game } = player;
  const lineup = game.data[side];
  const gauge = element("span", { class: "gauge", title: "The squad's health" });
  const tally = element("span", { class: "dim" });
  const progress = element("b", { class: "progress" });
  const task = element("span", { class: "task" }, game.data.objective[side].task);
  fill(
    byId(`${side}-side`, HTMLElement),
    element("div", {}, element("b", { class: "lineup cut", title: lineup }, lineup), gauge, tally),
    element("div", {}, task, progress),
  );
  player.onTick(() => {
    const { alive, count, health } = game.strength(side, player.tick);
    setText(progress, game.progress(side, player.tick));
    setGauge(gauge, health);
    setText(tally, `${alive}/${count} alive`);
  });
}

/** @param {Player} player */
function showTimeLeft(player) {
  const { timeLimit } = player.game.data.objective;
  const clock = byId("time-left", HTMLElement);
  byId("countdown", HTMLElement).hidden = !timeLimit;
  player.onTick(() => setText(clock, player.game.clock(timeLimit - player.tick)));
}

/** @param {Player} player */
function showEnding(player) {
  const { game } = player;
  const winner = SIDES.find((side) => side === game.data.winner);
  const ending = byId("ending", HTMLElement);
  fill(
    ending,
    element("b", { class: winner }, winner ? `${game.data[winner]} wins as ${winner}` : "A draw"),
    element("span", {}, `after ${game.clock(game.ticks)}: ${game.data.ending}`),
  );
  player.onTick(() => (ending.hidden = player.tick < game.ticks));
}

/** Those that effects have set so far, such as `night`. @param {Player} player */
function showVariables(player) {
  const changes = player.game.events.filter(({ kind }) => kind === "set");
  player.onTick(() => {
    const past = changes.slice(0, firstFrom(changes, player.tick));
    const values = new Map(past.map(({ subject, amount }) => [subject, amount]));
    const lines = [...values].map(([name, value]) => `${name} = ${value}`);
    setText(byId("variables", HTMLElement), lines.join("\n"));
  });
}
