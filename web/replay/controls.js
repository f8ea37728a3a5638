// The buttons and keys. Both run the same commands.
import { NOBODY } from "#replay/game.js";
import { SPEEDS } from "#replay/player.js";
import { byId, clamp, isTyping, setText } from "#shared/dom.js";

/** @import { Player } from "#replay/player.js" */
/** @import { Camera } from "#shared/camera.js" */

const JUMP_SECONDS = 5;

/** @param {Player} player @param {Camera} camera */
export function connectControls(player, camera) {
  const commands = commandsFor(player);
  /** @param {string} key */
  const press = (key) => {
    if (/^[wasd0]$/.test(key)) player.follow(false);
    commands.get(key)?.();
    return commands.has(key) || camera.key(key);
  };
  addEventListener("keydown", (event) => {
    const onButton = event.key === " " && document.activeElement?.matches("button:focus-visible");
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    // The studio shows this page in a frame, which keeps key presses from it.
    if (key === "Escape" && parent !== window && !help().open) parent.postMessage(key, "*");
    if (!isTyping(event) && !onButton && !modified && !help().open && press(key)) {
      event.preventDefault();
    }
  });
  for (const button of document.querySelectorAll("[data-key]")) {
    button.addEventListener("click", () => press(button.getAttribute("data-key") ?? ""));
  }
  returnKeysAfterClicks();

  const speed = byId("speed", HTMLSelectElement);
  speed.append(...SPEEDS.map((times) => new Option(`${times}×`, String(times))));
  speed.onchange = () => player.setSpeed(Number(speed.value));
  player.onTick(() => {
    const { game, tick, playing } = player;
    if (Number(speed.value) !== player.speed) speed.value = String(player.speed);
    byId("play", HTMLElement).ariaLabel = playing ? "Pause" : "Play";
    setText(byId("clock", HTMLElement), game.clock(tick));
    setText(byId("tick", HTMLElement), `tick ${tick} of ${game.ticks}`);
  });
}

// After a click on a button or a choice, the keys are the player's again. A list that is being
// worked with the keyboard keeps them until Escape.
function returnKeysAfterClicks() {
  /** @type {EventTarget | null} */
  let keyed = null;
  addEventListener("pointerdown", () => (keyed = null));
  addEventListener(
    "keydown",
    ({ target, key }) => {
      keyed = target;
      if (key === "Escape" && target instanceof HTMLSelectElement) target.blur();
    },
    { capture: true },
  );
  addEventListener("click", ({ target, detail }) => {
    if (detail && target instanceof Element) target.closest("button")?.blur();
  });
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && target !== keyed) target.blur();
  });
}

function help() {
  return byId("help", HTMLDialogElement);
}

/** By key, as in the terminal. @param {Player} player @returns {Map<string, () => unknown>} */
function commandsFor(player) {
  const { game } = player;
  const jump = JUMP_SECONDS * game.data.ticksPerSecond;
  const step = (/** @type {number} */ ticks) => () => player.stopAt(player.tick + ticks);
  const pace = (/** @type {number} */ change) => () =>
    player.setSpeed(SPEEDS[clamp(SPEEDS.indexOf(player.speed) + change, 0, SPEEDS.length - 1)]);
  const count = game.agents.length;
  /** @type {[string[], () => unknown][]} */
  const commands = [
    [[" "], () => player.play(!player.playing)],
    [["ArrowLeft", ","], step(-1)],
    [["ArrowRight", "."], step(1)],
    [["["], () => player.seek(player.tick - jump)],
    [["]"], () => player.seek(player.tick + jump)],
    [["Home", "r"], () => player.seek(0)],
    [["End", "e"], () => player.stopAt(game.ticks)],
    [["ArrowDown", "<"], pace(-1)],
    [["ArrowUp", ">"], pace(1)],
    [["n"], () => player.select((player.selected + 1) % count)],
    [["p"], () => player.select((Math.max(player.selected, 0) + count - 1) % count)],
    [["Escape"], () => player.select(NOBODY)],
    [["f"], () => player.follow(!player.following)],
    [["b"], () => document.body.classList.toggle("wide-brain")],
    [["?"], () => help().showModal()],
  ];
  return new Map(commands.flatMap(([keys, command]) => keys.map((key) => [key, command])));
}
