// The selected agent: its state, whom it knows of, and its brain at this tick.
import { BrainGraph } from "#replay/graph.js";
import { NOBODY } from "#replay/game.js";
import { SOURCES } from "#replay/perception.js";
import { onPress } from "#replay/press.js";
import { agentName, doingText, setGauge } from "#replay/roster.js";
import { Steps } from "#replay/steps.js";
import { byId, element, fill, setText } from "#shared/dom.js";
import { agentIcon } from "#shared/figures.js";

/** @import { Entry } from "#replay/game.js" */
/** @import { Known } from "#replay/traces.js" */
/** @import { Player } from "#replay/player.js" */

const MOST_NAMES = 16; // for one way of knowing: more than its line holds

const part = (/** @type {string} */ id) => byId(id, HTMLElement);

/** @param {Player} player */
export function showInspector(player) {
  const graph = new BrainGraph(player.game);
  const steps = new Steps();
  let named = NOBODY;
  /** @type {Entry | undefined} */
  let shownDeath;
  part("deselect").onclick = () => player.select(NOBODY);
  part("follow").onclick = () => player.follow(!player.following);
  player.onTick(() => {
    const { game, selected, trace } = player;
    part("inspector").hidden = selected === NOBODY;
    if (selected === NOBODY) return;
    if (named !== selected) {
      named = selected;
      const { squad, type } = game.agents[selected];
      fill(part("agent"), agentIcon(squad, type), agentName(game, selected));
    }
    showState(player);
    const death = game.death(selected, player.tick);
    if (death !== shownDeath) {
      shownDeath = death;
      fill(part("death"), ...(death ? deathSentence(player, death) : []));
    }
    const absence = whyNoTrace(player);
    setText(part("absence"), absence);
    part("absence").hidden = !absence;
    part("trace").hidden = !trace;
    if (trace) {
      showKnown(player, trace.known);
      const earlier = trace.decided < player.tick ? `, as at ${game.clock(trace.decided)}` : "";
      setText(part("brain-name"), trace.brain.name + earlier);
      graph.show(trace);
      steps.show(trace, selected);
    }
  });
}

/** @param {Player} player */
function showState({ game, selected, tick, following }) {
  const pose = game.pose(selected, tick);
  const action = game.action(selected, tick);
  part("follow").ariaPressed = String(following);
  part("health-gauge").className = `gauge ${pose.squad}`;
  setGauge(part("health-gauge"), pose.health);
  setText(
    part("health"),
    `${Number(pose.hitPoints.toFixed(1))}/${game.agents[selected].maxHealth}`,
  );
  setText(part("ammo"), String(pose.ammo));
  setText(part("supplies"), String(pose.supplies));
  setText(part("position"), `${pose.x.toFixed(2)}, ${pose.y.toFixed(2)}`);
  setText(part("doing"), game.death(selected, tick) ? "dead" : doingText(game, selected, tick));
  setText(part("cause"), [action?.brain, action?.node].filter(Boolean).join(": "));
}

/** With links to that tick, as the victim and as the killer. @param {Player} player @param {Entry} death */
function deathSentence(player, { tick, agent, target, subject }) {
  const { game } = player;
  /** @param {Node | string} content @param {number} whom */
  const link = (content, whom) => {
    const onclick = () => {
      player.stopAt(tick);
      player.select(whom);
    };
    return element("button", { class: "link", onclick }, content);
  };
  // A prop or a trigger that kills is named only by its hit.
  const hit = game
    .eventsBetween(tick, tick)
    .findLast((event) => event.kind === "hit" && event.target === agent);
  const killer =
    target === NOBODY ? subject || hit?.subject : link(agentName(game, target), target);
  return ["Killed at ", link(game.clock(tick), agent), killer && " by ", killer, "."];
}

/** @param {Player} player */
function whyNoTrace({ game, selected, tick }) {
  if (game.data.whyNoTraces) {
    return `This page can't show what agents knew and thought. ${game.data.whyNoTraces}`;
  }
  if (!game.hasJoined(selected, tick)) return "It joins the game later.";
  if (!game.health(selected, tick)) return "Step back to see what it was thinking.";
  return tick === game.ticks ? "The game is over. Step back to see what it was thinking." : "";
}

/** @param {Player} player @param {Known[]} known */
function showKnown(player, known) {
  const { game, selected } = player;
  const isAlly = (/** @type {Known} */ { agent }) =>
    Number(game.agents[agent].squad === game.agents[selected].squad);
  /** @param {Known} one */
  const chip = ({ agent, teller, age }) => {
    const { name, squad } = game.agents[agent];
    const from = teller === NOBODY ? "" : `, from ${game.agents[teller].name}`;
    const title = name + (age ? `, ${game.clock(age)} ago` : "") + from;
    const listeners = onPress(() => player.select(agent));
    return element("span", { class: squad, title, ...listeners }, name.slice(squad.length + 1));
  };
  const rows = Object.entries(SOURCES).flatMap(([source, { words, colour }]) => {
    const those = known.filter((one) => one.source === source);
    const term = element("dt", {}, `${words} ${those.length}`);
    term.style.setProperty("--ring", colour);
    const names = those
      .sort((a, b) => isAlly(a) - isAlly(b))
      .slice(0, MOST_NAMES)
      .map(chip);
    return [term, element("dd", { class: "cut", "data-source": source }, ...names)];
  });
  fill(part("known"), ...rows);
}
