// Buttons, dialogs and notices.
import { byId, element, fill } from "#shared/dom.js";

/** @import { Child, Props } from "#shared/dom.js" */

const NOTICE_MILLISECONDS = 6000;
let noticeTimer = 0;

/** @param {Child} label @param {(event: MouseEvent) => unknown} action @param {Props} props */
export function button(label, action, props = {}) {
  const onclick = (/** @type {MouseEvent} */ event) => void guarded(() => action(event));
  return element("button", { type: "button", onclick, ...props }, label);
}

/** A button with a sign for a label. @param {string} sign @param {string} title @param {() => unknown} action */
export const signButton = (sign, title, action) =>
  button(sign, action, { class: "sign", title, "aria-label": title });

/** Runs an action, and shows why if it fails. @param {() => unknown} action */
export async function guarded(action) {
  try {
    await action();
  } catch (error) {
    if (!(error instanceof Error) || error.name !== "Error") throw error;
    notice(error.message);
  }
}

/** @param {string} text */
export function notice(text) {
  const box = byId("notice", HTMLElement);
  fill(box, text);
  box.togglePopover(true);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => box.hidePopover(), NOTICE_MILLISECONDS);
}

/** @param {string} title @param {...Child} children */
export function openDialog(title, ...children) {
  const close = signButton("✕", "Close", () => box.close());
  const top = element("header", {}, element("h1", { class: "grow cut" }, title), close);
  const box = element("dialog", { "aria-label": title, onclose: () => box.remove() }, top);
  box.append(element("div", { class: "stack" }, ...children));
  document.body.append(box);
  box.showModal();
  return box;
}

/** A dialog that stays while `action` throws or gives false. @param {string} title @param {Child[]} rows @param {string} verb @param {() => unknown} action */
export function ask(title, rows, verb, action) {
  const fault = element("p", { class: "bad", role: "alert" });
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    submit.disabled = true;
    try {
      fill(fault);
      if ((await action()) !== false) box.close();
    } catch (error) {
      fill(fault, error instanceof Error && error.message);
    }
    submit.disabled = false;
  };
  // The second half of a double click must not answer a warning that the first brought up.
  const onclick = (/** @type {MouseEvent} */ event) => event.detail > 1 && event.preventDefault();
  const submit = element("button", { class: "primary", onclick }, verb);
  const box = openDialog(
    title,
    element("form", { class: "stack", onsubmit }, ...rows, fault, submit),
  );
}

/**
 * Ignores calls while an earlier one is under way, as after a double click.
 * @template {unknown[]} Arguments @param {(...given: Arguments) => Promise<unknown>} action
 */
export function oneAtATime(action) {
  let running = false;
  return async (/** @type {Arguments} */ ...given) => {
    if (running) return;
    running = true;
    await action(...given).finally(() => (running = false));
  };
}

/** @param {string} label @param {[string, string][]} options values and texts @param {string} [value] */
export function select(label, options, value) {
  const rows = options.map(([key, text]) =>
    element("option", { value: key, selected: key === value }, text),
  );
  return element("select", { "aria-label": label }, ...rows);
}

/** @param {string} label @param {HTMLElement} control */
export const labelled = (label, control) =>
  element("label", { class: "field" }, element("span", {}, label), control);

/** @param {string} title @param {...Child} children */
export const section = (title, ...children) =>
  element("section", {}, element("h2", {}, title), ...children);

/** @param {...Child} children */
export const row = (...children) => element("div", { class: "row" }, ...children);

/** @param {string} text */
export const hint = (text) => element("p", { class: "dim" }, text);
