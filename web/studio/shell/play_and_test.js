// The buttons "Play" and "Test", and the menus that choose their level, side and opponent.
import { byId, element, fill } from "#shared/dom.js";
import { callEngine, filesOf, readFolder } from "#studio/files/folder.js";
import { isShipped, stem } from "#studio/files/paths.js";
import { button, hint, oneAtATime, openDialog, select } from "#studio/forms/widgets.js";

/** @import { Doc } from "#studio/files/doc.js" */
/**
 * @typedef {object} Finding scores count a win as 1 and a draw as a half
 * @property {number} games of each version
 * @property {number} saved
 * @property {number} edited
 * @property {number} difference
 * @property {number | null} low
 * @property {number | null} high
 * @property {boolean} shown
 * @property {boolean} alike
 */

export const setup = { scenario: "", side: "red", opponent: "" };

/** @param {Doc} doc @param {() => void} changed */
export function setupControls(doc, changed) {
  const options = (/** @type {string[]} */ ...kinds) =>
    filesOf(...kinds).map(
      ({ path }) =>
        /** @type {[string, string]} */ ([
          path,
          isShipped(path) ? `${stem(path)} (shipped)` : stem(path),
        ]),
    );
  const levels = options("scenario");
  if (!levels.some(([path]) => path === setup.scenario)) {
    setup.scenario = (levels.find(([path]) => !isShipped(path) || stem(path) === "arena") ??
      levels[0])[0];
  }
  const opponents = options("brain", "lineup");
  if (!opponents.some(([path]) => path === setup.opponent)) setup.opponent = "";
  /** @param {keyof typeof setup} key @param {string} word @param {[string, string][]} rows */
  const control = (key, word, rows) => {
    const box = select(key, rows, setup[key]);
    box.addEventListener("change", () => {
      setup[key] = box.value;
      dropResult();
      changed();
    });
    return element("label", { class: "dim" }, word, box);
  };
  const side = control("side", doc.kind === "brain" ? "as" : "test for", [
    ["red", "red"],
    ["blue", "blue"],
  ]);
  if (doc.kind !== "brain") return [side];
  return [
    control("scenario", "in", levels),
    side,
    control("opponent", "against", [["", "the level's own"], ...opponents]),
  ];
}

/** @param {Doc} doc */
function request({ path, kind }) {
  const { scenario, side, opponent } = setup;
  return kind === "brain"
    ? { path, brain: path, scenario, side, opponent: opponent || undefined }
    : { path, scenario: path, side };
}

export const play = oneAtATime(async (/** @type {Doc} */ doc) => {
  let number = 0;
  const screen = element("iframe", { title: "Game", sandbox: "allow-scripts" });
  const next = oneAtATime(async () => {
    await callEngine("play", { ...request(doc), number: number + 1 });
    screen.src = `game?${++number}#play`;
  });
  await readFolder();
  await next();
  const box = openDialog(`Playing ${stem(doc.path)}`, screen);
  box.classList.add("game");
  box.querySelector("h1")?.after(button("Another game", next));
  screen.focus();
});

// The game's page passes Escape on, as its frame has the keys.
addEventListener("message", ({ source, data }) => {
  const screen = document.querySelector("iframe");
  if (data === "Escape" && screen?.contentWindow === source) screen?.closest("dialog")?.close();
});

const percent = (/** @type {number} */ share) => `${(100 * share).toFixed(1)}%`;
const points = (/** @type {number} */ share) =>
  `${share < 0 ? "−" : "+"}${Math.abs(100 * share).toFixed(1)}`;

/** The interval on an axis with no difference at its middle. @param {number} low @param {number} middle @param {number} high */
function intervalBar(low, middle, high) {
  const reach = 1.25 * Math.max(-low, high, 0.05);
  const at = (/** @type {number} */ value) => `${50 + (50 * value) / reach}%`;
  const span = element("div", { class: "span", style: `left: ${at(low)}; right: ${at(-high)}` });
  const marks = [
    element("i", { style: `left: ${at(middle)}` }),
    element("small", {}, "worse"),
    element("small", {}, "better"),
  ];
  return element("div", { class: "interval" }, span, ...marks);
}

/** @param {Finding} finding @param {{scenario: string, side: string, opponent?: string}} asked */
function describe({ games, saved, edited, difference, low, high, shown, alike }, asked) {
  const against = asked.opponent ? ` against ${stem(asked.opponent)}` : "";
  const scores = hint(
    `Score as ${asked.side} in ${stem(asked.scenario)}${against}: ${percent(edited)} edited, ${percent(saved)} saved, in ${games.toLocaleString("en")} games each. A draw counts half.`,
  );
  if (alike) return [element("h1", {}, "The edit changed no game"), scores];
  if (low === null || high === null) {
    return [
      element("h1", {}, `${points(difference)} points`),
      hint("Chance plays no part here, so every game is the same."),
      scores,
    ];
  }
  const verdict = !shown
    ? "No difference shown"
    : difference > 0
      ? "The edit is better"
      : "The edit is worse";
  const figures = element(
    "p",
    {},
    element("b", {}, `${points(difference)} points`),
    `, 95% interval ${points(low)} to ${points(high)}`,
  );
  const look = !shown ? "" : difference > 0 ? "good" : "bad";
  return [
    element("div", { class: look }, element("h1", {}, verdict), intervalBar(low, difference, high)),
    figures,
    scores,
  ];
}

const result = byId("result", HTMLElement);
/** The request whose result is awaited. @type {object | undefined} */
let awaited;

/** For when the files or the setup change: hides the result, and ignores one that is on its way. */
export function dropResult() {
  result.hidden = true;
  awaited = undefined;
}

/** @param {Doc} doc */
export async function test(doc) {
  await readFolder();
  if (awaited) return;
  const asked = (awaited = request(doc));
  result.hidden = false;
  fill(result, hint("Playing both versions…"));
  try {
    const finding = await callEngine("test", asked);
    if (awaited !== asked) return;
    awaited = undefined;
    fill(result, ...describe(finding, asked));
  } catch (error) {
    if (awaited === asked) dropResult();
    throw error;
  }
}
