// Puts a pattern on the table, and offers the open plane to one that needs more room.

import { inTurn } from "./api.js";
import { bringIntoView } from "./board.js";
import { sentence } from "./dom.js";
import { complain, tell } from "./toast.js";

/** @typedef {(options: object, send: Send, post: Post) => Promise<Answer>} Put */
/** @typedef {{ words?: string, wantsRoom?: boolean, options?: object }} Manner */

// The open plane lasts for this pattern's run: later fills keep the table's own edges.
export const OPEN_PLANE = { edges: "infinite" };

// `put` sends the pattern, with its options. Resolves with whether it is on the table.
/** @type {(put: Put, manner?: Manner) => Promise<boolean>} */
export async function load(put, { words, wantsRoom = false, options = {} } = {}) {
  const offer = {
    label: "Run it on the open plane",
    accept: () => load(put, { words, options: OPEN_PLANE }),
  };
  try {
    const status = await inTurn((send, post) => put(options, send, post));
    const loaded = words ?? `Loaded ${status.pattern ?? `fill ${status.soup}`}.`;
    const said = [loaded, ...(status.doubts ?? []).map(sentence)].join(" ");
    if (wantsRoom && status.edges !== "infinite") tell(`${said} Here the edges get in its way.`, { offer });
    else tell(status.paused ? `${said} Press Play to run it.` : said);
    bringIntoView();
    return true;
  } catch (error) {
    // The table's own advice names flags, which are no help to somebody with a phone.
    const cause = (error instanceof Error ? error.message : "").match(
      /^(.* does not fit .*); use .*--edges infinite/,
    )?.[1];
    if (cause) tell(`${sentence(cause)}.`, { offer, isRefusal: true });
    else complain(error);
    return false;
  }
}

/** @type {(pattern: string, manner?: Manner) => Promise<boolean>} */
export const loadText = (pattern, manner) =>
  load((options, send) => send("load", { pattern, ...options }), manner);
