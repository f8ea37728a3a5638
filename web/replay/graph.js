// A brain as Graphviz drew it, marked with one decision: the active path, what failed, and scores.
import { Camera } from "#shared/camera.js";
import { byId, clamp, element, fill, parseSvg } from "#shared/dom.js";

/** @import { Game } from "#replay/game.js" */
/** @import { Brain } from "#replay/data.js" */
/** @import { Trace } from "#replay/traces.js" */
/** @import { Box, Point } from "#shared/camera.js" */
/** @typedef {{state: string, badge: string}} Mark */

const SVG = "http://www.w3.org/2000/svg";
const READABLE = 0.85; // pixels for each of the picture's units
const LARGEST = 1.3;
const MARGIN = 16;
// How far off centre the acting node may be: its path lies to the left, its rivals above and below.
const LEEWAY = { x: 0.9, y: 0.35 };
const GLIDE_MS = 250;
const WEIGHTS = ["score", "strength", "insistence"]; // the values by which methods choose

export class BrainGraph {
  #frame = byId("graph", HTMLElement);
  #trackButton = byId("graph-track", HTMLElement);
  /** @type {Brain | null} */
  #brain = null;
  /** @type {SVGSVGElement | null} */
  #picture = null;
  /** @type {Box} */
  #whole = { x: 0, y: 0, width: 1, height: 1 };
  #marked = "";
  #acting = 0;
  #tracking = true;
  #glide = 0;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.camera = new Camera(this.#frame, {
      closest: 4,
      closestFit: LARGEST,
      changed: () => this.#picture && this.camera.aim(this.#picture),
    });
    this.#trackButton.onclick = () => this.#track(!this.#tracking);
    byId("graph-fit", HTMLElement).onclick = () => {
      this.#track(false);
      this.camera.fit(this.#whole);
    };
    this.#frame.onwheel = this.#frame.onpointerdown = () => this.#track(false);
    new ResizeObserver(() => this.#focus(0)).observe(this.#frame);
  }

  /** @param {Trace} trace */
  show(trace) {
    const fresh = trace.brain !== this.#brain;
    if (fresh) this.#load(trace.brain);
    const marks = marksOf(trace);
    const links = linkStates(trace);
    const marked = JSON.stringify([marks, links]);
    if (this.#picture && marked !== this.#marked) {
      this.#marked = marked;
      this.#picture.querySelectorAll(".badge").forEach((badge) => badge.remove());
      marks.forEach((mark, node) => this.#mark(node, mark));
      links.forEach((state, link) => this.#setState(`l${link}`, state));
    }
    if (fresh || (trace.node >= 0 && trace.node !== this.#acting)) {
      this.#acting = Math.max(trace.node, 0);
      this.#focus(fresh ? 0 : GLIDE_MS);
    }
  }

  /** @param {Brain} brain */
  #load(brain) {
    const markup = this.game.text(brain.graph);
    this.#brain = brain;
    this.#marked = "";
    this.#picture = markup ? parseSvg(markup) : null;
    fill(this.#frame, this.#picture ?? element("p", { class: "dim" }, brain.error));
    if (this.#picture) {
      const { width, height } = this.#picture.viewBox.baseVal;
      this.#whole = { x: 0, y: -MARGIN, width: width + MARGIN, height: height + MARGIN };
      this.#picture.querySelectorAll("title").forEach((title) => title.remove());
      this.camera.fit(this.#whole);
    }
  }

  /** @param {boolean} tracking */
  #track(tracking) {
    this.#tracking = tracking;
    this.#trackButton.ariaPressed = String(tracking);
    this.#focus(GLIDE_MS);
  }

  // Shows the acting node at a size that can be read, and as much else of the decision as fits.
  /** @param {number} milliseconds */
  #focus(milliseconds) {
    cancelAnimationFrame(this.#glide);
    const acting = this.#picture?.getElementById(`n${this.#acting}`);
    const { clientWidth, clientHeight } = this.#frame;
    if (!this.#tracking || !acting || !clientWidth) return;
    const scaleFor = (/** @type {Box} */ box) =>
      Math.min(clientWidth / box.width, clientHeight / box.height);
    const tried = this.#frame.querySelectorAll(".node:not([data-state=untried])");
    const wanted = scaleFor(this.#whole) >= READABLE ? this.#whole : this.#box([acting, ...tried]);
    const needed = this.#box([acting]);
    const scale = clamp(scaleFor(wanted), READABLE, LARGEST);
    const middle = (/** @type {"x" | "y"} */ axis, /** @type {"width" | "height"} */ size) => {
      const half = (axis === "x" ? clientWidth : clientHeight) / scale / 2;
      const centre = needed[axis] + needed[size] / 2;
      const fits = wanted[size] <= 2 * half + 1;
      const leeway = fits ? Infinity : Math.max(half - needed[size] / 2, 0) * LEEWAY[axis];
      return clamp(wanted[axis] + wanted[size] / 2, centre - leeway, centre + leeway);
    };
    this.#glideTo({ x: middle("x", "width"), y: middle("y", "height") }, scale, milliseconds);
  }

  /** In the picture's units, with a margin. @param {Element[]} nodes @returns {Box} */
  #box(nodes) {
    const { view, scale } = this.camera;
    const frame = this.#frame.getBoundingClientRect();
    const boxes = nodes.map((node) => node.getBoundingClientRect());
    const left = Math.min(...boxes.map((box) => box.left));
    const top = Math.min(...boxes.map((box) => box.top));
    return {
      x: view.x + (left - frame.left) / scale - MARGIN,
      y: view.y + (top - frame.top) / scale - MARGIN,
      width: (Math.max(...boxes.map((box) => box.right)) - left) / scale + 2 * MARGIN,
      height: (Math.max(...boxes.map((box) => box.bottom)) - top) / scale + 2 * MARGIN,
    };
  }

  /** @param {Point} to @param {number} scale @param {number} milliseconds */
  #glideTo(to, scale, milliseconds) {
    const { view, scale: firstScale } = this.camera;
    const began = performance.now();
    const move = () => {
      const left = milliseconds && Math.max(1 - (performance.now() - began) / milliseconds, 0) ** 2;
      const x = to.x + left * (view.x + view.width / 2 - to.x);
      const y = to.y + left * (view.y + view.height / 2 - to.y);
      this.camera.centre({ x, y }, scale + left * (firstScale - scale));
      if (left) this.#glide = requestAnimationFrame(move);
    };
    move();
  }

  /** @param {string} id @param {string} state */
  #setState(id, state) {
    const group = this.#picture?.getElementById(id);
    group?.setAttribute("data-state", state);
    return group;
  }

  /** @param {number} node @param {Mark} mark */
  #mark(node, { state, badge }) {
    const group = this.#setState(`n${node}`, state);
    this.#setState(`e${node}`, state === "failure" ? "weighed" : state);
    if (badge && group instanceof SVGGraphicsElement) {
      const { x, y, width } = group.getBBox();
      const length = 10 + 7 * badge.length;
      const pill = shape("g", { class: "badge", transform: `translate(${x + width} ${y})` });
      pill.append(
        shape("rect", { x: 10 - length, y: -11, width: length, height: 17, rx: 8 }),
        shape("text", { x: 10 - length / 2, y: 1.5 }, badge),
      );
      group.append(pill);
    }
  }
}

/** One for each node. @param {Trace} trace @returns {Mark[]} */
function marksOf({ brain, steps, node: acting }) {
  const marks = brain.nodes.map(() => ({ state: "untried", badge: "" }));
  for (const { kind, node, status, label, value } of steps) {
    const mark = marks[node];
    if (!mark) continue;
    if (kind === "leave") mark.state = status;
    else if (mark.state === "untried" && kind !== "halt") mark.state = "weighed";
    if (kind === "value" && WEIGHTS.includes(label)) mark.badge = value;
    if (kind === "test" && label === "test") mark.badge = value;
    if (kind === "test" && label === "if" && value === "false") {
      Object.assign(mark, { state: "failure", badge: "false" });
    }
  }
  for (let node = acting; marks[node]; node = brain.nodes[node].parent) {
    marks[node].state = "running";
  }
  return marks;
}

/** For each transition, how its condition came out. @param {Trace} trace */
function linkStates({ brain, steps }) {
  const tests = steps.filter(({ kind }) => kind === "test");
  return brain.links.map(({ from, label }) => {
    const test = tests.find(({ node, text }) => node === from && text === label);
    return !test ? "untried" : test.value === "true" ? "running" : "failure";
  });
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS(SVG, tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
  made.textContent = text;
  return made;
}
