// The buttons that are plain commands, and the words and numbers around the board.

import { allButtons, byId, counted, find, present, sentence, setText } from "./dom.js";
import { currentStatus, on, onChange } from "./table.js";
import { attempt } from "./toast.js";

// As on the table itself, fill and glider first only switch it on. Play must play.
/** @param {string} name */
export function press(name) {
  if (currentStatus().on || !["fill", "toggle", "resume", "glider"].includes(name)) return attempt(name);
  const waking = attempt("on");
  return name === "fill" || name === "glider" ? waking : attempt("resume");
}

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
function notice({ warning, notice, on, link, night, dims_in: seconds }) {
  if (warning || notice) return sentence(warning ?? notice ?? "");
  if (!on) return "The table is switched off. Any of its three buttons switches it on.";
  if (link !== "connected") return `The LEDs' link: ${link}.`;
  if (night) return "It is the table's night. Any button wakes it.";
  if (!seconds) return "";
  const time = new Date(Date.now() + 1000 * seconds).toLocaleTimeString([], { timeStyle: "short" });
  return `The table has been woken. Left alone, it dims again at ${time}.`;
}

on("sight", ({ status }) => {
  const texts = {
    playing: status.playing.replace(/ (s|min) left/, "\u00a0$1\u00a0left"),
    generation: counted(status.generation),
    population: counted(status.population),
    title: status.soup ? `Fill ${status.soup}` : (status.pattern ?? "A drawing"),
    notice: notice(status),
    next: status.next ? `Next: ${status.next}` : "",
  };
  for (const [id, text] of Object.entries(texts)) setText(byId(id), text);
  byId("usual").hidden = status.is_usual;
});
