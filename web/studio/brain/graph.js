// Draws a brain's nodes as cards, where Graphviz puts them.
import { Camera } from "#shared/camera.js";
import { element, fill } from "#shared/dom.js";
import {
  CONDITION,
  isMany,
  itemField,
  keyOf,
  linksOf,
  slotsOf,
  titleOf,
} from "#studio/brain/nodes.js";
import { entries, get, isContainer, same } from "#studio/files/json.js";
import { call } from "#studio/files/server.js";
import { toText } from "#studio/forms/form.js";
import { METHODS } from "#studio/forms/tables.js";

/** @import { Child } from "#shared/dom.js" */
/** @import { BrainNode } from "#studio/brain/nodes.js" */
/** @import { Problem } from "#studio/files/doc.js" */
/**
 * @typedef {object} GraphListener
 * @property {(id: string | undefined, event: MouseEvent | KeyboardEvent) => void} clicked
 * @property {(id: string) => void} opened by a double click
 * @property {(id: string, target: string, side: number) => void} dropped above (-1), on or below it
 * @property {(id: string, target: string) => void} connected from a card's port to another card
 */

const POINTS_AN_INCH = 72;
const DRAG_SLACK = 5;
const READABLE_SCALE = 0.9;
const PROBLEMS_SHARE = 0.25; // of the frame, at its bottom, which the list of problems can cover

/** @param {string} tag @param {Record<string, string | number>} attributes @param {...Child} children */
export function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, `${value}`);
  fill(made, ...children);
  return made;
}

/** The class that colours it. @param {import("#studio/forms/tables.js").Kind} kind */
export function colourOf(kind) {
  if (METHODS.includes(kind)) return "method";
  if (!kind.family) return { do: "action", use: "use", if: "condition" }[kind.name] ?? "effect";
  const first = kind.keys[0];
  return !itemField(first).node ? "condition" : isMany(first) ? "composite" : "decorator";
}

/** @param {string} label @param {string} text */
const line = (label, text) =>
  element("div", { class: "line" }, label && element("i", {}, `${label} `), text);

/** @param {BrainNode} node */
function details(node) {
  const skipped = ["method", "name", "note", "$schema", "params", "define", "initial"];
  const structural = [...slotsOf(node).map((slot) => slot.name), "next", "any"];
  const lines = entries(node.value).flatMap(([key, value]) => {
    if ([...skipped, ...structural].some((name) => same(name, key))) return [];
    const nested = entries(value).some(([, item]) => isContainer(item));
    const names = entries(value).map(([name, item]) => get(item, ["input"]) ?? name);
    const text = !nested
      ? toText(value)
      : names.every(Number.isInteger)
        ? `${names.length}`
        : names.join(", ");
    return line(same(key, node.kind.name) && node.kind !== CONDITION ? "" : `${key}`, text);
  });
  const exits = linksOf(node).map(({ record }) => {
    const reasons = [get(record, ["on"]), get(record, ["if"])].filter((why) => why !== undefined);
    const to = element("b", {}, `→ ${toText(get(record, ["to"]))} `);
    return element("div", { class: "line exit cut" }, to, reasons.map(toText).join(", "));
  });
  return [...lines, ...exits];
}

/** @param {BrainNode} node @param {Problem[]} problems */
function card(node, problems) {
  const { slot, kind, parent } = node;
  const starts = parent && keyOf(node) && same(get(parent.value, ["initial"]), keyOf(node));
  const order = slot?.item ? `${Number(node.path.at(-1)) + 1}` : starts ? "start" : "";
  const role = order || (slot && !isMany(slot) && slot.name !== parent?.kind.name && slot.name);
  const kindName = kind.name.replaceAll("_", " ");
  const head = element(
    "header",
    {},
    role && element("small", {}, role),
    element("b", { class: "cut" }, titleOf(node) || kindName),
    titleOf(node) && element("em", {}, kindName),
  );
  // The place within the node tells which of its keys or parameters is meant.
  const faults = problems.map(({ text, warning }) =>
    element(
      "p",
      { class: warning ? "warning" : "bad" },
      text.slice(node.id.length).replace(/^[.:] ?/, ""),
    ),
  );
  const state = problems.some((problem) => !problem.warning) ? "faulty" : "";
  const props = {
    class: `card ${colourOf(kind)} ${state}`,
    "data-node": node.id,
    tabindex: 0,
    role: "treeitem",
    title: toText(get(node.value, ["note"])),
  };
  const port = element("span", { class: "port", title: "Drag to another node to connect" });
  return element("div", props, head, ...details(node), ...faults, port);
}

/** The arrows among these nodes. A state that transitions reach needs none from its machine. @param {BrainNode[]} nodes */
function arrowsOf(nodes) {
  const links = nodes.flatMap(linksOf).filter(({ to }) => to && nodes.includes(to));
  const reached = (/** @type {BrainNode} */ node) =>
    links.some((link) => link.to === node && link.from !== node) &&
    !same(get(node.parent?.value, ["initial"]), keyOf(node));
  const branches = nodes.slice(1).filter((node) => !reached(node));
  const all = [
    ...branches.map((to) => ({ from: to.parent, to, link: false })),
    ...links.map(({ from, to }) => ({ from, to, link: true })),
  ];
  const index = new Map(nodes.map((node, i) => [/** @type {unknown} */ (node), i]));
  return new Map(all.map(({ from, to, link }) => [`${index.get(from)} ${index.get(to)}`, link]));
}

export class Graph {
  /** @type {Map<string, HTMLElement>} */
  #cards = new Map();
  #layout = { request: "", plain: "" };
  #ticket = 0;
  /** @type {string[]} */
  #marked = [];
  /** @type {string | undefined} */
  #top;

  /** @param {GraphListener} listener */
  constructor(listener) {
    this.listener = listener;
    this.world = element("div", { class: "world", role: "tree", "aria-label": "Nodes" });
    this.wire = shape("line", { class: "wire" });
    this.frame = element("div", { class: "frame graph grow" }, this.world);
    this.camera = new Camera(this.frame, {
      closest: 2.5,
      closestFit: 1.15,
      pans: (event) => event.button !== 0 || cardAt(event) === undefined,
      clicked: (_, event) => listener.clicked(undefined, event),
      changed: () => {
        const { x, y, scale } = this.camera;
        this.world.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
      },
    });
    this.frame.addEventListener("pointerdown", (event) => this.#press(event));
    this.world.addEventListener("keydown", (event) => this.#key(event));
    this.world.addEventListener("focusin", ({ target }) => {
      if (target instanceof HTMLElement && target.matches(":focus-visible"))
        this.show(target.dataset.node);
    });
    this.frame.addEventListener("dblclick", (event) => {
      const id = cardAt(event)?.dataset.node;
      if (id !== undefined) listener.opened(id);
    });
  }

  /** @param {BrainNode[]} nodes the top one first @param {Map<BrainNode, Problem[]>} problems */
  async draw(nodes, problems) {
    const ticket = ++this.#ticket;
    const cards = nodes.map((node) => card(node, problems.get(node) ?? []));
    const ruler = element("div", { class: "ruler" }, ...cards);
    document.body.append(ruler);
    const boxes = cards.map((made) => [made.offsetWidth, made.offsetHeight]);
    ruler.remove();
    const arrows = arrowsOf(nodes);
    const ends = [...arrows.keys()].map((pair) => pair.split(" ").map(Number));
    const request = { boxes, arrows: ends, tree: ![...arrows.values()].includes(true) };
    const text = JSON.stringify(request);
    const { plain } = text === this.#layout.request ? this.#layout : await call("layout", request);
    if (ticket !== this.#ticket) return;
    this.#layout = { request: text, plain };
    const focused = this.world.contains(document.activeElement);
    this.#cards = new Map(nodes.map((node, i) => [node.id, cards[i]]));
    const size = this.#arrange(plain, nodes, cards, arrows);
    if (this.#top !== nodes[0].id || !this.camera.moved) this.camera.fit({ x: 0, y: 0, ...size });
    this.#top = nodes[0].id;
    this.mark(this.#marked);
    if (focused) (this.#cards.get(this.#marked[0]) ?? cards[0]).focus({ preventScroll: true });
  }

  /** Pans to a card that isn't wholly in view, and zooms in on one too small to read. @param {string | undefined} id */
  show(id, readable = false) {
    const made = id === undefined ? undefined : this.#cards.get(id);
    if (!made) return;
    const [box, frame] = [made.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    const bottom = frame.bottom - frame.height * PROBLEMS_SHARE;
    const inView =
      box.left >= frame.left &&
      box.right <= frame.right &&
      box.top >= frame.top &&
      box.bottom <= bottom;
    const scale = Math.max(this.camera.scale, readable ? READABLE_SCALE : 0);
    if (inView && scale === this.camera.scale) return;
    const { x, y, scale: now } = this.camera;
    const middle = {
      x: (box.left + box.width / 2 - frame.left - x) / now,
      y: (box.top + box.height / 2 - frame.top - y) / now,
    };
    this.camera.centre(middle, scale);
  }

  /** Space and Enter select the focused card, and Enter then steps into it. @param {KeyboardEvent} event */
  #key(event) {
    const id = event.target instanceof HTMLElement ? event.target.dataset.node : undefined;
    if (id === undefined || ![" ", "Enter"].includes(event.key)) return;
    event.preventDefault();
    const again = event.key === "Enter" && !event.shiftKey && this.#marked.includes(id);
    if (again) this.listener.opened(id);
    else this.listener.clicked(id, event);
  }

  /** @param {string[]} ids */
  mark(ids) {
    this.#marked = ids;
    for (const [id, made] of this.#cards) {
      made.classList.toggle("selected", ids.includes(id));
      made.ariaSelected = `${ids.includes(id)}`;
    }
    for (const arrow of this.world.querySelectorAll("path[data-from]")) {
      arrow.classList.toggle("selected", ids.includes(arrow.getAttribute("data-from") ?? ""));
    }
  }

  /** @param {string} plain Graphviz's output @param {BrainNode[]} nodes @param {HTMLElement[]} cards @param {Map<string, boolean>} arrows */
  #arrange(plain, nodes, cards, arrows) {
    const rows = plain.split("\n").map((text) => text.split(" "));
    const pixels = (/** @type {string} */ inches) => Number(inches) * POINTS_AN_INCH;
    const [width, height] = rows[0].slice(2).map(pixels);
    const paths = [];
    for (const [what, first, ...rest] of rows) {
      if (what === "node") {
        const [x, y, across, down] = rest.map(pixels);
        cards[Number(first)].style.translate = `${x - across / 2}px ${height - y - down / 2}px`;
      } else if (what === "edge") {
        const numbers = rest.slice(2, 2 + 2 * Number(rest[1])).map(pixels);
        const [x, y, ...curve] = numbers.map((value, i) => (i % 2 ? height - value : value));
        const kind = arrows.get(`${first} ${rest[0]}`) ? "link" : "branch";
        const from = nodes[Number(first)].id;
        paths.push(
          shape("path", { d: `M${x} ${y}C${curve.join(" ")}`, class: kind, "data-from": from }),
        );
      }
    }
    const tip = {
      id: "head",
      viewBox: "0 0 6 6",
      refX: 6,
      refY: 3,
      markerWidth: 5,
      markerHeight: 5,
      orient: "auto",
    };
    const head = shape("marker", tip, shape("path", { d: "M0 0L6 3L0 6Z" }));
    fill(this.world, shape("svg", { width, height }, head, ...paths, this.wire), ...cards);
    return { width, height };
  }

  /** @param {PointerEvent} press */
  #press(press) {
    const source = cardAt(press);
    const id = source?.dataset.node;
    if (!source || id === undefined || press.button !== 0) return;
    const wiring = press.target instanceof Element && press.target.matches(".port");
    const start = this.camera.toWorld(press);
    const gesture = new AbortController();
    let dragging = false;
    /** @type {HTMLElement | undefined} */
    let target;
    const move = (/** @type {PointerEvent} */ event) => {
      dragging ||= Math.hypot(event.x - press.x, event.y - press.y) > DRAG_SLACK;
      if (!dragging) return;
      const { x, y } = this.camera.toWorld(event);
      source.classList.add("lifted");
      if (wiring) this.#stretch({ x1: start.x, y1: start.y, x2: x, y2: y });
      else source.style.transform = `translate(${x - start.x}px, ${y - start.y}px)`;
      delete target?.dataset.drop;
      target = cardAt(event);
      const { top = 0, height = 1 } = target?.getBoundingClientRect() ?? {};
      const side = wiring ? 0 : Math.trunc(((event.y - top) / height - 0.5) * 3.9);
      if (target) target.dataset.drop = `${side}`;
    };
    const release = (/** @type {PointerEvent} */ event) => {
      gesture.abort();
      const [other, side] = [target?.dataset.node, Number(target?.dataset.drop)];
      delete target?.dataset.drop;
      source.classList.remove("lifted");
      source.style.transform = "";
      this.#stretch({ x1: 0, y1: 0, x2: 0, y2: 0 });
      if (!dragging) this.listener.clicked(id, event);
      else if (other !== undefined && wiring) this.listener.connected(id, other);
      else if (other !== undefined) this.listener.dropped(id, other, side);
    };
    addEventListener("pointermove", move, gesture);
    addEventListener("pointerup", release, gesture);
  }

  /** @param {Record<string, number>} ends */
  #stretch(ends) {
    for (const [name, value] of Object.entries(ends)) this.wire.setAttribute(name, `${value}`);
  }
}

/** @param {MouseEvent} event @returns {HTMLElement | undefined} */
function cardAt(event) {
  return document.elementFromPoint(event.x, event.y)?.closest(".card") ?? undefined;
}
