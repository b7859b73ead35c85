// Puts a pattern on the table, and offers the open plane to one that needs more room.

import { command, Refusal } from "./api.js";
import { bringIntoView } from "./board.js";
import { sentence } from "./dom.js";
import { complain, tell } from "./toast.js";

/** @typedef {(options: object) => Promise<Answer>} Put */
/** @typedef {{ words?: string, wantsRoom?: boolean, options?: object }} Manner */

// The open plane lasts for this pattern's run: later fills keep the table's own edges.
const OPEN_PLANE = { edges: "infinite" };
const MORE_ROOM = "run it on the open plane"; // the table's fix for a pattern that does not fit

// `put` sends the pattern, with its options.
/** @type {(put: Put, manner?: Manner) => Promise<void>} */
export async function load(put, { words, wantsRoom = false, options = {} } = {}) {
  const offer = { label: sentence(MORE_ROOM), accept: () => load(put, { words, options: OPEN_PLANE }) };
  try {
    const status = await put(options);
    const loaded = words ?? `Loaded ${status.pattern ?? `fill ${status.soup}`}.`;
    const said = [loaded, ...(status.doubts ?? []).map(sentence)].join(" ");
    if (wantsRoom && status.edges !== "infinite") tell(`${said} Here the edges get in its way.`, { offer });
    else tell(status.paused ? `${said} Press Play to run it.` : said);
    bringIntoView();
  } catch (error) {
    if (error instanceof Refusal && error.fix === MORE_ROOM)
      tell(`${sentence(error.cause)}.`, { offer, isRefusal: true });
    else complain(error);
  }
}

/** @type {(pattern: string, manner?: Manner) => Promise<void>} */
export const loadText = (pattern, manner) =>
  load((options) => command("load", { pattern, ...options }), manner);
