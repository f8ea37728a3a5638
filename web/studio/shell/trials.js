// "Play" and "Test", and the choice of where and against whom.
import { byId, element, fill } from "#shared/dom.js";
import { callEngine, filesOf } from "#studio/files/folder.js";
import { isShipped, stem } from "#studio/files/paths.js";
import { button, hint, openDialog, select } from "#studio/forms/widgets.js";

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
  /** @param {keyof typeof setup} key @param {string} word @param {[string, string][]} rows */
  const control = (key, word, rows) => {
    const box = select(key, rows, setup[key]);
    box.addEventListener("change", () => {
      setup[key] = box.value;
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
    control("opponent", "against", [["", "the level's own"], ...options("brain", "lineup")]),
  ];
}

/** @param {Doc} doc */
function request({ path, kind }) {
  const { scenario, side, opponent } = setup;
  return kind === "brain"
    ? { path, brain: path, scenario, side, opponent: opponent || undefined }
    : { path, scenario: path, side };
}

/** @param {Doc} doc */
export async function play(doc) {
  let number = 0;
  const screen = element("iframe", { title: "Game", sandbox: "allow-scripts" });
  const next = async () => {
    await callEngine("play", { ...request(doc), number: ++number });
    screen.src = `game?${number}#play`;
  };
  await next();
  const box = openDialog(`Playing ${stem(doc.path)}`, screen);
  box.classList.add("game");
  box.querySelector("h1")?.after(button("Another game", next));
  screen.focus();
}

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

/** @param {Finding} finding */
function describe({ games, saved, edited, difference, low, high, shown, alike }) {
  const scores = hint(
    `Score as ${setup.side}: ${percent(edited)} edited, ${percent(saved)} saved, in ${games.toLocaleString("en")} games each. A draw counts half.`,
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

/** @param {Doc} doc */
export async function test(doc) {
  const box = byId("result", HTMLElement);
  box.hidden = false;
  fill(box, hint("Playing both versions…"));
  try {
    fill(box, ...describe(await callEngine("test", request(doc))));
  } catch (error) {
    box.hidden = true;
    throw error;
  }
}
