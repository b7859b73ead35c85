// Keys that work anywhere on the page. They are the terminal's, where it has one for the job.

import { commands } from "./api.js";
import { zoom } from "./camera.js";
import { around, byId, element, find, isTyping } from "./dom.js";
import { keep } from "./kept.js";
import { press } from "./remote.js";
import { attempt, forgetRefusal } from "./toast.js";
import { openView, switchView } from "./views.js";

const dialog = find("#keys", HTMLDialogElement);
/** @param {string} name */
const sends = (name) => () => press(name);

function nextRow() {
  openView("classroom");
  attempt("lesson");
}

// The first of each list of keys is the one that is shown.
/** @type {[keys: string[], help: string, act: () => unknown][]} */
const SHORTCUTS = [
  [["f"], "Fill random", sends("fill")],
  [[" ", "p"], "Play or pause", sends("toggle")],
  [["g"], "Spawn a glider", sends("glider")],
  [["n"], "Next library pattern", sends("next")],
  [["s", "."], "Step", sends("step")],
  [["b", ","], "Back", sends("rewind")],
  [["u"], "Undo", sends("undo")],
  [["r"], "Redo", sends("redo")],
  [["c"], "Clear", sends("clear")],
  [["+", "="], "Faster", sends("faster")],
  [["-"], "Slower", sends("slower")],
  [["]"], "Brighter", sends("brighter")],
  [["["], "Dimmer", sends("dimmer")],
  [["i"], "Zoom in", () => zoom("in")],
  [["o"], "Zoom out", () => zoom("out")],
  [["t"], "Follow the action", sends("follow")],
  [["k"], "Keep this run's start", () => keep("")],
  [["l"], "The lesson's next row", nextRow],
  [["v"], "Table or classroom", switchView],
  [["?"], "This list", () => dialog.showModal()],
];
const REPEATING = "s.b,+=-[]";
const ON_THE_BOARD = [
  ["Arrows", "On the board: move"],
  ["Enter", "Set or erase a cell; press a button"],
  ["Shift + arrows", "Pan"],
];

/** @param {KeyboardEvent} event */
function shortcutFor(event) {
  const key = event.key.toLowerCase();
  const hasAltGraph = event.getModifierState("AltGraph"); // which [ and ] need on many keyboards
  if ((event.ctrlKey || event.metaKey) && key === "z") return sends(event.shiftKey ? "redo" : "undo");
  if (event.ctrlKey && key === "y") return sends("redo");
  if (!hasAltGraph && (event.ctrlKey || event.metaKey || event.altKey)) return null;
  const checkbox = around(event, "input[type=checkbox]");
  // Space plays or pauses wherever the focus is, so Enter has to do its other job.
  if (key === "enter") return checkbox && (() => checkbox.click());
  const [, , act] = SHORTCUTS.find(([keys]) => keys.includes(key)) ?? [];
  return act;
}

/** @param {KeyboardEvent} event */
const isForTheTable = (event) =>
  (!isTyping(event) || (event.key === " " && around(event, "select"))) &&
  !document.querySelector("dialog[open]") &&
  document.body.dataset.link === "live";

addEventListener("keydown", (event) => {
  if (!isForTheTable(event)) return;
  const act = shortcutFor(event);
  if (!act) return;
  event.preventDefault();
  if (!event.repeat) forgetRefusal();
  if (!event.repeat || (REPEATING.includes(event.key) && !commands.isBusy)) act();
});

// Firefox presses the focused button when Space comes up.
addEventListener("keyup", (event) => event.key === " " && isForTheTable(event) && event.preventDefault());

const listed = [...SHORTCUTS.map(([[key], help]) => [key === " " ? "Space" : key, help]), ...ON_THE_BOARD];
for (const [key, help] of listed) {
  find("#keys dl", HTMLElement).append(
    element("div", {}, element("dt", {}, element("kbd", {}, key)), element("dd", {}, help)),
  );
}
byId("show-keys").addEventListener("click", () => dialog.showModal());
