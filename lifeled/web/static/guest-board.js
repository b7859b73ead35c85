// A guest's own board: painting it, drawing on it, and its buttons.

import { allButtons, byId, contextOf, counted, find, inputById, present, saveFile, setText } from "./dom.js";
import { paintGrid } from "./grid.js";
import { ask, commands, sendInTurn } from "./guest-link.js";
import { recall, remember } from "./remembered.js";
import { steadily } from "./steady.js";
import { describeCell, drawOn } from "./strokes.js";
import { complain, tell } from "./toast.js";

const LAST_FILE = "lifeled-guest-board"; // kept on the phone, so that it can be saved after the class has ended
const MAX_FILE_BYTES = 12_000;

const canvas = find("#board", HTMLCanvasElement);
const fateButton = find("#ask-fate", HTMLButtonElement);
/** @type {GuestBoard | null} */
let board = null;
let painted = "";
let fate = { summary: "", edits: -1 };
/** @type {Pair | null} */
let cursor = null;

/** @param {string} command */
const send = (command) => sendInTurn(() => ({ command })).catch(complain);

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
  if (!cursor) return;
  context.strokeStyle = "#4fe8c0";
  context.lineWidth = side / 8;
  context.strokeRect(cursor[0] * side, cursor[1] * side, side, side);
  if (board.paused) setText(byId("spoken"), describeCell(board, cursor));
}

// A fate holds for as long as the board only follows its rule.
function showFate() {
  const words = fate.edits === board?.edits ? fate.summary : "";
  setText(byId("fate"), fateButton.disabled ? "Looking ahead…" : words);
}

/** @param {GuestBoard} newest */
function show(newest) {
  if (JSON.stringify(newest) === painted) return;
  painted = JSON.stringify(newest);
  if (newest.file !== board?.file) remember(LAST_FILE, /\bx = 0,/.test(newest.file) ? "" : newest.file);
  board = newest;
  setText(byId("own-counts"), `Generation ${counted(board.generation)} · ${counted(board.population)} alive`);
  byId("first-hint").hidden = board.can_undo || board.can_redo;
  setText(byId("rule-words"), board.rule_words);
  byId("fading-words").hidden = !board.states;
  find("[data-command=rewind]", HTMLButtonElement).disabled = !board.can_rewind;
  find("[data-command=undo]", HTMLButtonElement).disabled = !board.can_undo;
  find("[data-command=redo]", HTMLButtonElement).disabled = !board.can_redo;
  showFate();
  setText(byId("laws"), `${board.rule}, ${board.edges === "wrap" ? "wraps" : "dead edges"}`);
  setText(byId("toggle"), board.paused ? "Play" : "Pause");
  paint();
}

export const showBoard = steadily((newest) => newest.rows, show);

drawOn(canvas, {
  board: () => board,
  send: sendInTurn,
  placeOf({ clientX, clientY }) {
    const box = canvas.getBoundingClientRect();
    const side = box.width / present(board).size[0];
    return [(clientX - box.left) / side, (clientY - box.top) / side];
  },
  showCursor(cell) {
    cursor = cell;
    paint();
  },
});
canvas.addEventListener("keydown", (event) => {
  if (event.key !== " ") return;
  event.preventDefault();
  if (!event.repeat) send("toggle");
});
byId("show-help").addEventListener("change", paint);
new ResizeObserver(() => requestAnimationFrame(paint)).observe(canvas);

for (const button of allButtons("[data-command]"))
  button.addEventListener("click", () => send(present(button.dataset.command)));
byId("toggle").addEventListener("click", () => send("toggle"));
byId("offer").addEventListener("click", () => send("offer"));

export const hasBoardToSave = () => Boolean(recall(LAST_FILE));
export const forgetBoard = () => remember(LAST_FILE, "");

for (const button of allButtons(".save")) {
  button.addEventListener("click", () => {
    if (!hasBoardToSave()) return tell("Your board is empty; draw something to save.", { isRefusal: true });
    saveFile("my-board.rle", new Blob([recall(LAST_FILE)]));
    return tell("Your board is in your downloads, as you drew it.");
  });
}

const chooser = inputById("file");
byId("open").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", async () => {
  const [file] = chooser.files ?? [];
  const text = file?.size <= MAX_FILE_BYTES && (await file.text().catch(() => ""));
  chooser.value = ""; // or choosing the same file again would do nothing
  if (text) sendInTurn(() => ({ command: "open", text })).then(() => scrollTo(0, 0), complain);
  else if (file) tell("That is not a saved board; choose a file such as my-board.rle.", { isRefusal: true });
});

fateButton.addEventListener("click", async () => {
  fateButton.disabled = true;
  showFate();
  await commands.inTurn(async () => {}); // a search can take seconds, so it stays out of the queue
  fate = (await ask({ command: "fate" }).catch(complain)) ?? fate;
  fateButton.disabled = false;
  showFate();
  byId("fate").scrollIntoView({ block: "nearest" });
});
