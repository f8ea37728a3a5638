// One decision as indented lines: the nodes tried, their conditions and values, and what those read.
import { byId, element, fill } from "#shared/dom.js";

/** @import { Trace } from "#replay/traces.js" */

const SIGNS = { running: "▶", success: "✓", failure: "✕" };
const MARGIN_PIXELS = 24;

export class Steps {
  #list = byId("steps", HTMLElement);
  #path = "";

  /**
   * Scrolls only when the decision changes, so that one can read on.
   * @param {Trace} trace
   * @param {number} agent
   */
  show(trace, agent) {
    const lines = stepLines(trace);
    const path = `${agent} ${trace.brain.name} ${trace.node}`;
    fill(this.#list, ...lines);
    if (path !== this.#path) {
      this.#path = path;
      // The acting node is centred, unless that would hide the value that chose it.
      const acting = lines.findLast((line) => line.matches(".running"))?.offsetTop ?? 0;
      const chosen = lines.findLast((line) => line.matches(".chosen"))?.offsetTop ?? Infinity;
      this.#list.scrollTop = Math.min(acting - this.#list.clientHeight / 2, chosen - MARGIN_PIXELS);
    }
  }
}

/** @param {Trace} trace */
function stepLines({ brain, steps, node: acting }) {
  const active = new Set();
  for (let node = acting; node >= 0; node = brain.nodes[node].parent) active.add(node);
  /** @type {HTMLElement[]} */
  const lines = [];
  /** @type {{line: HTMLElement, node: number}[]} */
  const open = [];
  /** @param {string} kind @param {(Node | string)[]} content */
  const add = (kind, ...content) => {
    const line = element("div", { class: kind }, ...content);
    line.style.setProperty("--depth", String(open.length));
    lines.push(line);
    return line;
  };
  const dim = (/** @type {string} */ text) => element("span", { class: "dim" }, text);

  for (const { kind, node, status, label, text, value } of steps) {
    if (kind === "enter") {
      open.push({ line: add("node", brain.nodes[node].title), node });
    } else if (kind === "leave") {
      const line = open.pop()?.line;
      line?.classList.add(status);
      line?.prepend(`${SIGNS[status]} `);
    } else if (kind === "input") {
      lines.at(-1)?.append(" ", element("span", { class: "input" }, `${text} = ${value}`));
    } else if (kind === "halt") {
      add("note", `halts ${brain.nodes[node].title}`);
    } else if (kind === "note") {
      add("note", text);
    } else {
      const owner = node === open.at(-1)?.node ? "" : `[${brain.nodes[node]?.label}] `;
      const chosen = owner && kind === "value" && active.has(node);
      const result = element("b", { class: kind === "test" ? value : "" }, value);
      add(chosen ? "value chosen" : "value", dim(`${owner}${label} `), text, dim(" → "), result);
    }
  }
  return lines;
}
