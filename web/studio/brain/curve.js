// The picture of a response curve, with handles to drag. The engine works out its shape.
import { element, fill } from "#shared/dom.js";
import { shape } from "#studio/brain/graph.js";
import { entries, get, place } from "#studio/files/json.js";
import { call } from "#studio/files/server.js";
import { toText } from "#studio/forms/form.js";
import { CURVES } from "#studio/forms/tables.js";
import { guarded } from "#studio/forms/widgets.js";

/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Path } from "#studio/files/json.js" */
/** @typedef {{name: string, x: number, y: number, move: (x: number, y: number) => void}} Handle */

const [WIDTH, HEIGHT, PAD] = [280, 130, 18];
const INPUT = "curve_input";
/** How high each setting that is a place on the axis has its handle. */
const LEVELS = { from: 0, to: 1, midpoint: 0.5, threshold: 0.5 };

/** The last samples by place, so that a form that is rebuilt doesn't flicker. @type {Map<string, number[]>} */
const lastSamples = new Map();

const rounded = (/** @type {number} */ value, digits = 3) => Number(value.toPrecision(digits));

/** @param {Doc} doc @param {Path} path */
export function curveName(doc, path) {
  return String(doc.get([...path, "curve"]) ?? Object.keys(CURVES)[0]).toLowerCase();
}

/** @param {Doc} doc @param {Path} path @returns {Record<string, any>} */
function settingsOf(doc, path) {
  const defaults = Object.entries(CURVES[curveName(doc, path)] ?? {});
  return Object.fromEntries(
    defaults.map(([key, value]) => [key, doc.get([...path, key]) ?? value]),
  );
}

/** @param {Doc} doc @param {Path} path @param {Record<string, number>} values @param {number[]} samples @param {number[]} axis */
function handlesOf(doc, path, values, samples, axis) {
  const settings = settingsOf(doc, path);
  const put = (/** @type {Path} */ at, /** @type {number} */ value) =>
    doc.set([...path, ...at], rounded(value));
  /** @type {Handle[]} */
  const handles = [];
  for (const [name, y] of Object.entries(LEVELS)) {
    const x = values[settings[name]] ?? Number(settings[name]);
    handles.push({ name, x, y, move: (to) => put([name], to) });
  }
  for (const [i, point] of entries(settings.points)) {
    const move = (/** @type {number} */ x, /** @type {number} */ y) => {
      const [left, right] = [-1, 1].map((by) => get(settings.points, [Number(i) + by, 0]));
      if (!(rounded(x) <= left || rounded(x) >= right)) put(["points", i, 0], x);
      put(["points", i, 1], y);
    };
    handles.push({ name: `point ${Number(i) + 1}`, x: get(point, [0]), y: get(point, [1]), move });
  }
  const on = (/** @type {number} */ x) =>
    samples[Math.round(((x - axis[0]) / (axis[1] - axis[0])) * (samples.length - 1))] ?? 0.5;
  if ("exponent" in settings) {
    const x = (handles[0].x + handles[1].x) / 2;
    const bend = (/** @type {number} */ y) => -Math.log2(Math.min(Math.max(y, 0.01), 0.99));
    handles.push({ name: "exponent", x, y: on(x), move: (_, y) => put(["exponent"], bend(y)) });
  }
  if ("steepness" in settings) {
    const middle = handles[2].x;
    const x = middle + 2 / settings.steepness;
    const move = (/** @type {number} */ to) => put(["steepness"], 2 / (to - middle || 0.01));
    handles.push({ name: "steepness", x, y: on(x), move });
  }
  return handles.filter((handle) => Number.isFinite(handle.x + handle.y));
}

/** @param {Doc} doc @param {Path} path of a consideration @param {Record<string, number>} values of parameters and stats */
export function curvePicture(doc, path, values) {
  const places = handlesOf(doc, path, values, [], [0, 1]).map((handle) => handle.x);
  const [least, most] = [Math.min(0, ...places), Math.max(1, ...places)];
  const axis = [rounded(least * 1.25, 2), most > 1 ? rounded(most * 1.25, 2) : most];
  const top = Math.max(
    1,
    ...entries(settingsOf(doc, path).points).map(([, p]) => Number(get(p, [1])) || 0),
  );
  const across = (/** @type {number} */ share) => PAD + share * (WIDTH - 2 * PAD);
  const up = (/** @type {number} */ y) => HEIGHT - PAD - (y / top) * (HEIGHT - 2 * PAD);
  const picture = shape("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, class: "curve" });
  const remark = element("p", { class: "dim" });
  const current = doc.bookmark(path);
  let asked = 0;

  const draw = () => {
    const samples = lastSamples.get(place(path)) ?? [];
    const line = samples.map((y, i) => `${across(i / (samples.length - 1))},${up(y)}`).join(" ");
    const knobs = handlesOf(doc, path, values, samples, axis).map((handle) => {
      const at = { cx: across((handle.x - axis[0]) / (axis[1] - axis[0])), cy: up(handle.y) };
      const knob = shape("circle", { ...at, r: 6, "aria-label": `${handle.name} handle` });
      knob.addEventListener("pointerdown", (event) => drag(event, handle));
      return knob;
    });
    fill(
      picture,
      shape("rect", { x: PAD, y: PAD, width: WIDTH - 2 * PAD, height: HEIGHT - 2 * PAD }),
      shape("polygon", { points: `${across(0)},${up(0)} ${line} ${across(1)},${up(0)}` }),
      shape("polyline", { points: line }),
      ...axis.map((x, end) =>
        shape("text", { x: across(end), y: HEIGHT - 2, class: end ? "end" : "start" }, `${x}`),
      ),
      shape("text", { x: 7, y: PAD + 4 }, `${rounded(top, 2)}`),
      ...knobs,
    );
  };

  const sample = async () => {
    const settings = Object.values(settingsOf(doc, path)).map(toText);
    const expression = `${curveName(doc, path)}(${INPUT}, ${settings.join(", ")})`;
    const request = { expression, values: { [INPUT]: 0, ...values }, from: axis[0], to: axis[1] };
    const ticket = ++asked;
    const { samples } = await call("curve", request).catch(() => ({ samples: [] }));
    if (ticket !== asked) return;
    fill(remark, !samples.length && "No picture: its settings have errors, or vary during a game.");
    lastSamples.set(place(path), samples);
    draw();
  };

  const drag = (/** @type {PointerEvent} */ press, /** @type {Handle} */ handle) => {
    picture.setPointerCapture(press.pointerId);
    picture.onpointerup = () => (picture.onpointermove = null);
    picture.onpointermove = (event) => {
      const box = picture.getBoundingClientRect();
      const scale = WIDTH / box.width;
      const share = ((event.clientX - box.left) * scale - PAD) / (WIDTH - 2 * PAD);
      const level = ((box.bottom - event.clientY) * scale - PAD) / (HEIGHT - 2 * PAD);
      const x = axis[0] + (Math.round(share * 100) / 100) * (axis[1] - axis[0]);
      const y = Math.max(Math.round(level * 50) / 50, 0) * top;
      path = current() ?? path; // the press may have committed a new name
      const moved = handlesOf(doc, path, values, [], axis).find(({ name }) => name === handle.name);
      void guarded(() => doc.edit(() => moved?.move(x, y), press)).then(sample);
    };
  };

  draw();
  void sample();
  return element("div", {}, picture, remark);
}
