// The level editor: its tools, and what the pointer and the keys do with them.
import { Camera, distance } from "#shared/camera.js";
import { clamp, element } from "#shared/dom.js";
import { agentIcon } from "#shared/figures.js";
import { callEngine } from "#studio/files/folder.js";
import { fromPlain } from "#studio/files/json.js";
import { refill } from "#studio/forms/refill.js";
import { ask, button, guarded, hint, labelled, select } from "#studio/forms/widgets.js";
import { mirror } from "#studio/level/mirror.js";
import { levelPanels, piecePanels, typePanels } from "#studio/level/panels.js";
import { drawLevel, knobOf } from "#studio/level/picture.js";
import {
  append,
  degrees,
  mapOf,
  paintStroke,
  piecesOf,
  position,
  removePieces,
  singleOut,
  SQUADS,
} from "#studio/level/pieces.js";

/** @import { Box, Point } from "#shared/camera.js" */
/** @import { Doc, Problem } from "#studio/files/doc.js" */
/** @import { Json } from "#studio/files/json.js" */
/** @import { Piece, Scene } from "#studio/level/pieces.js" */
/** @typedef {(at: Point) => void} Drag */

/** @type {Record<string, string | undefined>} */
const TERRAINS = { Wall: "#", Water: "~", Cover: "+", Floor: "." };
/** What each tool that places a prop writes beside `at`. @type {Record<string, (squad: string) => Record<string, Json>>} */
const PROPS = {
  Flag: (squad) => ({ tags: ["flag"], squad, radius: 1.5 }),
  Zone: () => ({ tags: ["zone"], radius: 3 }),
  Goal: () => ({ tags: ["goal"], radius: 3 }),
  Mine: () => ({ tags: ["mine"], radius: 1, amount: 10 }),
  Prop: () => ({ tags: ["crate"] }),
};
const GRIP_PIXELS = 9;
const TURN_STEP = 15;

const snap = (/** @type {number} */ value) => Math.round(2 * value) / 2;

export class LevelEditor {
  /** @type {Scene} */
  scene = {};
  /** @type {Piece[]} */
  pieces = [];
  type = "soldier";
  /** @type {Set<string>} */
  #selected = new Set();
  #tool = "Select";
  #squad = SQUADS[0];
  #brush = 1;
  #tab = "Level";
  /** @type {Box | undefined} */
  #outline;

  /** @param {Doc} doc @param {(path: string, kind: string) => unknown} open another file */
  constructor(doc, open) {
    this.doc = doc;
    this.open = open;
    this.map = mapOf(doc, {});
    this.canvas = element("canvas", { "aria-label": "Map" });
    const frame = element("div", { class: "frame grow" }, this.canvas);
    this.camera = new Camera(frame, {
      closest: 120,
      closestFit: 48,
      pans: (event) => event.button !== 0,
      changed: () => this.#draw(),
    });
    frame.addEventListener("contextmenu", (event) => event.preventDefault());
    frame.addEventListener("pointerdown", (event) => void guarded(() => this.#press(event)));
    frame.addEventListener("pointermove", (event) => this.#hover(this.camera.toWorld(event)));
    frame.addEventListener("pointerleave", () => this.#hover(undefined));
    this.tools = element("div", { class: "palette" });
    this.stage = element("div", { class: "stage" }, this.tools, frame);
    this.panel = element("div");
  }

  get chosen() {
    return this.pieces.filter((piece) => this.#selected.has(piece.id));
  }

  /** Asks the engine about the level as it is now. */
  async check() {
    const { errors, layers, ...scene } = await callEngine("scene", { scenario: this.doc.path });
    /** @type {Record<string, number> | undefined} */
    let stats;
    for (const agent of scene.agents ?? []) stats = agent.stats ??= stats;
    this.scene = scene;
    this.doc.layers = layers.map(fromPlain);
    this.doc.report(errors);
  }

  render() {
    const { width, height } = this.map;
    this.map = mapOf(this.doc, this.scene);
    this.pieces = piecesOf(this.doc, this.scene);
    if (this.map.width !== width || this.map.height !== height || !this.camera.moved) {
      this.camera.fit({ x: 0, y: 0, width: this.map.width, height: this.map.height });
    }
    this.#draw();
    refill(this.tools, () => this.#palette());
    refill(this.panel, () => this.#panels());
  }

  /** @param {Problem} problem */
  reveal(problem) {
    const within = this.pieces.filter((piece) => this.doc.problemsAt(piece.path).includes(problem));
    this.#tab = problem.text.startsWith("types") ? "Types" : "Level";
    this.#select(within.slice(-1));
  }

  /** @param {string} key such as "Delete" or "Ctrl+a" @returns {(() => unknown) | undefined} */
  shortcut(key) {
    const nudge = (/** @type {number} */ x, /** @type {number} */ y) => () =>
      this.#move(this.chosen, x, y);
    return {
      Delete: () => this.#remove(),
      Backspace: () => this.#remove(),
      Escape: () => this.#pick("Select"),
      "Ctrl+a": () => this.#select(this.pieces),
      q: () => this.#turn((agent) => agent.facing - TURN_STEP),
      e: () => this.#turn((agent) => agent.facing + TURN_STEP),
      ArrowLeft: nudge(-1, 0),
      ArrowRight: nudge(1, 0),
      ArrowUp: nudge(0, -1),
      ArrowDown: nudge(0, 1),
    }[key];
  }

  #draw() {
    drawLevel(this, this.#outline);
  }

  /** @param {Piece[]} pieces */
  #select(pieces) {
    this.#selected = new Set(pieces.map(({ id }) => id));
    this.render();
  }

  /** @param {string} tool */
  #pick(tool) {
    this.#tool = tool;
    this.#select([]);
  }

  #palette() {
    const toggle = (
      /** @type {string} */ name,
      /** @type {boolean} */ on,
      /** @type {() => void} */ action,
      look = "",
    ) => button(name, action, { "aria-pressed": `${on}`, class: look });
    const tool = (/** @type {string} */ name) =>
      toggle(name, this.#tool === name, () => this.#pick(name), TERRAINS[name] && `ground ${name}`);
    const group = (/** @type {string} */ name, /** @type {HTMLElement[]} */ ...children) =>
      element("div", { role: "group", "aria-label": name }, element("h2", {}, name), ...children);
    const brush = select(
      "Brush",
      [1, 2, 3, 5, 9].map((size) => [`${size}`, `${size} m`]),
      `${this.#brush}`,
    );
    brush.addEventListener("change", () => (this.#brush = Number(brush.value)));
    const squads = SQUADS.map((squad) => {
      const choose = () => {
        this.#squad = squad;
        this.render();
      };
      return toggle(squad, squad === this.#squad, choose, squad);
    });
    const types = (this.scene.types ?? []).map(({ name }) => {
      const choose = () => {
        this.type = name;
        this.#pick("Agent");
      };
      const made = toggle(name, this.#tool === "Agent" && this.type === name, choose);
      made.prepend(agentIcon(this.#squad, name));
      return made;
    });
    const edits = [
      button("Delete", () => this.#remove(), { disabled: !this.chosen.length }),
      button("Mirror", () => this.#askToMirror()),
      button("Fit", () => this.camera.fit()),
    ];
    return [
      group("Edit", tool("Select"), ...edits),
      group("Paint", ...Object.keys(TERRAINS).map(tool), brush),
      group("Squad", ...squads),
      group("Agents", ...types),
      group("Places", ...["Base", ...Object.keys(PROPS), "Door"].map(tool)),
    ];
  }

  #panels() {
    if (this.chosen.length) return piecePanels(this, this.chosen);
    const tabs = ["Level", "Types"].map((name) => {
      const choose = () => {
        this.#tab = name;
        this.render();
      };
      return button(name, choose, { role: "tab", "aria-selected": `${name === this.#tab}` });
    });
    return [
      element("div", { class: "tabs", role: "tablist" }, ...tabs),
      ...(this.#tab === "Types" ? typePanels(this) : levelPanels(this)),
    ];
  }

  #askToMirror() {
    const keep = select(
      "keep",
      ["left", "right", "top", "bottom"].map((half) => [half, `the ${half} half`]),
    );
    const how = select("image", [
      ["turned", "turned half round"],
      ["reflected", "reflected"],
    ]);
    const rows = [
      labelled("keep", keep),
      labelled("image", how),
      hint("Terrain, places and the squad in that half are copied. Brains stay as they are."),
    ];
    ask("Mirror one half", rows, "Mirror", () =>
      this.doc.edit(() =>
        mirror(this.doc, this.scene, this.map, keep.value, how.value === "turned"),
      ),
    );
  }

  #remove() {
    const { chosen } = this;
    this.#selected.clear();
    this.doc.edit(() => removePieces(this.doc, this.scene, chosen));
    this.render();
  }

  /** @param {Piece[]} pieces as they stood @param {number} right @param {number} down @param {unknown} [gesture] */
  #move(pieces, right, down, gesture) {
    const { doc, map } = this;
    const stood = new Map(pieces.map((piece) => [piece.id, piece]));
    const move = (/** @type {Piece} */ piece) => {
      const { x, y } = stood.get(piece.id) ?? piece;
      const centre = {
        x: clamp(snap(x + right), 0.5, map.width - 0.5),
        y: clamp(snap(y + down), 0.5, map.height - 0.5),
      };
      doc.set(piece.spot, position(piece, centre));
    };
    doc.edit(() => singleOut(doc, this.scene, pieces).forEach(move), gesture);
  }

  /** @param {(agent: Piece) => number} facing @param {unknown} [gesture] */
  #turn(facing, gesture) {
    const { doc } = this;
    const agents = this.chosen.filter(({ kind }) => kind === "agent");
    const turn = (/** @type {Piece} */ agent) =>
      doc.set(
        [...agent.path, "facing"],
        (Math.round(facing(agent) / TURN_STEP) * TURN_STEP + 720) % 360,
      );
    doc.edit(() => singleOut(doc, this.scene, agents).forEach(turn), gesture);
  }

  /** @param {Point | undefined} at */
  #hover(at) {
    if (this.#tool === "Select") return;
    const size = TERRAINS[this.#tool] ? this.#brush : 1;
    this.#outline = at && {
      x: Math.round(at.x - size / 2),
      y: Math.round(at.y - size / 2),
      width: size,
      height: size,
    };
    this.#draw();
  }

  /** @param {PointerEvent} press */
  #press(press) {
    if (press.button !== 0) return;
    const at = this.camera.toWorld(press);
    const symbol = TERRAINS[this.#tool];
    const drag = symbol
      ? this.#paint(at, symbol, press)
      : this.#tool === "Select"
        ? this.#grab(at, press)
        : this.#place(at);
    const gesture = new AbortController();
    const release = () => {
      gesture.abort();
      this.#outline = undefined;
      this.#draw();
    };
    addEventListener(
      "pointermove",
      (event) => void guarded(() => drag?.(this.camera.toWorld(event))),
      gesture,
    );
    addEventListener("pointerup", release, gesture);
  }

  /** @param {Point} start @param {string} symbol @param {PointerEvent} press @returns {Drag} */
  #paint(start, symbol, press) {
    let last = start;
    const stroke = (/** @type {Point} */ at) => {
      this.doc.edit(() => paintStroke(this.doc, this.map, last, at, symbol, this.#brush), press);
      last = at;
    };
    stroke(start);
    return stroke;
  }

  /** @param {Point} point @returns {undefined} */
  #place({ x, y }) {
    const { doc, map } = this;
    if (x < 0 || y < 0 || x >= map.width || y >= map.height) return;
    const [tool, squad] = [this.#tool, this.#squad];
    const cell = [Math.floor(x), Math.floor(y)];
    const at = cell.map((edge) => edge + 0.5);
    doc.edit(() => {
      const homeless = tool === "Agent" && doc.get([squad, "base"]) === undefined;
      if (tool === "Base" || homeless) doc.set([squad, "base"], at);
      if (tool === "Agent") append(doc, [squad, "agents"], { type: this.type, at });
      if (tool === "Door") append(doc, ["doors"], { at: cell });
      if (tool in PROPS) append(doc, ["props"], { ...PROPS[tool](squad), at });
    });
  }

  /** Turns, moves or selects, by what lies under the pointer. @param {Point} start @param {PointerEvent} press @returns {Drag} */
  #grab(start, press) {
    const { scale } = this.camera;
    const grip = GRIP_PIXELS / scale;
    const turned = this.chosen.find(
      (piece) => piece.kind === "agent" && distance(knobOf(piece, scale), start) < grip,
    );
    if (turned) return (at) => this.#turn(() => degrees(at.x - turned.x, at.y - turned.y), press);

    const near = this.pieces.filter(
      (piece) => distance(piece, start) < Math.max(piece.radius * 1.2, grip),
    );
    const [hit] = near.reverse().sort((a, b) => a.radius - b.radius);
    const kept = press.shiftKey ? this.chosen : [];
    if (!hit) {
      this.#select(kept);
      return (at) => {
        const [x, y] = [Math.min(at.x, start.x), Math.min(at.y, start.y)];
        const [width, height] = [Math.abs(at.x - start.x), Math.abs(at.y - start.y)];
        this.#outline = { x, y, width, height };
        this.#select([
          ...kept,
          ...this.pieces.filter(
            (p) => p.x >= x && p.x <= x + width && p.y >= y && p.y <= y + height,
          ),
        ]);
      };
    }
    if (!this.#selected.has(hit.id)) this.#select([...kept, hit]);
    else if (press.shiftKey) this.#select(kept.filter((piece) => piece !== hit));
    const { chosen } = this;
    let dragging = false;
    return (at) => {
      dragging ||= distance(at, start) > grip / 2;
      if (dragging) this.#move(chosen, at.x - start.x, at.y - start.y, press);
    };
  }
}
