// Drawing with a finger, a mouse or the keyboard, on the table's board or on a guest's own.
// A stroke is sent in pieces, so that cells light under the finger. They share the name of one gesture,
// which is undone as a whole.

import { present } from "./dom.js";
import { complain } from "./toast.js";

/** @typedef {Pick<Status, "size" | "rows" | "states" | "paused">} Drawn */
/**
 * @typedef {object} Sheet
 * @property {() => Drawn | null} board The newest that is known of it.
 * @property {(event: PointerEvent) => Pair} placeOf Where a pointer is, in cells and their fractions.
 * @property {(make: () => object, isFirst: boolean) => Promise<unknown>} send Sends a command in its turn.
 * @property {(cell: Pair | null) => void} showCursor
 * @property {() => string} [tool] "draw", "erase", or "move", which draws nothing.
 * @property {(cell: Pair) => boolean} [canReach] False for a cell that the canvas does not show.
 */

/** @type {Record<string, Pair | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const RIGHT_BUTTON = 2;
const MAX_PIECE = 250; // cells, at which a piece is full

/** @type {(board: Drawn, cell: Pair) => string} */
const stateOf = ({ rows, states }, [x, y]) =>
  rows[y]?.[x] === "O" ? "alive" : states?.[y]?.[x] ? "fading" : "dead";
/** @type {(board: Drawn, cell: Pair) => string} */
export const describeCell = (board, cell) => `${cell.join(", ")}: ${stateOf(board, cell)}`;
/** @type {(board: Drawn, cell: Pair) => boolean} */
export const isOnBoard = ({ size }, cell) => cell.every((at, axis) => at >= 0 && at < size[axis]);

// A quick pointer skips cells, which the stroke must not.
/** @type {(from: Pair, to: Pair) => Pair[]} */
function lineTo([x, y], [toX, toY]) {
  const steps = Math.max(Math.abs(toX - x), Math.abs(toY - y));
  /** @type {(from: number, to: number, step: number) => number} */
  const between = (from, to, step) => Math.round(from + ((to - from) * (step + 1)) / steps);
  return Array.from({ length: steps }, (_, step) => [between(x, toX, step), between(y, toY, step)]);
}

// On a paused board, a stroke that starts on a live cell erases. Returns the function that carries it on.
/** @type {(sheet: Sheet, start: Pair, isEraser: boolean) => (cells: Pair[]) => void} */
function beginStroke(sheet, start, isEraser) {
  const gesture = `stroke ${Math.random()}`;
  let change = "";
  /** @type {Pair[]} */
  let unsent = [];

  /** @param {Pair[]} piece */
  function commandFor(piece) {
    const board = present(sheet.board());
    change ||= isEraser || (board.paused && stateOf(board, start) === "alive") ? "erase" : "add";
    return { command: "draw", gesture, [change]: piece.splice(0) };
  }

  /** @param {Pair[]} cells */
  function extend(cells, isFirst = false) {
    if (!unsent.length || unsent.length >= MAX_PIECE) {
      unsent = [];
      const piece = unsent;
      sheet.send(() => commandFor(piece), isFirst).catch(complain);
    }
    unsent.push(...cells);
  }
  extend([start], true);
  return extend;
}

/** @type {(canvas: HTMLCanvasElement, sheet: Sheet) => void} */
export function drawOn(canvas, sheet) {
  const { tool = () => "draw", canReach = () => true } = sheet;
  /** @type {{ pointer: number, last: Pair, extend: (cells: Pair[]) => void } | null} */
  let pen = null;
  /** @type {Pair | null} */
  let cursor = null;
  let isCursorShown = false;

  /** @param {PointerEvent} event */
  const cellAt = (event) => /** @type {Pair} */ (sheet.placeOf(event).map(Math.floor));
  /** @param {Pair} cell */
  const isDrawable = (cell) => isOnBoard(present(sheet.board()), cell) && canReach(cell);

  /** @type {(isShown: boolean, way?: Pair) => void} */
  function showCursor(isShown, [right, down] = [0, 0]) {
    const board = sheet.board();
    if (!board) return;
    if (!cursor || !isOnBoard(board, cursor)) cursor = [board.size[0] >> 1, board.size[1] >> 1];
    /** @type {Pair} */
    const next = [cursor[0] + right, cursor[1] + down];
    if (isCursorShown && isOnBoard(board, next)) cursor = next;
    isCursorShown = isShown;
    sheet.showCursor(isShown ? cursor : null);
  }

  canvas.addEventListener("pointerdown", (event) => {
    if (!sheet.board() || pen || (event.button && event.button !== RIGHT_BUTTON)) return;
    canvas.setPointerCapture(event.pointerId);
    if (isCursorShown) showCursor(false);
    const cell = cellAt(event);
    if (tool() === "move" || !isDrawable(cell)) return;
    const extend = beginStroke(sheet, cell, tool() === "erase" || event.button === RIGHT_BUTTON);
    pen = { pointer: event.pointerId, last: cell, extend };
  });
  canvas.addEventListener("pointermove", (event) => {
    if (pen?.pointer !== event.pointerId) return;
    const cells = lineTo(pen.last, cellAt(event)).filter(isDrawable);
    if (cells.length) pen.extend(cells);
    pen.last = cellAt(event);
  });
  for (const ending of /** @type {const} */ (["pointerup", "lostpointercapture"]))
    canvas.addEventListener(ending, ({ pointerId }) => {
      if (pen?.pointer === pointerId) pen = null;
    });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  canvas.addEventListener("keydown", (event) => {
    const way = ARROWS[event.key];
    const isForOthers = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    if (!sheet.board() || !(way || event.key === "Enter") || isForOthers) return;
    event.preventDefault();
    showCursor(true, way);
    if (!way && !event.repeat) beginStroke(sheet, present(cursor), tool() === "erase");
  });
  canvas.addEventListener("focus", () => showCursor(canvas.matches(":focus-visible")));
  canvas.addEventListener("blur", () => showCursor(false));
}
