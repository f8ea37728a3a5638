// Pan and zoom over a canvas or an SVG picture: drag, wheel, pinch and keys.
import { clamp } from "#shared/dom.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/**
 * @typedef {object} CameraOptions
 * @property {() => void} changed called after every move and resize
 * @property {number} closest the highest scale, in pixels a unit
 * @property {number} [closestFit] the highest that `fit` chooses
 * @property {(event: PointerEvent) => boolean} [pans] which drags pan; by default all
 * @property {(at: Point, event: PointerEvent) => void} [clicked] such a press, if it didn't move
 */

const MARGIN = 14; // pixels around what is fitted
const CLICK_SLACK = 4;
const KEY_STEP = 60;
const KEY_ZOOM = 1.3;

export class Camera {
  // The world's origin lies at (x, y) in the element, in pixels.
  x = 0;
  y = 0;
  scale = 1;
  /** @type {Box} */
  #world = { x: 0, y: 0, width: 1, height: 1 };
  #fitted = true;
  /** @type {Map<number, Point>} */
  #pointers = new Map();
  #travelled = 0;

  /** @param {HTMLElement} frame @param {CameraOptions} options */
  constructor(frame, options) {
    this.frame = frame;
    this.options = options;
    frame.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    frame.addEventListener("pointerdown", (event) => this.#press(event));
    frame.addEventListener("pointermove", (event) => this.#drag(event));
    frame.addEventListener("pointerup", (event) => this.#release(event));
    frame.addEventListener("pointercancel", (event) => this.#pointers.delete(event.pointerId));
    new ResizeObserver(() => (this.#fitted ? this.fit() : options.changed())).observe(frame);
  }

  /** Shows all of it, also after a resize, until the user moves. @param {Box} world */
  fit(world = this.#world) {
    this.#world = world;
    this.scale = this.#fittingScale();
    this.centre({ x: world.x + world.width / 2, y: world.y + world.height / 2 });
    this.#fitted = true;
  }

  /** @param {Point} at */
  centre(at, scale = this.scale) {
    this.scale = scale;
    this.pan(
      this.frame.clientWidth / 2 - at.x * scale - this.x,
      this.frame.clientHeight / 2 - at.y * scale - this.y,
    );
  }

  /** In pixels. @param {number} right @param {number} down */
  pan(right, down) {
    this.x += right;
    this.y += down;
    this.#fitted = false;
    this.options.changed();
  }

  /** @param {number} factor @param {Point} around the pixel that stays */
  zoom(factor, around = { x: this.frame.clientWidth / 2, y: this.frame.clientHeight / 2 }) {
    const scale = clamp(this.scale * factor, this.#fittingScale() / 2, this.options.closest);
    const growth = scale / this.scale - 1;
    this.scale = scale;
    this.pan((this.x - around.x) * growth, (this.y - around.y) * growth);
  }

  /** Acts on + - 0 w a s d, and says whether it was one of them. @param {string} key */
  key(key) {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      "+": () => this.zoom(KEY_ZOOM),
      "=": () => this.zoom(KEY_ZOOM),
      "-": () => this.zoom(1 / KEY_ZOOM),
      0: () => this.fit(),
      w: () => this.pan(0, KEY_STEP),
      a: () => this.pan(KEY_STEP, 0),
      s: () => this.pan(0, -KEY_STEP),
      d: () => this.pan(-KEY_STEP, 0),
    };
    actions[key]?.();
    return key in actions;
  }

  /** The place under the pointer. @param {MouseEvent} event @returns {Point} */
  toWorld(event) {
    const { x, y } = this.#pixel(event);
    return { x: (x - this.x) / this.scale, y: (y - this.y) / this.scale };
  }

  /** Whether the user has panned or zoomed since the last `fit`. */
  get moved() {
    return !this.#fitted;
  }

  /** The part of the world that is in view. @returns {Box} */
  get view() {
    const { x, y, scale, frame } = this;
    const [width, height] = [frame.clientWidth / scale, frame.clientHeight / scale];
    return { x: -x / scale, y: -y / scale, width, height };
  }

  /** Makes a picture that fills the frame show the view. @param {SVGSVGElement} picture */
  aim(picture) {
    const { x, y, width, height } = this.view;
    picture.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  }

  /**
   * Clears a canvas that fills the frame, to draw in world units.
   * @param {HTMLCanvasElement} canvas
   */
  begin(canvas) {
    const pen = beginCanvas(canvas);
    pen.transform(this.scale, 0, 0, this.scale, this.x, this.y);
    return pen;
  }

  #fittingScale() {
    const { closest, closestFit = closest } = this.options;
    const room = (/** @type {number} */ pixels) => Math.max(pixels - 2 * MARGIN, 1);
    const across = room(this.frame.clientWidth) / this.#world.width;
    return Math.min(across, room(this.frame.clientHeight) / this.#world.height, closestFit);
  }

  /** @param {MouseEvent} event @returns {Point} */
  #pixel(event) {
    const { left, top } = this.frame.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), this.#pixel(event));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (this.options.pans?.(event) ?? true) {
      this.#travelled = this.#pointers.size ? Infinity : 0;
      this.#pointers.set(event.pointerId, this.#pixel(event));
    }
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const from = this.#pointers.get(event.pointerId);
    if (!from || !event.buttons) {
      this.#pointers.delete(event.pointerId);
      return;
    }
    const to = this.#pixel(event);
    const other = [...this.#pointers.values()].find((pointer) => pointer !== from);
    this.#pointers.set(event.pointerId, to);
    this.#travelled += distance(from, to);
    if (other) {
      this.zoom(distance(to, other) / Math.max(distance(from, other), 1), other);
    } else if (this.#travelled > CLICK_SLACK) {
      // Not sooner, or a click would lose its target.
      this.frame.setPointerCapture(event.pointerId);
      this.pan(to.x - from.x, to.y - from.y);
    }
  }

  /** @param {PointerEvent} event */
  #release(event) {
    if (this.#pointers.delete(event.pointerId) && this.#travelled <= CLICK_SLACK) {
      this.options.clicked?.(this.toWorld(event), event);
    }
  }
}

/** @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/**
 * Clears a canvas, sharp on any screen, to draw in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function beginCanvas(canvas) {
  const width = Math.round(canvas.clientWidth * devicePixelRatio);
  const height = Math.round(canvas.clientHeight * devicePixelRatio);
  if (canvas.width !== width || canvas.height !== height) {
    Object.assign(canvas, { width, height });
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineCap = pen.lineJoin = "round";
  return pen;
}
