// Mirroring: makes one half of a level the image of the other, so that neither side is favoured.
import { entries, get, inline, items, same, set } from "#studio/files/json.js";
import { replace } from "#studio/level/layers.js";
import { asTable, keyFor } from "#studio/level/lineups.js";
import {
  append,
  piecesOf,
  pointOf,
  position,
  removePieces,
  RIVALS,
  setTrait,
  singleOut,
  USUAL_SPAWN,
} from "#studio/level/pieces.js";
import { followRenames, rosterOf } from "#studio/level/roster.js";
import { copyCells } from "#studio/level/terrain.js";

/** @import { Point } from "#shared/camera.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json } from "#studio/files/json.js" */
/** @import { Scene } from "#studio/level/engine.js" */
/** @import { LevelMap } from "#studio/level/terrain.js" */
/** @typedef {ReturnType<typeof symmetryOf>} Symmetry */

const SQUAD_WORD = /\b(red|blue)(?=\b|_score\b)/gi;
const POINT = /\bpoint\(\s*([\d.]+)\s*,\s*([\d.]+)\s*\)/g;
const LABELS = ["note", "name", "brain", "to", "type"];

/** @param {LevelMap} map @param {string} keep @param {boolean} turned */
function symmetryOf({ width, height }, keep, turned) {
  const across = keep === "left" || keep === "right";
  const [flipsX, flipsY] = [across || turned, !across || turned];
  const point = (/** @type {Point} */ { x, y }) => ({
    x: flipsX ? width - x : x,
    y: flipsY ? height - y : y,
  });
  const angle = (/** @type {number} */ facing) =>
    ((((flipsX ? 180 - facing : facing) * (flipsY ? -1 : 1)) % 360) + 360) % 360;
  // Above 0 in the kept half. A half turn also maps one end of the middle line to the other.
  const depth = (/** @type {Point} */ { x, y }) => {
    const [main, other] = across
      ? [width / 2 - x, height / 2 - y]
      : [height / 2 - y, width / 2 - x];
    return (main || (turned ? other : 0)) * (keep === "left" || keep === "top" ? 1 : -1);
  };
  return { point, angle, depth };
}

/**
 * A value with its positions and directions mirrored, and with red and blue swapped in its texts.
 * @param {Symmetry} symmetry @param {any} value @param {string} key that it stands under @returns {any}
 */
function imageOf(symmetry, value, key = "") {
  const name = key.split(".").at(-1)?.toLowerCase() ?? "";
  const pair = (/** @type {Point} */ at) => position({}, symmetry.point(at));
  if (LABELS.includes(name)) return value;
  if (name === "facing" && typeof value === "number") return symmetry.angle(value);
  if ((name === "at" || name === "base") && typeof get(value, [0]) === "number") {
    return pair(pointOf(value));
  }
  if (typeof value === "string") {
    return value
      .replace(SQUAD_WORD, (word) => RIVALS[word.toLowerCase()] ?? word)
      .replace(POINT, (_, x, y) => `point(${pair({ x: Number(x), y: Number(y) }).join(", ")})`);
  }
  return entries(value).reduce((copy, [inner]) => {
    const label = typeof inner === "string" ? inner : key;
    return set(copy, [inner], imageOf(symmetry, get(value, [inner]), label));
  }, value);
}

/** A twin can't share a name, but answers to it as a tag. @param {Json} entry */
function withNameAsTag(entry) {
  const name = get(entry, ["name"]);
  const tags = [get(entry, ["tags"]) ?? []].flat();
  if (name === undefined) return entry;
  return set(set(entry, ["name"], undefined), ["tags"], [...new Set([...tags, name])]);
}

/** Equal for entries that differ only in their order of keys, name or note. @param {Json} entry */
const contentOf = (entry) =>
  items(entry)
    .filter(([key]) => !same(key, "name"))
    .map(([key]) => `${key} ${inline(get(entry, [key]))}`)
    .sort()
    .join();

/** @param {Doc} doc @param {Scene} scene @param {Symmetry} symmetry */
function mirrorPropsAndDoors(doc, scene, symmetry) {
  const things = () =>
    piecesOf(doc, scene).filter(({ kind, loose }) => !loose && ["prop", "door"].includes(kind));
  removePieces(
    doc,
    scene,
    things().filter((piece) => symmetry.depth(piece) < 0),
  );
  const kept = things().map((piece) => {
    const entry = set(doc.get(piece.path), ["at"], position(piece, piece));
    const twin = set(imageOf(symmetry, entry), ["at"], position(piece, symmetry.point(piece)));
    return {
      list: piece.path.slice(0, -1),
      entry: withNameAsTag(entry),
      twin: withNameAsTag(twin),
    };
  });
  const present = new Set(kept.map(({ entry }) => contentOf(entry)));
  for (const { list, twin } of kept) if (!present.has(contentOf(twin))) append(doc, list, twin);
}

/** A trigger that treats one side or place apart gets a twin. @param {Doc} doc @param {Symmetry} symmetry */
function mirrorTriggers(doc, symmetry) {
  const triggers = entries(doc.get(["triggers"])).map(([, trigger]) => trigger);
  const present = new Set(triggers.map(contentOf));
  for (const trigger of triggers) {
    const twin = set(imageOf(symmetry, trigger), ["name"], undefined);
    if (!present.has(contentOf(twin))) append(doc, ["triggers"], twin);
  }
}

/** The model's lineup, but with the rival's own brain for everyone. @param {Doc} doc @param {Symmetry} symmetry @param {string} model @param {string} rival */
function mirrorLineup(doc, symmetry, model, rival) {
  const [source, target] = [model, rival].map((squad) => {
    const own = get(doc.root, [squad, "ai"]);
    const under = asTable(doc, doc.inherited([squad, "ai"]));
    if (own instanceof Map && !under) {
      throw new Error(`The ${squad} lineup is laid over a text. Give the squad one brain first.`);
    }
    const whole = doc.get([squad, "ai"]);
    const table = asTable(doc, whole);
    // An object without a default keeps the brain under it.
    const brain = get(table, [keyFor(table, "default")]) ?? get(under, ["default"]);
    const rest = table && set(table, [keyFor(table, "default")], undefined);
    return { whole, brain, rest };
  });
  if (!source.rest) return doc.set([rival, "ai"], source.whole);
  if (!source.rest.size && target.rest?.size === 0) return;
  const brain = target.brain ?? (target.rest ? "bt" : (source.brain ?? "bt"));
  // A text replaces all that is inherited.
  if (!source.rest.size && typeof brain === "string") return doc.set([rival, "ai"], brain);
  const rest = [...source.rest].map(([key, value]) => [
    key,
    same(key, "set") || same(key, "switches") ? imageOf(symmetry, value) : value,
  ]);
  const key = keyFor(target.whole, "default");
  replace(doc, [rival, "ai"], new Map(/** @type {[string, Json][]} */ ([[key, brain], ...rest])));
}

/** @param {Doc} doc @param {Scene} scene @param {Symmetry} symmetry @param {(at: Point) => boolean} isBlocked */
function mirrorSquads(doc, scene, symmetry, isBlocked) {
  const pieces = piecesOf(doc, scene);
  const [base] = pieces
    .filter(({ kind, squad }) => kind === "base" && RIVALS[squad])
    .sort((a, b) => symmetry.depth(b) - symmetry.depth(a));
  const rival = RIVALS[base?.squad];
  if (!rival || symmetry.depth(base) <= 0) return;
  const model = base.squad;
  const buried = pieces.filter(
    (piece) =>
      piece.kind === "agent" &&
      piece.squad === model &&
      !piece.loose &&
      symmetry.depth(piece) < 0 &&
      isBlocked(piece),
  );
  setTrait(doc, scene, buried, "at", undefined);
  const keys = [model, rival].flatMap((squad) => items(doc.get([squad])).map(([key]) => key));
  for (const key of new Set(keys.map((name) => String(name).toLowerCase()))) {
    const value = doc.get([model, key]);
    if (key === "ai") continue;
    // The default has to be spelled out to override an inherited value.
    const overrides = key === "spawn" && doc.inherited([rival, key]) !== undefined;
    replace(doc, [rival, key], imageOf(symmetry, value, key) ?? (overrides ? USUAL_SPAWN : value));
  }
  mirrorLineup(doc, symmetry, model, rival);
}

/** Their base goes to the middle, and those in the kept half get twins. @param {Doc} doc @param {Scene} scene @param {Symmetry} symmetry */
function mirrorNeutrals(doc, scene, symmetry) {
  if (doc.get(["neutral"]) === undefined) return;
  const base = pointOf(doc.get(["neutral", "base"]));
  const far = symmetry.point(base);
  const centred = symmetry.depth(base) === 0;
  const spreads = centred || same(doc.get(["neutral", "spawn"]), "random");
  const neutrals = () =>
    piecesOf(doc, scene).filter(
      ({ kind, squad, loose }) => kind === "agent" && squad === "neutral" && !(loose && spreads),
    );
  for (const piece of singleOut(doc, scene, neutrals())) {
    if (piece.loose) doc.set(piece.spot, position(piece, piece));
  }
  removePieces(
    doc,
    scene,
    neutrals().filter((piece) => symmetry.depth(piece) < 0),
  );
  const models = neutrals().filter((piece) => symmetry.depth(piece) > 0);
  const count = rosterOf(doc, "neutral").length;
  for (const piece of models) {
    const entry = set(doc.get(piece.path), ["at"], position(piece, piece));
    append(doc, ["neutral", "agents"], set(imageOf(symmetry, entry), ["name"], undefined));
  }
  const twins = rosterOf(doc, "neutral").slice(count);
  const pairs = models.map(({ name }, i) => [name.toLowerCase(), [name, twins[i].name]]);
  followRenames(doc, "neutral", new Map(/** @type {[string, string[]][]} */ (pairs)));
  for (const [i, piece] of models.entries()) {
    // A twin's copy of a `set` may hold its model's place.
    const twin = { ...piece, name: twins[i].name, id: `neutral ${count + i}` };
    const placed = piece.overrides?.filter(({ who }) => same(who, piece.name)) ?? [];
    twin.overrides = placed.map((override) => ({ ...override, who: twin.name }));
    for (const key of ["at", "facing"]) {
      const value = placed.findLast(({ traits }) => key in traits)?.traits[key];
      if (value !== undefined) setTrait(doc, scene, [twin], key, imageOf(symmetry, value, key));
    }
  }
  const middle = { x: (base.x + far.x) / 2, y: (base.y + far.y) / 2 };
  if (!centred) doc.set(["neutral", "base"], position({}, middle));
  if (entries(doc.get(["neutral", "hostile_to"])).length === 1) {
    doc.set(["neutral", "hostile_to"], Object.keys(RIVALS));
  }
}

/**
 * The squad whose base is in the kept half gives the other all but its default brain.
 * @param {Doc} doc @param {Scene} scene @param {LevelMap} map
 * @param {string} keep left, right, top or bottom
 * @param {boolean} turned by a half turn, and not by reflection
 */
export function mirror(doc, scene, map, keep, turned) {
  const symmetry = symmetryOf(map, keep, turned);
  const source = (/** @type {Point} */ at) => (symmetry.depth(at) < 0 ? symmetry.point(at) : at);
  const isBlocked = (/** @type {Point} */ at) => {
    const { x, y } = source(at);
    return map.cells[Math.floor(y) * map.width + Math.floor(x)] !== ".";
  };
  copyCells(doc, map, source);
  mirrorPropsAndDoors(doc, scene, symmetry);
  mirrorTriggers(doc, symmetry);
  mirrorSquads(doc, scene, symmetry, isBlocked);
  mirrorNeutrals(doc, scene, symmetry);
}
