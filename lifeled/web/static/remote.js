// The buttons that are plain commands, and the words and numbers around the board.

import { allButtons, byId, counted, find, present, sentence, setText } from "./dom.js";
import { currentStatus, on, onChange } from "./table.js";
import { attempt } from "./toast.js";

const WAKING = ["fill", "toggle", "resume", "glider"];

// As on the table itself, one of the three buttons first only switches it on.
/** @param {string} name */
export const press = (name) => attempt(WAKING.includes(name) && !currentStatus().on ? "on" : name);

for (const button of allButtons("[data-command]")) {
  button.addEventListener("click", () => press(present(button.dataset.command)));
}

/** @param {Sight} sight */
const isStill = ({ status }) => status.paused || !status.on;
onChange(isStill, (sight) => {
  setText(find("#toggle span", HTMLElement), isStill(sight) ? "Play" : "Pause");
  find("#toggle use", SVGElement).setAttribute("href", isStill(sight) ? "#i-play" : "#i-pause");
});

/** @param {Status} status */
function notice(status) {
  if (status.warning) return sentence(status.warning);
  if (status.notice) return sentence(status.notice);
  if (!status.on) return "The table is switched off. Any of its three buttons switches it on.";
  if (status.link !== "connected") return `The LEDs' link: ${status.link}.`;
  return status.night ? "It is the table's night. Any button wakes it." : "";
}

on("sight", ({ status }) => {
  setText(byId("generation"), counted(status.generation));
  setText(byId("population"), counted(status.population));
  setText(byId("playing"), status.playing);
  setText(byId("title"), status.soup ? `Fill ${status.soup}` : (status.pattern ?? "A drawing"));
  setText(byId("notice"), notice(status));
  byId("notice").hidden = !notice(status);
});
