// Links to a moment: the address ends in `#tick=120&agent=red.scout1`, and `&play` starts it.
import { NOBODY } from "#replay/game.js";
import { byId, element } from "#shared/dom.js";

/** @import { Player } from "#replay/player.js" */

const SETTLE_MS = 200; // browsers limit how often an address may change

/** @param {Player} player */
export function connectAddress(player) {
  const link = byId("link", HTMLButtonElement);
  let timer = 0;
  addEventListener("hashchange", () => follow(player));
  follow(player);
  player.onTick(() => {
    clearTimeout(timer);
    link.textContent = "Copy link";
    if (!player.playing) {
      timer = setTimeout(() => history.replaceState(null, "", address(player)), SETTLE_MS);
    }
  });
  link.onclick = () => {
    // Unlike navigator.clipboard, this works on plain http and in frames.
    const field = element("input", { value: address(player) });
    document.body.append(field);
    field.select();
    link.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
    field.remove();
  };
}

/** @param {Player} player */
function follow(player) {
  const asked = new URLSearchParams(location.hash.slice(1));
  player.stopAt(Number(asked.get("tick") ?? player.game.data.firstTick) || 0);
  player.select(player.game.agents.findIndex(({ name }) => name === asked.get("agent")));
  if (asked.has("play")) player.play(true);
}

/** @param {Player} player */
function address({ game, tick, selected }) {
  const moment = new URLSearchParams({ tick: String(tick) });
  if (selected !== NOBODY) moment.set("agent", game.agents[selected].name);
  return `${location.href.split("#")[0]}#${moment}`;
}
