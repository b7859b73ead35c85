// The board's canvas: as large as fits, in whole pixels to a cell, painted for the view that is open.

import { all, byId, find, inputById, present, roundedSquare, setText, sharpContext } from "./dom.js";
import { drawMark, hasRoomForCounts, outline, paintGrid, paintShades } from "./grid.js";
import { paintLeds } from "./leds.js";
import { cellsOf, codesOf, describeBoard } from "./overview.js";
import { currentSight, currentStatus, on, onChange, table } from "./table.js";

export const canvas = find("#board", HTMLCanvasElement);
const frame = byId("frame");
const context = present(canvas.getContext("2d", { alpha: false }));
const RIM = 8; // CSS pixels
const CURSOR_LINES = [
  { color: "#000", share: 0.2 },
  { color: "#fff", share: 0.09 },
];
let side = 1;
/** @type {Pair | null} */
let cursor = null;

const isClassroom = () => document.body.dataset.view === "classroom";
const overview = () => (isClassroom() ? currentSight().overview : null);
// The squares across and down the canvas, and the box of them that the LEDs show.
const squares = () => overview()?.size ?? currentStatus().size;
const ledBox = () => overview()?.window ?? [0, 0, ...currentStatus().size];
const squaresPerLed = () => ledBox()[2] / currentStatus().size[0];

function fit() {
  if (!table.sight) return;
  const [across, down] = currentStatus().size;
  frame.style.setProperty("--shape", String(overview() ? 1 : across / down));
  const [columns, rows] = squares();
  const room = Math.min((frame.clientWidth - RIM) / columns, frame.clientHeight / rows);
  side = Math.max(1, Math.floor(room * devicePixelRatio));
  // Where whole pixels would leave much of the room unused, the browser stretches them.
  const shown = side < 6 ? room : side / devicePixelRatio;
  Object.assign(canvas, { width: columns * side, height: rows * side });
  Object.assign(canvas.style, { width: `${columns * shown}px`, height: `${rows * shown}px` });
  canvas.style.borderRadius = `${shown / 5}px`; // any rounder would cut into the corner LEDs
  byId("readout").style.setProperty("--board-width", canvas.style.width);
  paintLegend();
  paint();
}

function paint() {
  const { sight } = table;
  if (!sight) return;
  if (isClassroom()) paintClassroom(sight);
  else paintLeds(context, sight, side);
  if (cursor) paintCursor(...cursor);
}

/** @param {Sight} sight */
function paintClassroom(sight) {
  const { overview } = sight;
  const shown = { counts: inputById("show-counts").checked, next: inputById("show-next").checked };
  if (overview && overview.scale > 1) paintShades(context, codesOf(overview), side);
  else paintGrid(context, overview ? cellsOf(overview) : sight, side, shown);
  if (overview && sight.status.camera) outline(context, overview.window, side);
  setText(byId("surface"), describeBoard(sight));
  byId("grid-note").hidden = hasRoomForCounts(side);
}

function paintLegend() {
  byId("fading").hidden = !currentStatus().states;
  for (const sample of all("#legend canvas", HTMLCanvasElement))
    drawMark(
      sharpContext(sample),
      sample.width,
      /** @type {import("./grid.js").Mark} */ (sample.dataset.mark),
    );
}

/** @type {(x: number, y: number) => void} */
function paintCursor(x, y) {
  const [[left, top], scale] = [ledBox(), squaresPerLed()];
  for (const { color, share } of CURSOR_LINES) {
    context.strokeStyle = color;
    context.lineWidth = Math.max(1, side * share);
    roundedSquare(context, (left + x * scale) * side, (top + y * scale) * side, side * scale, side * 0.2);
    context.stroke();
  }
}

/** @param {Pair | null} cell */
export function showCursor(cell) {
  cursor = cell;
  paint();
}

// Returns where a pointer is, in LEDs and their fractions. It may be off the matrix.
/** @type {(event: PointerEvent) => Pair} */
export function placeOf({ clientX, clientY }) {
  const [box, [left, top], scale] = [canvas.getBoundingClientRect(), ledBox(), squaresPerLed()];
  const square = box.width / squares()[0];
  return [((clientX - box.left) / square - left) / scale, ((clientY - box.top) / square - top) / scale];
}

/** @param {Pair} led */
export const isInSight = (led) =>
  led.every((at, axis) => {
    const square = ledBox()[axis] + at * squaresPerLed();
    return square >= 0 && square < squares()[axis];
  });

// Returns how far a drag goes to pan by one LED. It moves the LEDs' outline, or else the plane under them.
export const pixelsPerPan = () => (canvas.clientWidth / squares()[0]) * (overview() ? squaresPerLed() : -1);

export function bringIntoView() {
  if (canvas.getBoundingClientRect().top >= 0) return;
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  scrollTo({ top: 0, behavior: isCalm ? "auto" : "smooth" });
}

onChange(squares, fit);
onChange(({ status }) => status.rule, paintLegend);
onChange(
  ({ status, light, next, neighbors, overview }) => [
    status.rows,
    status.camera,
    isClassroom() ? [next, neighbors, overview, status.states, status.edges] : light,
  ],
  paint,
);
on("view", fit);
new ResizeObserver(fit).observe(frame);
for (const id of ["show-counts", "show-next"]) byId(id).addEventListener("change", paint);
