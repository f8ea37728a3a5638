// Building the page. Strings become text nodes, so users' names can never be markup.

/** @typedef {Node | string | null | undefined | false} Child */
/**
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Props
 */

/**
 * `element("button", {class: "on", onclick: play}, "Play")`
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} props attributes, and listeners as `onNAME`
 * @param {...Child} children
 */
export function element(tag, props = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(props)) {
    if (typeof value === "function") {
      made.addEventListener(name.slice("on".length), value);
    } else if (value !== undefined && value !== false) {
      made.setAttribute(name, value === true ? "" : String(value));
    }
  }
  fill(made, ...children);
  return made;
}

/** @param {Element} parent @param {...Child} children */
export function fill(parent, ...children) {
  parent.replaceChildren(.../** @type {(Node | string)[]} */ (children.filter(Boolean)));
}

/**
 * @template {Element} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) {
    throw new Error(`the page has no ${kind.name} #${id}`);
  }
  return found;
}

/** @param {string} markup an <svg> that Skirmish drew */
export function parseSvg(markup) {
  const parsed = new DOMParser().parseFromString(markup, "image/svg+xml").documentElement;
  if (!(parsed instanceof SVGSVGElement)) {
    throw new Error("not an SVG picture");
  }
  return parsed;
}

/** Whether a key press belongs to a field, and so is no shortcut. @param {Event} event */
export function isTyping(event) {
  return (
    event.target instanceof Element &&
    event.target.matches("textarea, select, input:not([type=range], [type=checkbox])")
  );
}

/** The data that web_write_page() put in the page. @returns {unknown} */
export function pageData() {
  return JSON.parse(byId("data", HTMLScriptElement).text);
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * Leaves the same text alone, which spares the browser a layout.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
