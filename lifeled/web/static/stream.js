// Keeps the live stream open, and says why when it is not.

import { abandonCommands, get, messageOf, Refusal } from "./api.js";
import { byId, inputById, onSubmit, sentence, setText } from "./dom.js";
import { announce, choices, table } from "./table.js";
import { setToken, token } from "./token.js";

const SILENCE_MS = 12_000; // the server repeats itself every 5 seconds
const RETRY_MS = 1000;

let isLive = false;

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

/** @param {Sight | { error: string }} message */
function show(message) {
  if ("error" in message) {
    showTrouble("waiting", "Waiting", "Waiting for the table", sentence(message.error));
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

// Resolves when the stream has ended, with whether the server's last message said why.
function watch() {
  const address = new URL("api/stream", location.href).href.replace(/^http/, "ws");
  const socket = new WebSocket(address, token() ? ["lifeled", `token.${token()}`] : ["lifeled"]);
  let newest = "null"; // as JSON, which is only parsed if it is shown;
  let unanswered = 0;
  let heardAt = performance.now();
  let frame = 0;

  // A hidden page has no animation frames, so it asks for nothing and costs nothing.
  function showNewest() {
    heardAt = performance.now();
    for (; unanswered > 0; unanswered -= 1) socket.send("");
    show(JSON.parse(newest));
  }

  return new Promise((resolve) => {
    const silence = setInterval(() => !unanswered && performance.now() - heardAt > SILENCE_MS && end(), 1000);
    function end() {
      clearInterval(silence);
      cancelAnimationFrame(frame);
      socket.onmessage = socket.onclose = null;
      socket.close();
      const last = JSON.parse(newest);
      if (last?.error) show(last);
      resolve(Boolean(last?.error));
    }
    socket.onclose = end;
    socket.onmessage = ({ data }) => {
      newest = data;
      unanswered += 1;
      if (unanswered === 1) frame = requestAnimationFrame(showNewest);
    };
  });
}

function showOffline(text = "The page will pick up again by itself.") {
  showTrouble("offline", "Offline", "Reconnecting", text);
}

export async function stayConnected() {
  onSubmit(byId("token-form"), () => {
    setToken(inputById("token").value);
    inputById("token").value = "";
  });
  for (;;) {
    try {
      // A browser does not tell why a WebSocket was refused, but this request does.
      table.choices = await get("page", { signal: AbortSignal.timeout?.(SILENCE_MS) });
      if (!(await watch())) showOffline();
    } catch (error) {
      if (error instanceof Refusal && error.status === 401) {
        const title = token() ? "That is not this table's token" : "This table needs its token";
        showTrouble("locked", "Locked", title, "Scan the QR code, or open the link, that lifeled web gives.");
      } else {
        showOffline(messageOf(error));
      }
    }
    abandonCommands();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}
