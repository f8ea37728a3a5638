// Draws a map. Pens are in metres, as Camera.begin() gives them.
import { COLOURS, faded } from "#shared/palette.js";

/** @import { Box, Camera } from "#shared/camera.js" */
/** @typedef {{width: number, height: number, cells: string}} GameMap row by row: . # ~ + */

const DETAIL_SCALE = 7; // pixels a metre from which cells get their trimmings

/** @param {CanvasRenderingContext2D} pen @param {Camera} camera @param {GameMap} map */
export function drawMap(pen, camera, map) {
  const { view, scale } = camera;
  const [left, top] = [view.x, view.y].map((edge) => Math.max(Math.floor(edge) - 1, 0));
  const right = Math.min(Math.ceil(view.x + view.width), map.width);
  const bottom = Math.min(Math.ceil(view.y + view.height), map.height);
  const isWall = (/** @type {number} */ x, /** @type {number} */ y) =>
    x >= 0 && x < map.width && map.cells[y * map.width + x] === "#";

  /**
   * @param {string} symbol
   * @param {(path: Path2D, x: number, y: number, run: number) => void} add
   */
  const shape = (symbol, add, longest = Infinity) => {
    const path = new Path2D();
    for (let y = top; y < bottom; y++) {
      for (let x = left, run = 0; x < right; x += run + (run ? 0 : 1), run = 0) {
        while (run < longest && x + run < right && map.cells[y * map.width + x + run] === symbol) {
          run++;
        }
        if (run) add(path, x, y, run);
      }
    }
    return path;
  };
  const blocks = (/** @type {string} */ symbol) =>
    shape(symbol, (path, x, y, run) => path.rect(x, y, run, 1));

  pen.fillStyle = COLOURS.floor;
  pen.fillRect(0, 0, map.width, map.height);
  const walls = blocks("#");
  if (scale < DETAIL_SCALE) {
    paint(pen, blocks("~"), COLOURS.water);
    paint(pen, blocks("+"), COLOURS.cover);
    paint(pen, walls, COLOURS.wall);
    return;
  }

  const grid = new Path2D();
  for (let x = left; x < right; x++) grid.rect(x, top, 1 / scale, bottom - top);
  for (let y = top; y < bottom; y++) grid.rect(left, y, right - left, 1 / scale);
  paint(pen, grid, COLOURS.grid);

  pen.lineWidth = Math.max(0.05, 1 / scale);
  paint(pen, blocks("~"), COLOURS.water);
  paint(pen, shape("~", addRipple, 1), null, faded(COLOURS.ripple, 0.7));
  paint(pen, shape("+", addCrate, 1), COLOURS.cover, COLOURS.coverEdge);

  pen.save();
  pen.translate(0.12, 0.16);
  paint(pen, walls, COLOURS.shadow);
  pen.restore();
  paint(pen, walls, COLOURS.wall);
  /** @param {Path2D} path @param {number} x @param {number} y */
  const addRim = (path, x, y) => {
    if (!isWall(x, y - 1)) path.rect(x, y, 1, 0.09);
    if (!isWall(x - 1, y)) path.rect(x, y, 0.09, 1);
  };
  paint(pen, shape("#", addRim, 1), COLOURS.wallEdge);
}

/** @param {CanvasRenderingContext2D} pen @param {Box} door @param {boolean} open */
export function drawDoor(pen, door, open) {
  pen.save();
  pen.fillStyle = open ? COLOURS.floor : COLOURS.door;
  pen.fillRect(door.x, door.y, door.width, door.height);
  pen.strokeStyle = open ? COLOURS.door : COLOURS.shadow;
  pen.lineWidth = 0.07;
  pen.setLineDash(open ? [0.15, 0.2] : []);
  pen.strokeRect(door.x + 0.12, door.y + 0.12, door.width - 0.24, door.height - 0.24);
  pen.restore();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Path2D} path
 * @param {string | null} inside
 * @param {string} [outline]
 */
export function paint(pen, path, inside, outline) {
  if (inside) {
    pen.fillStyle = inside;
    pen.fill(path);
  }
  if (outline) {
    pen.strokeStyle = outline;
    pen.stroke(path);
  }
}

/** @param {Path2D} path @param {number} x @param {number} y */
function addRipple(path, x, y) {
  const level = y + (x % 2 ? 0.35 : 0.65);
  path.moveTo(x + 0.2, level);
  path.bezierCurveTo(x + 0.4, level - 0.2, x + 0.6, level + 0.2, x + 0.8, level);
}

/** @param {Path2D} path @param {number} x @param {number} y */
function addCrate(path, x, y) {
  path.roundRect(x + 0.12, y + 0.12, 0.76, 0.76, 0.14);
}
