// The tools for the table's board: draw, erase, and on the open plane, move.

import { freshStatus, post } from "./api.js";
import { canvas, isInSight, placeOf, showCursor } from "./board.js";
import { Grip, panToward } from "./camera.js";
import { allButtons, byId, present, pressOnly, setText } from "./dom.js";
import { ARROWS, describeCell, drawOn, isOnBoard } from "./strokes.js";
import { currentSight, currentStatus, on, onChange, table } from "./table.js";
import { tell } from "./toast.js";

const tools = allButtons("[data-tool]");
const grip = new Grip();
let chosen = "draw";
/** @type {Pair | null} */
let cursor = null;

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

function speakCursor() {
  const { status, neighbors } = currentSight();
  if (cursor && isOnBoard(status, cursor))
    setText(byId("spoken"), `${describeCell(status, cursor)}, neighbors ${neighbors[cursor[1]][cursor[0]]}`);
}

canvas.addEventListener("pointerdown", (event) => {
  if (!table.sight?.status.camera) return;
  if (tool() === "move") grip.press(event.pointerId, [event.clientX, event.clientY]);
  else if (!isOnBoard(currentStatus(), placeOf(event)))
    tell("Draw inside the outline, or use Move to bring this part into it.");
});
canvas.addEventListener("pointermove", (event) => grip.move(event.pointerId, [event.clientX, event.clientY]));
for (const ending of /** @type {const} */ (["pointerup", "lostpointercapture"]))
  canvas.addEventListener(ending, ({ pointerId }) => grip.release(pointerId));

canvas.addEventListener("keydown", (event) => {
  const way = ARROWS[event.key];
  if (!way || event.altKey || !table.sight?.status.camera || !(event.shiftKey || tool() === "move")) return;
  event.preventDefault();
  panToward(...way);
});

drawOn(canvas, {
  board: () => freshStatus() ?? table.sight?.status ?? null,
  placeOf,
  send: (make, isFirst) => post(make, isFirst ? "touch" : "command"), // a touch also pauses the table
  showCursor(cell) {
    cursor = cell;
    showCursor(cell);
    speakCursor();
  },
  tool,
  canReach: isInSight,
});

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
on("sight", (sight) => sight.status.paused && speakCursor());
