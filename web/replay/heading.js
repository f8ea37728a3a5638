// The bar on top: who plays whom, how they stand, and how it ends.
import { firstFrom } from "#replay/game.js";
import { setGauge } from "#replay/roster.js";
import { byId, element, fill, setText } from "#shared/dom.js";

/** @import { Player } from "#replay/player.js" */

/** @param {Player} player */
export function showHeading(player) {
  const { game } = player;
  const { scenario, number, epoch, winner, reason } = game.data;
  setText(byId("scenario", HTMLElement), scenario);
  const { objective, win_at: winAt } = game.data.scenery;
  const origin = byId("origin", HTMLElement);
  const aim = objective.replaceAll("_", " ") + (winAt ? `, first to ${winAt}` : "");
  // The studio, which shows this page in a frame, keeps no games, so theirs have only a number.
  setText(origin, `game ${parent === window ? game.data.game : number} · ${aim}`);
  origin.title = `Number ${number} of epoch ${epoch}`;

  for (const squad of /** @type {const} */ (["red", "blue"])) {
    const side = byId(`${squad}-side`, HTMLElement);
    const gauge = element("span", { class: "gauge", title: "The squad's health" });
    const tally = element("span", { class: "dim" });
    const score = element("b", { class: "score", title: "Its score" });
    side.hidden = !game.squads.includes(squad);
    fill(
      side,
      element("b", { class: "cut" }, game.data[squad]),
      gauge,
      tally,
      game.keepsScore && score,
    );
    player.onTick(() => {
      const { alive, count, health } = game.strength(squad, player.tick);
      setText(score, String(Number(game.score(squad, player.tick).toFixed(1))));
      setGauge(gauge, health);
      setText(tally, `${alive}/${count} alive`);
    });
  }

  showVariables(player);

  const ending = byId("ending", HTMLElement);
  const won = winner === "red" || winner === "blue";
  fill(
    ending,
    element("b", { class: winner }, won ? `${game.data[winner]} wins as ${winner}` : "A draw"),
    element(
      "span",
      { class: "dim" },
      `after ${game.clock(game.ticks)}: ${reason.replace("_", " ")}`,
    ),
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
