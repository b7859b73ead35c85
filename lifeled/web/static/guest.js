// A guest's page: joining, staying connected, watching the table and voting.

import { messageOf } from "./api.js";
import {
  allButtons,
  byId,
  contextOf,
  counted,
  element,
  find,
  inputById,
  onSubmit,
  pressOnly,
  sentence,
  setText,
} from "./dom.js";
import { fitCanvas, showBoard } from "./guest-board.js";
import { commands, guestKey, join, linkCode, ownName, sendInTurn } from "./guest-link.js";
import { paintLeds } from "./leds.js";
import { pauseBeforeRetry, watch } from "./socket.js";
import { complain, dismiss } from "./toast.js";

/** @type {Record<string, string>} */
const OFFER_STATES = {
  waiting: "The teacher has your offer. A new one replaces it.",
  accepted: "The teacher put your pattern on the table.",
  declined: "The teacher did not take that offer.",
};

const main = find("main", HTMLElement);
const leds = find("#leds", HTMLCanvasElement);
const views = allButtons("button[data-shown]");
/** @type {GuestSight["table"]} */
let table = null;
let askedRow = 0;

/** @type {(state: "live" | "offline" | "outside", trouble?: string) => void} */
function showLink(state, trouble = "") {
  document.body.dataset.link = state;
  setText(byId("trouble"), trouble);
  byId("trouble").hidden = !trouble;
  if (state !== "offline") main.hidden = state === "outside";
  main.inert = state !== "live";
}

/** @param {GuestSight | { error: string }} message */
function show(message) {
  if ("error" in message) {
    showLink("offline", sentence(message.error));
    return;
  }
  const { board, vote, offer } = message.own;
  table = message.table;
  showLink("live", table ? "" : "The table does not answer. Your own board still works.");
  showBoard(board);
  paintTable();
  showLesson(table?.lesson ?? null, vote);
  setText(byId("offer-state"), offer ? OFFER_STATES[offer] : "");
}

function paintTable() {
  byId("table").classList.toggle("away", !table);
  if (!table || !leds.clientWidth) return;
  paintLeds(contextOf(leds), { status: table, light: table.light }, fitCanvas(leds, table.size));
  const counts = `generation ${counted(table.generation)} · ${counted(table.population)} alive`;
  const shown = table.rows.join("").replaceAll(".", "").length;
  const unseen = shown < table.population ? ", more than the LEDs show" : "";
  setText(byId("table-counts"), `The table${table.paused ? ", paused" : ""}: ${counts}${unseen}`);
}

/** @type {(lesson: Status["lesson"], vote: string | null) => void} */
function showLesson(lesson, vote) {
  byId("lesson").hidden = !lesson;
  if (!lesson) return;
  if (lesson.row !== askedRow) {
    scrollTo(0, 0);
    askedRow = lesson.row;
    const buttons = Object.entries(lesson.choices).map(([choice, words]) => {
      const onclick = () => sendInTurn(() => ({ command: "vote", row: lesson.row, choice })).catch(complain);
      return element("button", { value: choice, onclick }, words);
    });
    byId("choices").replaceChildren(...buttons);
  }
  const buttons = allButtons("#choices button");
  pressOnly(buttons, (button) => button.value === vote);
  for (const button of buttons) button.disabled = Boolean(lesson.answer);
  const verdict = vote ? (vote === lesson.answer?.fate ? "Well guessed. " : "Not this time. ") : "";
  setText(byId("question"), lesson.question);
  setText(byId("answer"), lesson.answer ? verdict + lesson.answer.summary : "");
}

// Resolves once the guest has joined.
/** @param {boolean} wasGuest */
function askToJoin(wasGuest) {
  const mayJoin = linkCode() && !wasGuest; // the link changes when a guest is removed or the class ends
  const ended = wasGuest ? "You are no longer in this class. " : "";
  showLink("outside", mayJoin ? "" : `${ended}To join, scan the teacher's QR code or open the guest link.`);
  setText(byId("name"), "");
  byId("join").hidden = !mayJoin;
  return new Promise((resolve) => (onJoined = resolve));
}
/** @type {(value?: unknown) => void} */
let onJoined = () => {};

async function stayConnected() {
  let name;
  for (;;) {
    try {
      const wasGuest = Boolean(name);
      name = await ownName();
      if (!name) {
        await askToJoin(wasGuest);
        continue;
      }
      setText(byId("name"), name);
      if (!(await watch("guest/stream", guestKey(), show))) showLink("offline", "Reconnecting…");
    } catch (error) {
      showLink("offline", sentence(messageOf(error)));
    }
    commands.abandon();
    await pauseBeforeRetry();
  }
}

onSubmit(byId("join"), async () => {
  byId("join").inert = true;
  await join(inputById("typed-name").value).then(() => {
    byId("join").hidden = true;
    dismiss();
    onJoined();
  }, complain);
  byId("join").inert = false;
});
addEventListener("hashchange", () => location.reload());
for (const button of views) {
  button.addEventListener("click", () => {
    document.body.dataset.shown = button.dataset.shown;
    pressOnly(views, (each) => each === button);
  });
}
new ResizeObserver(() => requestAnimationFrame(paintTable)).observe(leds);

stayConnected();
