// The board's canvas: as large as fits, in whole pixels to a cell, painted for the view that is open.

import { byId, find, present, roundedSquare, setText } from "./dom.js";
import { hasRoomForCounts, outline, paintGrid, paintLandmarks, paintShades } from "./grid.js";
import { hints, isClassroom } from "./key.js";
import { isDark, paintLeds } from "./leds.js";
import { cellsOf, codesOf, describeBoard, rowsOf } from "./overview.js";
import { steadily } from "./steady.js";
import { on, onChange, table } from "./table.js";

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
/** @type {Sight | null} */
let shown = null; // the flash guard may hold it behind the table's newest

const overview = () => (isClassroom() ? present(shown).overview : null);
const leds = () => present(shown).status.size;
// The squares across and down the canvas, and the box of them that the LEDs show.
const squares = () => overview()?.size ?? leds();
const ledBox = () => overview()?.window ?? [0, 0, ...leds()];
const squaresPerLed = () => ledBox()[2] / leds()[0];

function fit() {
  if (!shown) return;
  frame.style.setProperty("--shape", String(overview() ? 1 : leds()[0] / leds()[1]));
  const [columns, rows] = squares();
  const room = Math.min((frame.clientWidth - RIM) / columns, frame.clientHeight / rows);
  side = Math.max(1, Math.floor(room * devicePixelRatio));
  // Where whole pixels would leave much of the room unused, the browser stretches them.
  const wide = side < 6 ? room : side / devicePixelRatio;
  Object.assign(canvas, { width: columns * side, height: rows * side });
  Object.assign(canvas.style, { width: `${columns * wide}px`, height: `${rows * wide}px` });
  canvas.style.borderRadius = `${wide / 5}px`; // any rounder would cut into the corner LEDs
  byId("readout").style.setProperty("--board-width", canvas.style.width);
  paint();
}

function paint() {
  if (!shown) return;
  if (isClassroom()) paintClassroom(shown);
  else paintLeds(context, shown, side);
  if (cursor) paintCursor(...cursor);
}

/** @param {Sight} sight */
function paintClassroom(sight) {
  const { overview, status } = sight;
  if (overview && overview.scale > 1) paintShades(context, codesOf(overview), side);
  else paintGrid(context, overview ? cellsOf(overview) : sight, side, hints());
  if (overview && status.camera) {
    const [left, top] = overview.window;
    paintLandmarks(
      context,
      [status.camera.left / overview.scale - left, status.camera.top / overview.scale - top],
      side,
    );
    outline(context, overview.window, side);
  }
  setText(byId("surface"), describeBoard(sight));
  byId("grid-note").hidden = hasRoomForCounts(side) || !hints().counts;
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

// Returns how far a drag goes to pan by one LED.
export const pixelsPerLed = () => (canvas.clientWidth / squares()[0]) * squaresPerLed();

export function bringIntoView() {
  if (frame.getBoundingClientRect().top >= 0) return;
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  scrollTo({ top: 0, behavior: isCalm ? "auto" : "smooth" });
}

const show = steadily(
  (/** @type {Sight} */ { status, overview, light }) =>
    isClassroom() && overview ? rowsOf(overview) : isClassroom() || isDark(light) ? status.rows : null,
  (sight, isHeld) => {
    const before = shown && String(squares());
    shown = sight;
    byId("steadied").hidden = !isHeld;
    if (before === String(squares())) paint();
    else fit();
  },
);

onChange(
  ({ status, light, next, neighbors, overview }) => [
    status.rows,
    status.camera,
    isClassroom() ? [next, neighbors, overview, status.states, status.edges] : light,
  ],
  show,
);
on("view", () => {
  shown = table.sight;
  fit();
});
new ResizeObserver(fit).observe(frame);
byId("key").addEventListener("change", paint);

// On a phone, a board that has been scrolled away stays in sight as a small one.
new IntersectionObserver(
  ([{ isIntersecting }]) => byId("stage").classList.toggle("docked", !isIntersecting),
  {
    rootMargin: "-130px 0px 10000px",
  },
).observe(byId("now"));
byId("playing").addEventListener("click", bringIntoView);
