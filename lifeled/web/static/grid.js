// Paints the classroom's grid. Each mark has a shape of its own, so that color is never the only sign.

import { contextOf, element, present, roundedSquare } from "./dom.js";

/** @typedef {"empty" | "stays" | "dies" | "born" | "fading"} Mark */

const PAPER = "#0d111a";
const LINE = "#273044";
const INKS = { empty: "#8391ab", stays: "#0a0d14", dies: "#0a0d14", born: "#9fd8ff", fading: "#c9bdf0" };
const PLAIN = { empty: PAPER, stays: "#e9eef8", dies: "#ffa340", born: "#12304d", fading: "#463d6b" };
const OUTLINE = "#4fe8c0";
const SMALLEST_NUMBERED = 12; // CSS pixels
const SMALLEST_SHAPE = 6; // pixels; a smaller cell is a plain square
const COUNT_SHARE = 0.74; // of a cell's side

/** @type {Map<string, HTMLCanvasElement>} */
const stamps = new Map();
let stampSide = 0;

/** @type {Record<Mark, (context: Context, side: number) => void>} */
const SHAPES = {
  empty() {},
  stays(context, side) {
    context.fillStyle = PLAIN.stays;
    roundedSquare(context, side * 0.08, side * 0.08, side * 0.84, side * 0.16);
    context.fill();
  },
  dies(context, side) {
    context.fillStyle = PLAIN.dies;
    context.beginPath();
    for (const [x, y] of [
      [0.5, 0.02],
      [0.98, 0.5],
      [0.5, 0.98],
      [0.02, 0.5],
    ])
      context.lineTo(x * side, y * side);
    context.fill();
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
    roundedSquare(context, side * 0.18, side * 0.18, side * 0.64, side * 0.12);
    context.fill();
  },
};

/** @type {(context: Context, side: number, mark: Mark, count?: string) => void} */
export function drawMark(context, side, mark, count = "") {
  if (side < SMALLEST_SHAPE) {
    context.fillStyle = PLAIN[mark];
    context.fillRect(0, 0, side, side);
    return;
  }
  SHAPES[mark](context, side);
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
export const hasRoomForCounts = (side) => side >= SMALLEST_NUMBERED * devicePixelRatio;

/** @type {(context: Context, box: number[], side: number) => void} */
export function outline(context, box, side) {
  const [left, top, width, height] = box.map((cells) => cells * side);
  context.strokeStyle = OUTLINE;
  context.lineWidth = 2 * devicePixelRatio;
  context.strokeRect(left, top, width, height);
}

/** @type {(context: Context, cells: import("./overview.js").Cells, side: number, shown: { counts: boolean, next: boolean }) => void} */
export function paintGrid(context, { status, neighbors, next }, side, shown) {
  const { width, height } = context.canvas;
  const hasCounts = shown.counts && hasRoomForCounts(side);
  context.fillStyle = PAPER;
  context.fillRect(0, 0, width, height);
  context.fillStyle = LINE;
  for (let x = side; side > 4 && x < width; x += side) context.fillRect(x, 0, 1, height);
  for (let y = side; side > 4 && y < height; y += side) context.fillRect(0, y, width, 1);
  status.rows.forEach((row, y) => {
    for (let x = 0; x < row.length; x += 1) {
      const changes = shown.next && next[y][x] !== row[x];
      const vacant = (status.states?.[y][x] ?? 0) > 1 ? "fading" : "empty";
      const mark = row[x] === "O" ? (changes ? "dies" : "stays") : changes ? "born" : vacant;
      const count = hasCounts && (mark !== "empty" || neighbors[y][x] !== "0") ? neighbors[y][x] : "";
      if (mark !== "empty" || count) context.drawImage(stamp(side, mark, count), x * side, y * side);
    }
  });
}
