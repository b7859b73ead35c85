// A guest's page: staying connected, watching the table, and what the class asks and answers.

import { Refusal } from "./api.js";
import { allButtons, byId, contextOf, counted, element, find, pressOnly, sentence, setText } from "./dom.js";
import { fitCanvas, showBoard } from "./guest-board.js";
import { hideDoor, pauseAtDoor, showDoor, showName } from "./guest-door.js";
import { commands, guestKey, ownStanding, sendInTurn } from "./guest-link.js";
import { paintLeds } from "./leds.js";
import { recall, remember } from "./remembered.js";
import { watch } from "./socket.js";
import { complain } from "./toast.js";

const LOST = "The connection is lost. Your work is safe, and this page will carry on by itself.";
const OFFER_STATES = {
  waiting: "The teacher has your offer. A new one replaces it.",
  accepted: "The teacher put your pattern on the table.",
  declined: "The teacher did not take your offer.",
};
const SEEN_OFFER = "lifeled-guest-offer";

const main = find("main", HTMLElement);
const leds = find("#leds", HTMLCanvasElement);
const views = allButtons("button[data-shown]");
/** @type {GuestSight["table"]} */
let table = null;
let question = "";
// Answers stay in sight until the guest has said OK, or has a new question or offer.
let news = { lesson: "", offer: "", offerId: "" };

/** @type {(state: "live" | "offline" | "outside", trouble?: string) => void} */
function showLink(state, trouble = "") {
  document.body.dataset.link = state;
  setText(byId("trouble"), trouble);
  byId("trouble").hidden = !trouble;
  if (state !== "offline") main.hidden = state === "outside";
  main.inert = state !== "live";
}

/** @param {GuestSight | Complaint} message */
function show(message) {
  if (!("own" in message)) {
    showLink("offline", sentence(new Refusal(message).message));
    return;
  }
  const { own } = message;
  table = message.table;
  showLink("live", table ? "" : "The table does not answer. Your own board still works.");
  showName(own);
  showBoard(own.board);
  paintTable();
  if (table) showLesson(table.lesson, own);
  showOffer(own.offer);
  showNews();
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

/** @type {(lesson: Lesson | null, own: GuestsOwn) => void} */
function showLesson(lesson, { vote, may_vote: mayVote }) {
  byId("lesson").hidden = !lesson;
  if (!lesson) return;
  if (lesson.id !== question) {
    question = lesson.id;
    const buttons = Object.entries(lesson.choices).map(([choice, words]) => {
      const onclick = () => sendInTurn(() => ({ command: "vote", id: lesson.id, choice })).catch(complain);
      return element("button", { value: choice, onclick }, words);
    });
    byId("choices").replaceChildren(...buttons);
  }
  const buttons = allButtons("#choices button");
  pressOnly(buttons, (button) => button.value === vote);
  for (const button of buttons) button.disabled = !mayVote;
  byId("choices").hidden = Boolean(lesson.answer);
  const verdict = vote ? (vote === lesson.answer?.fate ? "Well guessed. " : "Not this time. ") : "";
  const answer = lesson.answer ? verdict + lesson.answer.summary : "";
  news.lesson = answer && `Row of ${lesson.row}: ${answer}`;
  setText(byId("question"), lesson.question);
  setText(byId("answer"), answer || (mayVote ? "" : "The vote is over."));
}

/** @param {GuestsOwn["offer"]} offer */
function showOffer({ count, state }) {
  const words = state ? OFFER_STATES[state] : "";
  setText(byId("offer-state"), words);
  news.offerId = `${guestKey()} ${count} ${state}`;
  news.offer = state === "waiting" || recall(SEEN_OFFER) === news.offerId ? "" : words;
}

function showNews() {
  const words = [news.offer, byId("lesson").hidden && news.lesson].filter(Boolean).join("\n");
  byId("news").hidden = !words;
  setText(find("#news p", HTMLElement), words);
}

async function stayConnected() {
  for (;;) {
    try {
      const standing = await ownStanding();
      if (standing !== "in") showLink("outside", await showDoor(standing));
      else {
        hideDoor();
        const hasSaidWhy = await watch("guest/stream", guestKey(), show);
        if ((await ownStanding()) !== "in") continue;
        if (!hasSaidWhy) showLink("offline", LOST);
      }
    } catch {
      showLink(main.hidden ? "outside" : "offline", LOST);
    }
    commands.abandon();
    await pauseAtDoor();
  }
}

find("#news button", HTMLElement).addEventListener("click", () => {
  remember(SEEN_OFFER, news.offerId);
  news = { ...news, lesson: "", offer: "" };
  showNews();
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
