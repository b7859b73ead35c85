// Pan and zoom on the open plane: by button, wheel, drag and pinch.

import { commands, post } from "./api.js";
import { canvas, pixelsPerLed } from "./board.js";
import { allButtons, byId, counted, inputById, present, setText } from "./dom.js";
import { currentStatus, onChange, table } from "./table.js";
import { attempt, complain } from "./toast.js";

const PINCH = 1.5; // how far two fingers spread for one doubling
const WHEEL_GAP_MS = 250;

const following = inputById("follow");
/** @type {{ dx: number, dy: number } | null} */
let owed = null;
let wheeledAt = 0;

/** @param {string} value */
export const zoom = (value) => attempt("zoom", { value });

// Moves that come faster than they can be sent add up.
/** @type {(dx: number, dy: number) => void} */
function pan(dx, dy) {
  if (!owed) {
    owed = { dx: 0, dy: 0 };
    post(() => {
      const move = present(owed);
      owed = null;
      return { command: "pan", ...move };
    }).catch(complain);
  }
  owed.dx += dx;
  owed.dy += dy;
}

/** @type {(right: number, down: number) => void} */
export function panToward(right, down) {
  const leds = Math.ceil(Math.min(...currentStatus().size) / 8);
  pan(right * leds, down * leds);
}

// One finger or more on the board, with places in pixels.
export class Grip {
  /** @type {Map<number, Pair>} */
  #fingers = new Map();
  #anchor = [0, 0];
  #spread = 0;

  get isHeld() {
    return this.#fingers.size > 0;
  }

  /** @type {(finger: number, place: Pair) => void} */
  press(finger, place) {
    this.#fingers.set(finger, place);
    [this.#anchor, this.#spread] = this.#measure();
  }

  /** @param {number} finger */
  release(finger) {
    if (this.#fingers.delete(finger) && this.isHeld) [this.#anchor, this.#spread] = this.#measure();
  }

  /** @type {(finger: number, place: Pair) => void} */
  move(finger, place) {
    if (!this.#fingers.has(finger)) return;
    this.#fingers.set(finger, place);
    const [center, spread] = this.#measure();
    const step = -pixelsPerLed(); // the plane follows the finger, so the camera goes the other way
    const [dx, dy] = center.map((at, axis) => Math.trunc((at - this.#anchor[axis]) / step));
    if (dx || dy) pan(dx, dy);
    this.#anchor = [this.#anchor[0] + dx * step, this.#anchor[1] + dy * step];
    if (spread > this.#spread * PINCH || spread < this.#spread / PINCH) {
      zoom(spread > this.#spread ? "in" : "out");
      this.#spread = spread;
    }
  }

  /** @returns {[number[], number]} the fingers' center, and how far apart they are */
  #measure() {
    const [first, second = first] = this.#fingers.values();
    const center = first.map((at, axis) => (at + second[axis]) / 2);
    return [center, Math.hypot(first[0] - second[0], first[1] - second[1])];
  }
}

for (const button of allButtons("[data-pan]")) {
  const [right, down] = present(button.dataset.pan).split(",").map(Number);
  button.addEventListener("click", () => panToward(right, down));
}
for (const button of allButtons("[data-zoom]"))
  button.addEventListener("click", () => zoom(present(button.dataset.zoom)));
following.addEventListener("change", () => attempt("follow", { value: following.checked }));

canvas.addEventListener(
  "wheel",
  (event) => {
    if (!table.sight?.status.camera || event.ctrlKey || !event.deltaY) return;
    event.preventDefault();
    if (commands.isBusy || event.timeStamp - wheeledAt < WHEEL_GAP_MS) return;
    wheeledAt = event.timeStamp;
    zoom(event.deltaY < 0 ? "in" : "out");
  },
  { passive: false },
);

onChange(
  ({ status }) => [status.camera?.zoom, status.camera?.following],
  ({ status: { camera } }) => {
    byId("camera").hidden = !camera;
    if (!camera) return;
    following.checked = camera.following;
    const cells = camera.zoom > 1 ? `${counted(camera.zoom)}×${counted(camera.zoom)} cells` : "one cell";
    setText(byId("zoom"), `An LED is ${cells}`);
  },
);
