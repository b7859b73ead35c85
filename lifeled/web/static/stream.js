// Keeps the live stream open, and says why when it is not.

import { commands, fetchAs, messageOf, Refusal } from "./api.js";
import { byId, inputById, onSubmit, sentence, setText } from "./dom.js";
import { pauseBeforeRetry, SILENCE_MS, watch } from "./socket.js";
import { announce, choices, table } from "./table.js";
import { tell } from "./toast.js";
import { keepToken, linkedToken, token, tokenIn } from "./token.js";

let isLive = false;
let offered = linkedToken(); // or typed. It replaces the one that is kept once the table has accepted it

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

// A browser does not tell why a WebSocket was refused, but this request does. And a table that has
// restarted may have other palettes and scenes.
async function fetchChoices() {
  /** @type {(key: string) => Promise<Choices>} */
  const ask = async (key) =>
    (await fetchAs(key, "api/page", { signal: AbortSignal.timeout?.(SILENCE_MS) })).json();
  const tried = offered;
  const found = await ask(tried || token()).catch((error) => {
    if (tried && error.status === 401) return ask(token());
    throw error;
  });
  if (found.token) keepToken(found.token);
  if (found.token && tried && tried !== found.token)
    tell("That link's token is not this table's, so the page keeps the one it has.");
  offered = "";
  return found;
}

export async function stayConnected() {
  onSubmit(byId("token-form"), () => {
    offered = tokenIn(inputById("token").value);
    inputById("token").value = "";
  });
  for (;;) {
    try {
      table.choices = await fetchChoices();
      if (!(await watch("api/stream", token(), show))) showOffline();
    } catch (error) {
      if (error instanceof Refusal && error.status === 401) {
        const title = offered || token() ? "That is not this table's token" : "This table needs its token";
        showTrouble("locked", "Locked", title, "Scan the table's QR code, or open its link.");
      } else if (error instanceof Refusal && error.status === 403) {
        showTrouble("refused", "Locked", "This table is closed to you", sentence(error.message));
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
