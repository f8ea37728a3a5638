// Makes one half of a level the image of the other.
import { entries, get, set } from "#studio/files/json.js";
import { piecesOf, pointOf, position, removePieces, writeMap } from "#studio/level/pieces.js";

/** @import { Point } from "#shared/camera.js" */
/** @import { GameMap } from "#shared/terrain.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Scene } from "#studio/level/pieces.js" */

/** @type {Record<string, string | undefined>} */
const RIVALS = { red: "blue", blue: "red" };

/**
 * The squad whose base is in the kept half gives the other its base and agents, but not its brains.
 * @param {Doc} doc @param {Scene} scene @param {GameMap} map
 * @param {string} keep left, right, top or bottom
 * @param {boolean} turned by a half turn, and not by reflection
 */
export function mirror(doc, scene, { width, height, cells }, keep, turned) {
  const across = keep === "left" || keep === "right";
  const [flipsX, flipsY] = [across || turned, !across || turned];
  const image = (/** @type {Point} */ { x, y }) => ({
    x: flipsX ? width - x : x,
    y: flipsY ? height - y : y,
  });
  // Above 0 in the kept half. A half turn also maps one end of the middle line to the other.
  const depth = (/** @type {Point} */ { x, y }) => {
    const [main, other] = across
      ? [width / 2 - x, height / 2 - y]
      : [height / 2 - y, width / 2 - x];
    return (main || (turned ? other : 0)) * (keep === "left" || keep === "top" ? 1 : -1);
  };

  writeMap(doc, width, height, (x, y) => {
    const centre = { x: x + 0.5, y: y + 0.5 };
    const source = depth(centre) < 0 ? image(centre) : centre;
    return cells[Math.floor(source.y) * width + Math.floor(source.x)];
  });

  const things = () =>
    piecesOf(doc, scene).filter(({ kind, loose }) => !loose && ["prop", "door"].includes(kind));
  removePieces(
    doc,
    scene,
    things().filter((piece) => depth(piece) < 0),
  );
  for (const piece of things().filter((thing) => depth(thing) > 0)) {
    const list = piece.path.slice(0, -1);
    const nameless = set(doc.get(piece.path), ["name"], undefined);
    const twin = set(
      set(nameless, ["at"], position(piece, image(piece))),
      ["squad"],
      RIVALS[piece.squad],
    );
    doc.set([...list, doc.get(list).length], twin);
  }

  const bases = piecesOf(doc, scene).filter(
    (piece) => piece.kind === "base" && RIVALS[piece.squad],
  );
  const [model] = bases.sort((a, b) => depth(b) - depth(a));
  const rival = RIVALS[model?.squad];
  if (!rival || depth(model) <= 0) return;
  const agents = entries(doc.get([model.squad, "agents"])).map(([, entry]) => {
    const [at, facing] = [get(entry, ["at"]), get(entry, ["facing"])];
    const angle = (flipsX ? 180 - facing : facing) * (flipsY ? -1 : 1);
    const placed = set(entry, ["at"], at && position(model, image(pointOf(at))));
    return set(placed, ["facing"], facing === undefined ? undefined : ((angle % 360) + 360) % 360);
  });
  doc.set([rival, "base"], position(model, image(model)));
  doc.set([rival, "spawn"], doc.get([model.squad, "spawn"]));
  doc.set([rival, "agents"], agents);
}
