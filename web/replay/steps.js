// One decision as indented lines: the nodes tried, their conditions and values, and what those read.
import { byId, element, fill } from "#shared/dom.js";

/** @import { BrainNode, Thought } from "#replay/insides.js" */

const SIGNS = { running: "▶", success: "✓", failure: "✕" };

export class Steps {
  #list = byId("steps", HTMLElement);
  #path = "";

  /** Scrolls only when the decision changes, so that one can read on. @param {Thought} thought */
  show(thought) {
    const lines = stepLines(thought);
    const path = `${thought.brain.name} ${thought.node}`;
    fill(this.#list, ...lines);
    if (path !== this.#path) {
      this.#path = path;
      const acting = lines.findLast((line) => line.matches(".running"));
      this.#list.scrollTop = (acting?.offsetTop ?? 0) - this.#list.clientHeight / 2;
    }
  }
}

/** @param {Thought} thought */
function stepLines({ brain, steps }) {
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
      open.push({ line: add("node", title(brain.nodes[node])), node });
    } else if (kind === "leave") {
      const line = open.pop()?.line;
      line?.classList.add(status);
      line?.prepend(`${SIGNS[status]} `);
    } else if (kind === "input") {
      lines.at(-1)?.append(" ", element("span", { class: "input" }, `${text} = ${value}`));
    } else if (kind === "halt") {
      add("note", `halts ${title(brain.nodes[node])}`);
    } else if (kind === "note") {
      add("note", text);
    } else {
      const owner = node === open.at(-1)?.node ? "" : `${title(brain.nodes[node])}: `;
      const result = element("b", { class: kind === "test" ? value : "" }, value);
      add("value", dim(`${owner}${label} `), text, dim(" → "), result);
    }
  }
  return lines;
}

/** @param {BrainNode | undefined} node */
function title(node) {
  return node
    ? node.name || (node.kind === "do" ? node.detail : `${node.kind} ${node.detail}`.trim())
    : "";
}
