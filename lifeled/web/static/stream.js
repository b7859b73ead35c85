// Keeps the live stream open, and says why when it is not.

import { commands, fetchAs, get, messageOf, Refusal } from "./api.js";
import { byId, inputById, onSubmit, sentence, setText } from "./dom.js";
import { pauseBeforeRetry, SILENCE_MS, watch } from "./socket.js";
import { announce, choices, table } from "./table.js";
import { complain, tell } from "./toast.js";
import { keepToken, offeredToken, offerToken, token } from "./token.js";

let isLive = false;
let hasTriedWrongToken = false;

/** @type {(state: string, word: string) => void} */
function showLink(state, word) {
  isLive = state === "live";
  document.body.dataset.link = state;
  setText(byId("link"), word);
  byId("trouble").hidden = isLive;
  byId("token-form").hidden = state !== "locked";
  byId("three").inert = byId("side").inert = byId("board").inert = !isLive;
}

/** @type {(state: string, word: string, title: string, text: string) => void} */
function showTrouble(state, word, title, text) {
  showLink(state, word);
  setText(byId("trouble-title"), title);
  setText(byId("trouble-text"), text);
}

/** @param {Refusal} refusal */
const showWaiting = (refusal) =>
  showTrouble("waiting", "Waiting", "Waiting for the table", sentence(refusal.message));

/** @param {Sight | Complaint} message */
function show(message) {
  if (!("status" in message)) {
    showWaiting(new Refusal(message));
    return;
  }
  table.sight = message;
  if (!isLive) {
    showLink("live", choices().simulated ? "Simulated" : "Live");
    byId("simulated").hidden = !choices().simulated;
    announce("connect", choices());
  }
  announce("sight", message);
}

function showOffline(text = "The page will pick up again by itself.") {
  showTrouble("offline", "Offline", "Reconnecting", text);
}

// A token from a link or the form replaces the one that is kept only once the table has accepted it.
async function tryOfferedToken() {
  const offered = offeredToken();
  if (!offered) return;
  try {
    const answer = await fetchAs(offered, "api/page", { signal: AbortSignal.timeout?.(SILENCE_MS) });
    if ((await answer.json()).needs_token) keepToken(offered);
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 401)) throw error;
    hasTriedWrongToken = true;
  }
  offerToken("");
}

function mentionWrongToken() {
  if (hasTriedWrongToken) tell("That link's token is not this table's, so the page keeps the one it has.");
  hasTriedWrongToken = false;
}

export async function stayConnected() {
  onSubmit(byId("token-form"), () => {
    offerToken(inputById("token").value);
    inputById("token").value = "";
  });
  addEventListener("hashchange", () => isLive && tryOfferedToken().then(mentionWrongToken, complain));
  for (;;) {
    try {
      await tryOfferedToken();
      // A browser does not tell why a WebSocket was refused, but this request does. And a table that has
      // restarted may have other palettes and scenes.
      table.choices = await get("page", { signal: AbortSignal.timeout?.(SILENCE_MS) });
      mentionWrongToken();
      if (!(await watch("api/stream", token(), show))) showOffline();
    } catch (error) {
      if (error instanceof Refusal && error.status === 401) {
        const isWrong = token() || hasTriedWrongToken;
        const title = isWrong ? "That is not this table's token" : "This table needs its token";
        showTrouble("locked", "Locked", title, "Scan the table's QR code, or open its link.");
      } else if (error instanceof Refusal && error.status === 503) {
        showWaiting(error);
      } else {
        showOffline(sentence(messageOf(error)));
      }
    }
    commands.abandon();
    await pauseBeforeRetry();
  }
}
