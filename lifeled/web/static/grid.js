// Paints the classroom's grid. Each mark has a shape of its own, so that color is never the only sign.

import { contextOf, element, present, roundedSquare } from "./dom.js";

/** @typedef {"empty" | "stays" | "dies" | "born" | "fading"} Mark */

const PAPER = "#0d111a";
const LINE = "#273044";
const FINE_LINE = "#182030"; // between cells too small for counts, where LINE would glare
const INKS = { empty: "#8391ab", stays: "#0a0d14", dies: "#0a0d14", born: "#9fd8ff" };
const PLAIN = { empty: PAPER, stays: "#e9eef8", dies: "#ffa340", born: "#12304d", fading: "#463d6b" };
// For a square of many cells, from empty to full. A lone glider must still show.
const SHADES = [
  PAPER,
  "#6b7891",
  "#7d8aa2",
  "#8f9bb1",
  "#a1acc0",
  "#b3bdce",
  "#c5cddc",
  "#d7deea",
  PLAIN.stays,
];
const LANDMARK = { color: "#8391ab66", every: 8 };
const OUTLINE = "#4fe8c0";
const SMALLEST_NUMBERED = { pixels: 12, cssPixels: 9 }; // browser zoom leaves fewer of the second
const SMALLEST_SHAPE = 6; // pixels; a smaller cell is a plain square
const COUNT_SHARE = 0.74; // of a cell's side

/** @type {Map<string, HTMLCanvasElement>} */
const stamps = new Map();
let stampSide = 0;
const squares = element("canvas");

/** @type {Record<Mark, (context: Context, side: number) => void>} */
const SHAPES = {
  empty() {},
  stays(context, side) {
    context.fillStyle = PLAIN.stays;
    roundedSquare(context, side * 0.08, side * 0.08, side * 0.84, side * 0.16);
    context.fill();
  },
  dies(context, side) {
    context.save();
    context.fillStyle = PLAIN.dies;
    context.translate(side / 2, side / 2);
    context.rotate(Math.PI / 4);
    roundedSquare(context, side * -0.39, side * -0.39, side * 0.78, side * 0.14);
    context.fill();
    context.restore();
  },
  born(context, side) {
    const radius = side * 0.44;
    context.fillStyle = PLAIN.born;
    context.strokeStyle = "#62bfff";
    context.lineWidth = Math.max(1, side * 0.06);
    context.setLineDash([radius * Math.PI * 0.13, radius * Math.PI * 0.07]);
    context.beginPath();
    context.arc(side / 2, side / 2, radius, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  },
  // Under a Generations rule: no longer alive, and still in the way of a birth.
  fading(context, side) {
    context.fillStyle = PLAIN.fading;
    roundedSquare(context, side * 0.15, side * 0.15, side * 0.7, side * 0.12);
    context.fill();
  },
};

/** @type {(context: Context, side: number, mark: Mark, count?: string) => void} */
export function drawMark(context, side, mark, count = "") {
  SHAPES[mark](context, side);
  if (mark === "fading") return; // it fades on whatever its neighbors do
  context.fillStyle = INKS[mark];
  context.font = `${mark === "empty" ? 400 : 600} ${side * COUNT_SHARE}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.fillText(count, side / 2, side * (0.5 + 0.36 * COUNT_SHARE));
}

/** @type {(side: number, mark: Mark, count: string) => HTMLCanvasElement} */
function stamp(side, mark, count) {
  if (side !== stampSide) stamps.clear();
  stampSide = side;
  if (!stamps.has(mark + count)) {
    const canvas = element("canvas", { width: side, height: side });
    drawMark(contextOf(canvas), side, mark, count);
    stamps.set(mark + count, canvas);
  }
  return present(stamps.get(mark + count));
}

/** @param {number} side */
export const hasRoomForCounts = (side) =>
  side >= Math.max(SMALLEST_NUMBERED.pixels, SMALLEST_NUMBERED.cssPixels * devicePixelRatio);

/** @type {(context: Context, box: number[], side: number) => void} */
export function outline(context, box, side) {
  const [left, top, width, height] = box.map((cells) => cells * side);
  for (const [color, pixels] of /** @type {const} */ ([
    [PAPER, 4],
    [OUTLINE, 2],
  ])) {
    context.strokeStyle = color;
    context.lineWidth = pixels * devicePixelRatio;
    context.strokeRect(left, top, width, height);
  }
}

// Lines that are fixed to the plane, without which a ship that the camera follows would seem to stand still.
/** @type {(context: Context, corner: Pair, side: number) => void} */
export function paintLandmarks(context, [left, top], side) {
  const { width, height } = context.canvas;
  const every = LANDMARK.every * (side < SMALLEST_SHAPE ? 2 : 1);
  const thickness = Math.ceil(side / 24);
  context.fillStyle = LANDMARK.color;
  for (let x = -Math.round(left % every) * side; x < width; x += every * side)
    context.fillRect(x, 0, thickness, height);
  for (let y = -Math.round(top % every) * side; y < height; y += every * side)
    context.fillRect(0, y, width, thickness);
}

// Fills the canvas with plain squares in one step, since there may be tens of thousands.
/** @type {(context: Context, side: number, colorAt: (x: number, y: number) => string) => void} */
function paintSquares(context, side, colorAt) {
  const { width, height } = context.canvas;
  const picture = new ImageData(width / side, height / side);
  const pixels = new DataView(picture.data.buffer);
  for (let y = 0, at = 0; y < picture.height; y += 1)
    for (let x = 0; x < picture.width; x += 1, at += 4)
      pixels.setUint32(at, (Number.parseInt(colorAt(x, y).slice(1), 16) << 8) | 0xff);
  Object.assign(squares, { width: picture.width, height: picture.height });
  contextOf(squares).putImageData(picture, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(squares, 0, 0, width, height);
}

/** @type {(context: Context, shades: number[], side: number) => void} */
export function paintShades(context, shades, side) {
  const columns = context.canvas.width / side;
  paintSquares(context, side, (x, y) => SHADES[shades[y * columns + x]]);
}

/** @type {(context: Context, cells: import("./overview.js").Cells, side: number, shown: { counts: boolean, next: boolean }) => void} */
export function paintGrid(context, { status: { rows, states }, neighbors, next }, side, shown) {
  /** @type {(x: number, y: number) => Mark} */
  function markAt(x, y) {
    const changes = shown.next && next[y][x] !== rows[y][x];
    if (rows[y][x] === "O") return changes ? "dies" : "stays";
    if (changes) return "born";
    return states?.[y][x] ? "fading" : "empty";
  }
  if (side < SMALLEST_SHAPE) {
    paintSquares(context, side, (x, y) => PLAIN[markAt(x, y)]);
    return;
  }
  const { width, height } = context.canvas;
  const hasCounts = shown.counts && hasRoomForCounts(side);
  context.fillStyle = PAPER;
  context.fillRect(0, 0, width, height);
  context.fillStyle = hasRoomForCounts(side) ? LINE : FINE_LINE;
  for (let x = side; x < width; x += side) context.fillRect(x, 0, 1, height);
  for (let y = side; y < height; y += side) context.fillRect(0, y, width, 1);
  rows.forEach((row, y) => {
    for (let x = 0; x < row.length; x += 1) {
      const mark = markAt(x, y);
      const count = hasCounts && (mark !== "empty" || neighbors[y][x] !== "0") ? neighbors[y][x] : "";
      if (mark !== "empty" || count) context.drawImage(stamp(side, mark, count), x * side, y * side);
    }
  });
}
