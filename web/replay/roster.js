// The list of agents, which stands beside the map while nobody is selected.
import { NOBODY } from "#replay/game.js";
import { byId, element, setText } from "#shared/dom.js";
import { agentIcon } from "#shared/figures.js";

/** @import { Game } from "#replay/game.js" */
/** @import { Player } from "#replay/player.js" */

/** @param {Player} player */
export function showRoster(player) {
  const { game } = player;
  const roster = byId("roster", HTMLElement);
  const rows = game.agents.map((_, agent) =>
    element("button", { class: "member", onclick: () => player.select(agent) }),
  );
  const numbers = new Map(rows.map((row, agent) => [/** @type {Element} */ (row), agent]));
  for (const squad of game.squads) {
    const section = element("section", {}, element("h2", { class: squad }, squad));
    rows.forEach((row, agent) => game.agents[agent].squad === squad && section.append(row));
    roster.append(section);
  }

  // Armies are long, so only the rows in view are filled in.
  /** @type {Map<number, (tick: number) => void>} */
  const inView = new Map();
  const update = () => inView.forEach((show) => show(player.tick));
  const watcher = new IntersectionObserver((changes) => {
    for (const { target, isIntersecting } of changes) {
      const agent = /** @type {number} */ (numbers.get(target));
      if (isIntersecting) inView.set(agent, fillRow(rows[agent], game, agent));
      else inView.delete(agent);
    }
    update();
  });
  rows.forEach((row) => watcher.observe(row));
  player.onTick(() => {
    roster.hidden = player.selected !== NOBODY;
    update();
  });
}

/**
 * Gives the function that updates it.
 * @param {HTMLElement} row
 * @param {Game} game
 * @param {number} agent
 */
function fillRow(row, game, agent) {
  const { name, squad, type } = game.agents[agent];
  const health = element("span", { class: `gauge ${squad}` });
  const doing = element("span", { class: "dim cut" });
  row.replaceChildren(
    agentIcon(squad, type),
    element("span", { class: "cut" }, name),
    health,
    doing,
  );
  return (/** @type {number} */ tick) => {
    const share = game.health(agent, tick);
    row.classList.toggle("dead", share === 0);
    setGauge(health, share);
    setText(doing, doingText(game, agent, tick));
  };
}

/** "attack blue.tank1" @param {Game} game @param {number} agent @param {number} tick */
export function doingText(game, agent, tick) {
  const action = game.action(agent, tick);
  const death = game.death(agent, tick);
  if (death) {
    const killer = game.agents[death.target]?.name;
    return killer ? `killed by ${killer}` : "dead";
  }
  if (!action) return game.health(agent, tick) || !game.hasJoined(agent, tick) ? "" : "dead";
  return `${action.kind} ${game.agents[action.target]?.name ?? action.subject}`.trim();
}

/** @param {HTMLElement} gauge @param {number} share */
export function setGauge(gauge, share) {
  gauge.style.setProperty("--share", `${(100 * share).toFixed(1)}%`);
}

/** In its squad's colour; empty for NOBODY. @param {Game} game @param {number} number */
export function agentName(game, number, lead = "") {
  const agent = game.agents[number];
  return element("span", { class: `cut ${agent?.squad ?? ""}` }, agent && lead + agent.name);
}
