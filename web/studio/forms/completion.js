// Text boxes with completion: senses and actions are offered as one types, or put together by clicks.
import { byId, element, fill } from "#shared/dom.js";

/** @typedef {{kind: string, name: string, parameters: string, usage: string, meaning: string}} Word */
/** @typedef {{words: Word[], mode: string}} Offers `mode` is the field's scalar type */

const SIGNS = ["<", ">", "==", "and", "or", "not", "+", "-", "*", "/", ","];
export const KEYWORDS = ["and", "or", "not", "it", "true", "false"];
const POPUP_HEIGHT = 330;
const popup = byId("completion", HTMLElement);
popup.addEventListener("pointerdown", (event) => event.preventDefault()); // the box keeps its focus

/** @type {Word[]} */
let shown = [];
let chosen = -1;

/** The word at the caret, as `typed` before it and `tail` after it, and the words that fit there. @param {HTMLTextAreaElement} box @param {Offers} offers */
function context(box, { words, mode }) {
  const [before, after] = [
    box.value.slice(0, box.selectionStart),
    box.value.slice(box.selectionEnd),
  ];
  const [start, end] =
    mode === "text" ? [/[^,\s][^,]*$/, /^[^,]*/] : [/[\p{L}_][\p{L}\d_]*$/u, /^[\p{L}\d_]*/u];
  const [typed, tail] = [start.exec(before)?.[0] ?? "", end.exec(after)?.[0] ?? ""];
  if (mode === "text") return { typed, tail, fitting: words };
  const rest = before.slice(0, before.length - typed.length);
  const only = /[^\d]\.$/.test(rest) ? "member" : mode === "action" && !rest.trim() ? "action" : "";
  const fitting = words.filter(({ kind }) =>
    only ? kind === only : kind !== "action" && kind !== "member",
  );
  const wanted = /[(,]\s*$/.test(rest) ? "thing" : "number";
  fitting.sort((a, b) => Number(b.kind === wanted) - Number(a.kind === wanted));
  return { typed, tail, fitting, only };
}

/** @param {HTMLTextAreaElement} box @param {Offers} offers @param {boolean} typing narrows the list to what is typed */
function show(box, offers, typing) {
  const { typed, tail, fitting, only } = context(box, offers);
  const start = typing ? typed.toLowerCase() : "";
  const where = (/** @type {Word} */ word) => word.name.toLowerCase().indexOf(start);
  shown = fitting.filter((word) => where(word) >= 0);
  shown.sort((a, b) => Math.sign(where(a)) - Math.sign(where(b)));
  // Enter and Tab take a word unasked only where it finishes the one being typed.
  const whole = [...KEYWORDS, ...shown.map((word) => word.name.toLowerCase())].includes(start);
  const finishes = start && !tail && !whole && shown.length > 0 && where(shown[0]) === 0;
  chosen = finishes && offers.mode !== "text" ? 0 : -1;
  const options = shown.map((word, index) => {
    const props = {
      role: "option",
      "aria-label": word.name,
      "aria-selected": `${index === chosen}`,
    };
    const onclick = () => accept(box, offers, word);
    const usage = element("code", { class: word.kind }, word.usage);
    return element("div", { ...props, onclick }, usage, element("span", {}, word.meaning));
  });
  const key = (/** @type {string} */ text) => {
    const spaced = SIGNS.includes(text) ? `${text === "," ? "" : " "}${text} ` : text;
    return element("button", { tabindex: -1, onclick: () => put(box, spaced, 0, 0) }, text);
  };
  const keypad = offers.mode !== "text" && !only && [...SIGNS, ..."0123456789."].map(key);
  const list = element("div", { role: "listbox" }, ...options);
  fill(popup, keypad && element("div", { class: "keypad" }, ...keypad), list);
  const { left, top, bottom } = box.getBoundingClientRect();
  const below = bottom + POPUP_HEIGHT < innerHeight;
  popup.style.top = below ? `${bottom + 4}px` : "auto";
  popup.style.bottom = below ? "auto" : `${innerHeight - top + 4}px`;
  popup.togglePopover(Boolean(keypad) || shown.length > 0);
  popup.style.left = `${Math.min(left, innerWidth - popup.offsetWidth - 12)}px`;
}

/** @param {HTMLTextAreaElement} box @param {string} text @param {number} erased @param {number} back */
function put(box, text, erased, back) {
  box.setRangeText(text, box.selectionStart - erased, box.selectionEnd, "end");
  box.selectionStart = box.selectionEnd = box.selectionEnd - back;
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {HTMLTextAreaElement} box @param {Offers} offers @param {Word} word */
function accept(box, offers, word) {
  const { typed, tail, only } = context(box, offers);
  box.selectionEnd += tail.length;
  const takes = /^[^|]/.test(word.parameters);
  // An action without parameters has no use for the arguments of the one that it replaces.
  if (only === "action" && !word.parameters) box.selectionEnd = box.value.length;
  const opens = takes && !box.value.slice(box.selectionEnd).trimStart().startsWith("(");
  put(box, word.name + (opens ? "()" : ""), typed.length, opens ? 1 : 0);
  if (offers.mode === "text" || (only === "action" && !takes)) box.blur();
}

/** @param {KeyboardEvent} event @param {HTMLTextAreaElement} box @param {Offers} offers */
function press(event, box, offers) {
  const open = popup.matches(":popover-open") && shown.length > 0;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (open && step) {
    chosen = (Math.max(chosen + step, -1) + shown.length) % shown.length;
    const options = popup.querySelectorAll("[role=option]");
    options.forEach((option, i) => option.setAttribute("aria-selected", `${i === chosen}`));
    options[chosen].scrollIntoView({ block: "nearest" });
  } else if (open && chosen >= 0 && ["Enter", "Tab"].includes(event.key)) {
    accept(box, offers, shown[chosen]);
  } else if (open && event.key === "Escape") {
    popup.togglePopover(false);
  } else if (event.key === "Enter" || event.key === "Escape") {
    if (event.key === "Escape") box.value = box.defaultValue;
    box.blur();
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {string} text @param {(text: string) => void} commit called on leaving @param {Offers} offers */
export function textBox(text, commit, offers) {
  const box = element("textarea", { rows: 1, spellcheck: "false" }, text);
  box.classList.toggle("code", ["expression", "action"].includes(offers.mode));
  for (const name of ["click", "input"]) {
    box.addEventListener(name, () => {
      box.dataset.typing = "yes";
      if (offers.words.length > 0) show(box, offers, name === "input");
    });
  }
  // A word that was offered for the caret's old place must not be taken at its new one.
  box.addEventListener("keydown", ({ key }) => {
    if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) popup.togglePopover(false);
  });
  box.addEventListener("keydown", (event) => press(event, box, offers));
  box.addEventListener("blur", () => {
    delete box.dataset.typing;
    popup.togglePopover(false);
    if (box.value !== box.defaultValue) commit((box.defaultValue = box.value));
  });
  return box;
}

/** @param {string} kind @param {string} name @param {string} meaning @returns {Word} */
export const plainWord = (kind, name, meaning) => ({
  kind,
  name,
  meaning,
  usage: name,
  parameters: "",
});
