// How the board will end: not fetched until somebody asks, and hidden again once the board is changed.

import { get } from "./api.js";
import { byId, setText } from "./dom.js";
import { onChange } from "./table.js";
import { complain } from "./toast.js";

const button = byId("ask-fate");
/** @type {AbortController | null} */
let asking = null;

/** @param {string} text */
function show(text) {
  setText(byId("fate"), text);
  setText(button, text ? "Hide its fate" : "Reveal its fate");
  button.setAttribute("aria-expanded", String(Boolean(text)));
}

function hide() {
  asking?.abort();
  asking = null;
  show("");
}

async function reveal() {
  asking = new AbortController();
  const { signal } = asking;
  show("Looking ahead…");
  try {
    show((await get("fate", { signal })).summary);
  } catch (error) {
    if (signal.aborted) return;
    hide();
    complain(error);
  }
}

button.addEventListener("click", () => (asking ? hide() : reveal()));
onChange(({ course }) => course, hide);
