// How the board will end: not fetched until somebody asks, and hidden again once the board is changed or goes back.

import { get } from "./api.js";
import { byId, counted, find, setText } from "./dom.js";
import { on, onChange } from "./table.js";
import { complain } from "./toast.js";

const button = byId("ask-fate");
const bar = find("#fate-progress", HTMLProgressElement);
const PROGRESS_MS = 500;
/** @type {AbortController | null} */
let asking = null;
let lastGeneration = 0;

/** @param {string} text */
function show(text) {
  setText(byId("fate"), text);
  setText(button, text ? "Hide its fate" : "Reveal its fate");
  button.setAttribute("aria-expanded", String(Boolean(text)));
}

function hide() {
  asking?.abort();
  asking = null;
  bar.hidden = true;
  show("");
}

/** @param {AbortSignal} signal */
async function showProgress(signal) {
  const { progress } = await get("fate/progress", { signal });
  if (!progress || bar.hidden || signal.aborted) return;
  bar.value = progress.share;
  show(`Looking ahead… ${counted(progress.generations)} generations so far`);
}

async function reveal() {
  asking = new AbortController();
  const { signal } = asking;
  show("Looking ahead…");
  bar.removeAttribute("value");
  bar.hidden = false;
  // If this fails, so does the search, which says why.
  const watching = setInterval(() => showProgress(signal).catch(() => {}), PROGRESS_MS);
  try {
    const { summary } = await get("fate", { signal });
    bar.hidden = true;
    show(summary);
    byId("fate").scrollIntoView({ block: "nearest" });
  } catch (error) {
    if (signal.aborted) return;
    hide();
    complain(error);
  } finally {
    clearInterval(watching);
  }
}

button.addEventListener("click", () => (asking ? hide() : reveal()));
onChange(({ course }) => course, hide);
on("sight", ({ status: { generation } }) => {
  if (generation < lastGeneration) hide();
  lastGeneration = generation;
});
