// A box for text. Senses and actions complete as one types, or can be put together by clicks.
import { byId, element, fill } from "#shared/dom.js";

/** @typedef {{kind: string, name: string, parameters: string, usage: string, meaning: string}} Word */
/** @typedef {{words: Word[], mode: string}} Offers `mode` is the field's scalar type */

const SIGNS = ["<", ">", "==", "and", "or", "not", "+", "-", "*", "/", ","];
const POPUP_HEIGHT = 330;
const popup = byId("completion", HTMLElement);
popup.addEventListener("pointerdown", (event) => event.preventDefault()); // the box keeps its focus

/** @type {Word[]} */
let shown = [];
let chosen = -1;

/** @param {HTMLTextAreaElement} box @param {Offers} offers */
function context(box, { words, mode }) {
  const before = box.value.slice(0, box.selectionStart);
  if (mode === "text") return { typed: before, fitting: words };
  const typed = /(?:[\p{L}_][\p{L}\d_]*)?$/u.exec(before)?.[0] ?? "";
  const rest = before.slice(0, before.length - typed.length);
  const only = /[^\d]\.$/.test(rest) ? "member" : mode === "action" && !rest.trim() ? "action" : "";
  const fitting = words.filter(({ kind }) =>
    only ? kind === only : kind !== "action" && kind !== "member",
  );
  const wanted = /[(,]\s*$/.test(rest) ? "thing" : "number";
  fitting.sort((a, b) => Number(b.kind === wanted) - Number(a.kind === wanted));
  return { typed, fitting, only };
}

/** @param {HTMLTextAreaElement} box @param {Offers} offers */
function show(box, offers) {
  const { typed, fitting, only } = context(box, offers);
  const where = (/** @type {Word} */ word) => word.name.toLowerCase().indexOf(typed.toLowerCase());
  shown = fitting.filter((word) => where(word) >= 0);
  shown.sort((a, b) => Math.sign(where(a)) - Math.sign(where(b)));
  chosen = typed && !shown.some((word) => word.name === typed) ? 0 : -1;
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
  box.dispatchEvent(new Event("input"));
}

/** @param {HTMLTextAreaElement} box @param {Offers} offers @param {Word} word */
function accept(box, offers, word) {
  const { typed, only } = context(box, offers);
  const whole = offers.mode === "text" || only === "action";
  const takes = /^[^|]/.test(word.parameters) && (whole || box.value[box.selectionEnd] !== "(");
  if (whole) box.selectionEnd = box.value.length;
  put(box, word.name + (takes ? "()" : ""), typed.length, takes ? 1 : 0);
  if (whole && !takes) box.blur();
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
  const offer = () => offers.words.length > 0 && show(box, offers);
  box.addEventListener("click", () => {
    box.dataset.typing = "yes";
    offer();
  });
  box.addEventListener("input", () => {
    box.dataset.typing = "yes";
    offer();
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
