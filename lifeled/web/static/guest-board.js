// A guest's own board: painting it, drawing on it, and its buttons.

import { allButtons, byId, contextOf, counted, find, inputById, present, setText } from "./dom.js";
import { paintGrid } from "./grid.js";
import { askFate, sendInTurn } from "./guest-link.js";
import { lineTo } from "./line.js";
import { complain } from "./toast.js";

/** @type {Record<string, Pair | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const MAX_PIECE = 500; // cells in one request

const canvas = find("#board", HTMLCanvasElement);
const fateButton = find("#ask-fate", HTMLButtonElement);
/** @type {GuestBoard | null} */
let board = null;
let painted = "";
let fate = { summary: "", edits: -1 };
/** @type {{ pointer: number, last: Pair, extend: (cells: Pair[]) => void } | null} */
let pen = null;
/** @type {Pair} */
let cursor = [0, 0];

/** @param {string} command */
const send = (command) => sendInTurn(() => ({ command })).catch(complain);
/** @param {Pair} cell */
const isAlive = ([x, y]) => board?.rows[y]?.[x] === "O";

// Gives the canvas whole pixels to a cell, and returns how many.
/** @type {(target: HTMLCanvasElement, size: Pair) => number} */
export function fitCanvas(target, [columns, rows]) {
  present(target.parentElement).style.setProperty("--shape", String(columns / rows));
  const side = Math.max(1, Math.round((target.clientWidth * devicePixelRatio) / columns));
  if (target.width !== columns * side || target.height !== rows * side)
    Object.assign(target, { width: columns * side, height: rows * side });
  return side;
}

function paint() {
  if (!board || !canvas.clientWidth) return;
  const side = fitCanvas(canvas, board.size);
  const helps = inputById("show-help").checked;
  byId("help").hidden = !helps;
  const context = contextOf(canvas);
  paintGrid(context, { ...board, status: board }, side, { counts: helps, next: helps });
  if (!canvas.matches(":focus-visible")) return;
  context.strokeStyle = "#4fe8c0";
  context.lineWidth = side / 8;
  context.strokeRect(cursor[0] * side, cursor[1] * side, side, side);
  if (board.paused) setText(byId("spoken"), `${cursor.join(", ")}: ${isAlive(cursor) ? "alive" : "dead"}`);
}

// A fate holds for as long as the board only follows its rule.
function showFate() {
  const words = fate.edits === board?.edits ? fate.summary : "";
  setText(byId("fate"), fateButton.disabled ? "Looking ahead…" : words);
}

/** @param {GuestBoard} newest */
export function showBoard(newest) {
  if (JSON.stringify(newest) === painted) return;
  painted = JSON.stringify(newest);
  if (!board) cursor = [newest.size[0] >> 1, newest.size[1] >> 1];
  board = newest;
  setText(byId("own-counts"), `Generation ${counted(board.generation)} · ${counted(board.population)} alive`);
  byId("first-hint").hidden = board.can_undo || board.can_redo;
  setText(byId("rule-words"), board.rule_words);
  byId("fading-words").hidden = !board.states;
  find("[data-command=undo]", HTMLButtonElement).disabled = !board.can_undo;
  find("[data-command=redo]", HTMLButtonElement).disabled = !board.can_redo;
  showFate();
  setText(byId("laws"), `${board.rule}, ${board.edges === "wrap" ? "wraps" : "dead edges"}`);
  setText(byId("toggle"), board.paused ? "Play" : "Pause");
  paint();
}

// A stroke that starts on a live cell of a paused board erases. Returns the function that carries it on.
/** @param {Pair} start */
function beginStroke(start) {
  const change = board?.paused && isAlive(start) ? "erase" : "add";
  const gesture = String(Math.random());
  /** @type {Pair[]} */
  let unsent = [];
  /** @param {Pair[]} cells */
  function extend(cells) {
    if (!unsent.length || unsent.length > MAX_PIECE) {
      unsent = [];
      const piece = unsent;
      sendInTurn(() => ({ command: "draw", gesture, [change]: piece.splice(0) })).catch(complain);
    }
    unsent.push(...cells);
  }
  extend([start]);
  return extend;
}

/** @type {(cell: Pair) => Pair} */
function onBoard([x, y]) {
  const [columns, rows] = present(board).size;
  return [Math.max(0, Math.min(x, columns - 1)), Math.max(0, Math.min(y, rows - 1))];
}

/** @type {(event: PointerEvent) => Pair} */
function cellAt({ clientX, clientY }) {
  const box = canvas.getBoundingClientRect();
  const side = box.width / present(board).size[0];
  return [Math.floor((clientX - box.left) / side), Math.floor((clientY - box.top) / side)];
}

canvas.addEventListener("pointerdown", (event) => {
  if (!board || pen || event.button) return;
  canvas.setPointerCapture(event.pointerId);
  const cell = onBoard(cellAt(event));
  pen = { pointer: event.pointerId, last: cell, extend: beginStroke(cell) };
});
canvas.addEventListener("pointermove", (event) => {
  if (pen?.pointer !== event.pointerId) return;
  const cell = cellAt(event);
  const cells = lineTo(pen.last, cell).filter((each) => String(onBoard(each)) === String(each));
  if (cells.length) pen.extend(cells);
  pen.last = cell;
});
canvas.addEventListener("lostpointercapture", () => (pen = null));

canvas.addEventListener("keydown", (event) => {
  const way = ARROWS[event.key];
  if (event.key === " ") {
    event.preventDefault();
    if (!event.repeat) send("toggle");
  }
  if (!board || !(way || event.key === "Enter")) return;
  event.preventDefault();
  if (way) cursor = onBoard([cursor[0] + way[0], cursor[1] + way[1]]);
  else if (!event.repeat) beginStroke(cursor);
  paint();
});
for (const name of ["focus", "blur"]) canvas.addEventListener(name, paint);
byId("show-help").addEventListener("change", paint);
new ResizeObserver(() => requestAnimationFrame(paint)).observe(canvas);

for (const button of allButtons("[data-command]"))
  button.addEventListener("click", () => send(present(button.dataset.command)));
byId("toggle").addEventListener("click", () => send("toggle"));
byId("offer").addEventListener("click", () => send("offer"));

fateButton.addEventListener("click", async () => {
  fateButton.disabled = true;
  showFate();
  fate = (await askFate().catch(complain)) ?? fate;
  fateButton.disabled = false;
  showFate();
  byId("fate").scrollIntoView({ block: "nearest" });
});
