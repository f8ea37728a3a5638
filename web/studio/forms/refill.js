// Rebuilds panels without disturbing a click, a move of the focus, or typing.
import { fill } from "#shared/dom.js";

/** @import { Child } from "#shared/dom.js" */

/** @type {Map<HTMLElement, () => Child[]>} */
const waiting = new Map();
/** @type {WeakMap<Element, () => string>} */
const identities = new WeakMap();
let [pressed, focusMoving] = [false, false];

function flushSoon() {
  setTimeout(() => {
    focusMoving = false;
    for (const [panel, make] of [...waiting]) refill(panel, make);
  });
}

addEventListener("pointerdown", () => (pressed = true), true);
for (const name of ["pointerup", "pointercancel", "change", "contextmenu"]) {
  const release = (/** @type {Event} */ { target }) => {
    // A menu's list swallows the pointer's release. A box changes as a press elsewhere begins.
    if (name !== "change" || target instanceof HTMLSelectElement) pressed = false;
    flushSoon();
  };
  addEventListener(name, release, true);
}
addEventListener(
  "blur",
  () => {
    focusMoving = true;
    flushSoon();
  },
  true,
);

/** Tells which control takes over this one's focus. @param {Element} control @param {() => string} identity */
export const identify = (control, identity) => identities.set(control, identity);

const identityOf = (/** @type {Element} */ control) =>
  identities.get(control)?.() ?? control.ariaLabel ?? control.textContent;

/** @param {HTMLElement} panel @param {string | null} identity */
const controlsLike = (panel, identity) =>
  [...panel.querySelectorAll("button, input, select, summary, textarea")].filter(
    (control) => identityOf(control) === identity,
  );

/** Fills a panel now, or as soon as the user lets go of it. @param {HTMLElement} panel @param {() => Child[]} make */
export function refill(panel, make) {
  const active = document.activeElement;
  const focused = active instanceof HTMLElement && panel.contains(active) ? active : undefined;
  panel.ariaBusy = `${pressed || focusMoving}`;
  if (pressed || focusMoving || focused?.dataset.typing) {
    waiting.set(panel, make);
    return;
  }
  waiting.delete(panel);
  const identity = focused ? identityOf(focused) : null;
  const rank = focused ? controlsLike(panel, identity).indexOf(focused) : -1;
  const { scrollLeft, scrollTop } = panel;
  fill(panel, ...make());
  panel.scrollTo(scrollLeft, scrollTop);
  const successor = focused && controlsLike(panel, identity)[rank];
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
  if (successor instanceof HTMLTextAreaElement && focused instanceof HTMLTextAreaElement) {
    successor.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  }
  focusMoving = false; // removing the old control blurred it
}

/** Whether the focused box holds text that no edit has taken yet. */
export function hasUncommittedText() {
  const box = document.activeElement;
  return box instanceof HTMLTextAreaElement && box.value !== box.defaultValue;
}

/** Makes the focused box hand over its text. */
export function commitText() {
  if (hasUncommittedText()) /** @type {HTMLElement} */ (document.activeElement).blur();
}
