// What a finger, a mouse or the keyboard does on the board.

import { canvas, isInSight, placeOf, showCursor } from "./board.js";
import { Grip, panToward } from "./camera.js";
import { allButtons, byId, present, pressOnly, setText } from "./dom.js";
import { lineTo } from "./line.js";
import { isFading, Stroke } from "./strokes.js";
import { currentStatus, on, onChange, table } from "./table.js";
import { tell } from "./toast.js";

/** @type {Record<string, Pair | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const RIGHT_BUTTON = 2;

const tools = allButtons("[data-tool]");
const grip = new Grip();
let chosen = "draw";
/** @type {{ id: number, cell: Pair, stroke: Stroke } | null} */
let pen = null; // the pointer that is drawing, its stroke and its last cell
/** @type {Pair | null} */
let cursor = null;
let isCursorShown = false;

function tool() {
  const { camera } = currentStatus();
  if (camera && camera.zoom > 1) return "move";
  return chosen === "move" && !camera ? "draw" : chosen;
}

function showTool() {
  const { camera } = currentStatus();
  pressOnly(tools, (button) => button.dataset.tool === tool());
  for (const button of tools) {
    if (button.dataset.tool === "move") button.hidden = !camera;
    else button.disabled = camera !== null && camera.zoom > 1;
  }
  canvas.classList.toggle("movable", tool() === "move");
}

/** @type {(pair: Pair, change: (at: number, axis: number) => number) => Pair} */
const onEachAxis = ([x, y], change) => [change(x, 0), change(y, 1)];
/** @param {Pair} cell */
const isOnBoard = (cell) => cell.every((at, axis) => at >= 0 && at < currentStatus().size[axis]);
/** @param {Pair} cell */
const clamped = (cell) =>
  onEachAxis(cell, (at, axis) => Math.max(0, Math.min(at, currentStatus().size[axis] - 1)));

canvas.addEventListener("pointerdown", (event) => {
  if (!table.sight || pen || (event.button && event.button !== RIGHT_BUTTON)) return;
  canvas.setPointerCapture(event.pointerId);
  setCursorShown(false);
  if (tool() === "move" || grip.isHeld) {
    grip.press(event.pointerId, [event.clientX, event.clientY]);
    return;
  }
  const cell = onEachAxis(placeOf(event), Math.floor);
  if (!isOnBoard(cell)) {
    if (currentStatus().camera) tell("Draw inside the outline, or drag it here with Move.");
    return;
  }
  pen = {
    id: event.pointerId,
    cell,
    stroke: new Stroke(cell, tool() === "erase" || event.button === RIGHT_BUTTON),
  };
});

canvas.addEventListener("pointermove", (event) => {
  if (grip.isHeld) grip.move(event.pointerId, [event.clientX, event.clientY]);
  if (pen?.id !== event.pointerId) return;
  const cell = onEachAxis(placeOf(event), Math.floor);
  const cells = lineTo(pen.cell, cell).filter(isOnBoard).filter(isInSight);
  if (cells.length) pen.stroke.extend(cells);
  pen.cell = cell;
});

for (const ending of /** @type {const} */ (["pointerup", "pointercancel", "lostpointercapture"])) {
  canvas.addEventListener(ending, ({ pointerId }) => {
    grip.release(pointerId);
    if (pen?.id === pointerId) pen = null;
  });
}
canvas.addEventListener("contextmenu", (event) => event.preventDefault());

/** @param {boolean} isShown */
function setCursorShown(isShown) {
  if (!table.sight || !(isShown || isCursorShown)) return;
  isCursorShown = isShown;
  cursor = clamped(cursor ?? onEachAxis(currentStatus().size, (side) => Math.floor(side / 2)));
  showCursor(isShown ? cursor : null);
  speakCursor(table.sight);
}

/** @param {Sight} sight */
function speakCursor({ status, neighbors }) {
  if (!isCursorShown || !cursor || !isOnBoard(cursor)) return;
  const [x, y] = cursor;
  const state = status.rows[y][x] === "O" ? "alive" : isFading(status, cursor) ? "fading" : "dead";
  setText(byId("spoken"), `${x}, ${y}: ${state}, neighbors ${neighbors[y][x]}`);
}

canvas.addEventListener("keydown", (event) => {
  const way = ARROWS[event.key];
  if (!table.sight || !(way || event.key === "Enter") || event.altKey || event.ctrlKey || event.metaKey)
    return;
  event.preventDefault();
  if (way && currentStatus().camera && (event.shiftKey || tool() === "move")) {
    panToward(...way);
    return;
  }
  if (way && isCursorShown) cursor = onEachAxis(present(cursor), (at, axis) => at + way[axis]);
  setCursorShown(true);
  if (!way && !event.repeat) new Stroke(present(cursor), tool() === "erase");
});
canvas.addEventListener("focus", () => setCursorShown(canvas.matches(":focus-visible")));
canvas.addEventListener("blur", () => setCursorShown(false));

for (const button of tools) {
  button.addEventListener("click", () => {
    chosen = present(button.dataset.tool);
    showTool();
  });
}
onChange(
  (sight) => [sight.can_undo, sight.can_redo],
  (sight) => {
    // Not `disabled`, which would drop the keyboard's focus.
    byId("undo").setAttribute("aria-disabled", String(!sight.can_undo));
    byId("redo").setAttribute("aria-disabled", String(!sight.can_redo));
  },
);
onChange(({ status }) => status.camera?.zoom ?? 0, showTool);
on("sight", (sight) => sight.status.paused && speakCursor(sight));
