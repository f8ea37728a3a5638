// The level editor: its tools, and what the pointer and the keys do with them.
import { Camera, distance } from "#shared/camera.js";
import { clamp, element } from "#shared/dom.js";
import { agentIcon } from "#shared/figures.js";
import { callEngine } from "#studio/files/folder.js";
import { record } from "#studio/files/json.js";
import { refill } from "#studio/forms/refill.js";
import { ask, button, guarded, hint, labelled, select } from "#studio/forms/widgets.js";
import { takeScene, withoutNewErrors } from "#studio/level/engine.js";
import { levelPanels, typePanels } from "#studio/level/level_panels.js";
import { mirror } from "#studio/level/mirror.js";
import { drawLevel, GRIP_PIXELS, knobOf, pieceAt } from "#studio/level/picture.js";
import { piecePanels } from "#studio/level/piece_panels.js";
import {
  append,
  degrees,
  isRemovable,
  keepingDefaultPlaces,
  movePieces,
  piecesOf,
  removePieces,
  setTrait,
  SQUADS,
  squadsOf,
} from "#studio/level/pieces.js";
import { changeRosters } from "#studio/level/roster.js";
import { mapOf, paintStroke } from "#studio/level/terrain.js";
import { typeNames } from "#studio/level/types.js";

/** @import { Box, Point } from "#shared/camera.js" */
/** @import { Doc, Problem } from "#studio/files/doc.js" */
/** @import { Json } from "#studio/files/json.js" */
/** @import { Scene } from "#studio/level/engine.js" */
/** @import { Piece } from "#studio/level/pieces.js" */
/** @typedef {(at: Point) => void} Drag */

/** @type {Record<string, string | undefined>} */
const TERRAINS = { Wall: "#", Water: "~", Cover: "+", Floor: "." };
/** What each tool that places a prop writes beside `at`. @type {Record<string, (squad: string) => {tags: string[]} & Record<string, Json | undefined>>} */
const PROPS = {
  Flag: (squad) => ({
    tags: ["flag"],
    squad: squad === "neutral" ? undefined : squad,
    radius: 1.5,
  }),
  Zone: () => ({ tags: ["zone"], radius: 3 }),
  Goal: () => ({ tags: ["goal"], radius: 3 }),
  Mine: () => ({ tags: ["mine"], radius: 1, amount: 10 }),
  Prop: () => ({ tags: ["crate"] }),
};
const TURN_STEP = 15;

const snap = (/** @type {number} */ value) => Math.round(2 * value) / 2;

/**
 * How far pieces go together along one axis: the first lands on the grid, and none leaves the map.
 * @param {Piece[]} pieces @param {"x" | "y"} axis @param {number} wanted @param {number} side of the map
 */
function shiftOf(pieces, axis, wanted, side) {
  let [least, most] = [-Infinity, Infinity];
  for (const piece of pieces) {
    const margin = (piece.size?.[axis === "x" ? 0 : 1] ?? 1) / 2;
    least = Math.max(least, Math.min(margin - piece[axis], 0));
    most = Math.min(most, Math.max(side - margin - piece[axis], 0));
  }
  const start = pieces[0][axis];
  const shift = clamp(wanted && snap(start + wanted) - start, least, most);
  // A door stands on whole cells.
  return pieces.some(({ size }) => size) ? Math.trunc(shift) : shift;
}

export class LevelEditor {
  /** @type {Scene} */
  scene = {};
  /** @type {Piece[]} */
  pieces = [];
  #type = "soldier";
  /** @type {Set<string>} */
  #selected = new Set();
  #tool = "Select";
  #squad = SQUADS[0];
  #brush = 1;
  #tab = "Level";
  #checks = 0;
  /** @type {Box | undefined} */
  #outline;

  /** @param {Doc} doc @param {(path: string, kind: string) => unknown} open another file */
  constructor(doc, open) {
    this.doc = doc;
    this.open = open;
    this.map = mapOf(doc, {}, []);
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

  /** The type to place or edit. Undo may have taken the chosen one away. */
  get type() {
    return typeNames(this.doc, this.scene).includes(this.#type) ? this.#type : "soldier";
  }

  set type(name) {
    this.#type = name.toLowerCase();
  }

  /** Asks the engine about the level as it is now. */
  async check() {
    const asked = ++this.#checks;
    const reply = await callEngine("scene", { scenario: this.doc.path });
    if (asked === this.#checks) this.scene = takeScene(this.doc, reply, this.scene);
  }

  render() {
    const { width, height } = this.map;
    this.pieces = piecesOf(this.doc, this.scene);
    this.map = mapOf(this.doc, this.scene, this.pieces);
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
    const types = typeNames(this.doc, this.scene).map((name) => {
      const choose = () => {
        this.type = name;
        this.#pick("Agent");
      };
      const made = toggle(name, this.#tool === "Agent" && this.type === name, choose);
      made.prepend(agentIcon(this.#squad, name));
      return made;
    });
    const edits = [
      button("Delete", () => this.#remove(), { disabled: !this.chosen.some(isRemovable) }),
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
      hint(
        "The terrain, places, neutrals and squad of that half replace the other's, and triggers get twins. Each squad keeps its default brain.",
      ),
    ];
    const { doc } = this;
    const change = () => mirror(doc, this.scene, this.map, keep.value, how.value === "turned");
    ask("Mirror one half", rows, "Mirror", () => doc.edit(() => withoutNewErrors(doc, change)));
  }

  #remove() {
    const { chosen } = this;
    if (chosen.length && !chosen.some(isRemovable)) {
      throw new Error(
        "A squad needs its base, and the objective its default places; they can be moved.",
      );
    }
    this.doc.edit(() => removePieces(this.doc, this.scene, chosen));
    this.#select([]);
  }

  /** @param {Piece[]} pieces as they stood, the gripped one first @param {number} right @param {number} down @param {unknown} [gesture] */
  #move(pieces, right, down, gesture) {
    const { doc, map } = this;
    if (!pieces.length) return;
    const by = {
      x: shiftOf(pieces, "x", right, map.width),
      y: shiftOf(pieces, "y", down, map.height),
    };
    if (!gesture && !by.x && !by.y) return;
    const centre = (/** @type {Piece} */ { x, y }) => ({ x: x + by.x, y: y + by.y });
    doc.edit(() => movePieces(doc, this.scene, pieces, centre), gesture);
  }

  /** @param {(agent: Piece) => number} facing @param {unknown} [gesture] */
  #turn(facing, gesture) {
    const { doc } = this;
    const agents = this.chosen.filter(({ kind }) => kind === "agent");
    const turned = (/** @type {Piece} */ agent) =>
      (Math.round(facing(agent) / TURN_STEP) * TURN_STEP + 720) % 360;
    doc.edit(() => setTrait(doc, this.scene, agents, "facing", turned), gesture);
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
    /** @type {Drag | undefined} */
    let drag;
    /** @type {unknown} */
    let refusal;
    const attempt = (/** @type {() => void} */ step) => {
      try {
        if (!refusal) step();
      } catch (error) {
        refusal = error;
      }
    };
    attempt(() => {
      if (symbol) drag = this.#paint(at, symbol, press);
      else if (this.#tool === "Select") drag = this.#grab(at, press);
      else this.#place(at);
    });
    const gesture = new AbortController();
    // A refusal waits until the click is over, as that would dismiss its notice.
    const release = () => {
      gesture.abort();
      this.#outline = undefined;
      this.#draw();
      if (refusal) setTimeout(() => void guarded(() => Promise.reject(refusal)));
    };
    const follow = (/** @type {PointerEvent} */ event) =>
      attempt(() => drag?.(this.camera.toWorld(event)));
    addEventListener("pointermove", follow, gesture);
    addEventListener("pointerup", release, gesture);
    addEventListener("pointercancel", release, gesture);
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

  /** @param {Point} point */
  #place({ x, y }) {
    const { doc, map } = this;
    if (x < 0 || y < 0 || x >= map.width || y >= map.height) return;
    const [tool, squad] = [this.#tool, this.#squad];
    const cell = [Math.floor(x), Math.floor(y)];
    const at = cell.map((edge) => edge + 0.5);
    const prop = PROPS[tool]?.(squad);
    const isLikeIt = (/** @type {Piece} */ piece) =>
      prop
        ? piece.kind === "prop" && !piece.loose && piece.name === prop.tags[0]
        : piece.kind === tool.toLowerCase() && piece.kind !== "base" && !piece.loose;
    // So a double click places one.
    const centre = { x: at[0], y: at[1] };
    if (this.pieces.some((piece) => isLikeIt(piece) && distance(piece, centre) < 0.75)) return;
    if (tool === "Agent" && this.scene.lineups?.[squad]?.hasRoster) {
      throw new Error(`The ${squad} lineup brings its own agents, so add them to it.`);
    }
    if (tool === "Base" && squad === "neutral" && !squadsOf(doc).includes(squad)) {
      throw new Error("Place a neutral agent first; their base comes with it.");
    }
    const addAgent = () => {
      if (!squadsOf(doc).includes(squad)) doc.set([squad, "base"], at);
      append(doc, [squad, "agents"], record({ type: this.type, at }));
    };
    const addProp = () => append(doc, ["props"], record({ ...prop, at }));
    doc.edit(() => {
      if (tool === "Base") doc.set([squad, "base"], at);
      if (tool === "Agent") changeRosters(doc, [squad], addAgent);
      if (tool === "Door") append(doc, ["doors"], record({ at: cell }));
      if (prop) keepingDefaultPlaces(doc, this.scene, addProp);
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

    const hit = pieceAt(this.pieces, start, scale);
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
    const chosen = this.chosen.sort((a, b) => Number(b.id === hit.id) - Number(a.id === hit.id));
    let dragging = false;
    return (at) => {
      dragging ||= distance(at, start) > grip / 2;
      if (dragging) this.#move(chosen, at.x - start.x, at.y - start.y, press);
    };
  }
}
