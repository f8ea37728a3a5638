// The selected agent: its state, whom it knows of, and its brain at this tick.
import { BrainGraph } from "#replay/graph.js";
import { NOBODY } from "#replay/game.js";
import { SOURCES } from "#replay/perception.js";
import { agentName, doingText, setGauge } from "#replay/roster.js";
import { Steps } from "#replay/steps.js";
import { byId, element, fill, setText } from "#shared/dom.js";
import { agentIcon } from "#shared/figures.js";

/** @import { Known } from "#replay/insides.js" */
/** @import { Player } from "#replay/player.js" */

const MOST_NAMES = 16; // for one way of knowing: more than its line holds

const part = (/** @type {string} */ id) => byId(id, HTMLElement);

/** @param {Player} player */
export function showInspector(player) {
  const graph = new BrainGraph(player.game);
  const steps = new Steps();
  let named = NOBODY;
  part("deselect").onclick = () => player.select(NOBODY);
  part("follow").onclick = () => player.follow(!player.following);
  player.onTick(() => {
    const { game, selected, thought } = player;
    part("inspector").hidden = selected === NOBODY;
    if (selected === NOBODY) return;
    if (named !== selected) {
      named = selected;
      const { squad, type } = game.agents[selected];
      fill(part("agent"), agentIcon(squad, type), agentName(game, selected));
    }
    showState(player);
    const absence = whyNoThought(player);
    setText(part("absence"), absence);
    part("absence").hidden = !absence;
    part("mind").hidden = !thought;
    if (thought) {
      showKnown(player, thought.known);
      const earlier = thought.decided < player.tick ? `, as at ${game.clock(thought.decided)}` : "";
      setText(part("brain-name"), thought.brain.name + earlier);
      graph.show(thought);
      steps.show(thought);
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
  setText(part("doing"), doingText(game, selected, tick));
  setText(part("cause"), [action?.brain, action?.node].filter(Boolean).join(": "));
}

/** @param {Player} player */
function whyNoThought({ game, selected, tick }) {
  if (game.data.whyNoInsides) {
    return `This page can't show what agents knew and thought. ${game.data.whyNoInsides}`;
  }
  if (!game.hasJoined(selected, tick)) return "It joins the game later.";
  if (!game.health(selected, tick)) return "It is dead. Step back to see what it was thinking.";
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
    const onpointerdown = () => player.select(agent);
    return element("span", { class: squad, title, onpointerdown }, name.slice(squad.length + 1));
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
