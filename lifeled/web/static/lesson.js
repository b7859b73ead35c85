// Guess, then run: how does a row of cells end? The answer waits until the board has got there.

import { get, inTurn } from "./api.js";
import { bringIntoView } from "./board.js";
import { allButtons, byId, element, present, pressOnly, setText } from "./dom.js";
import { OPEN_PLANE } from "./loading.js";
import { currentSight, on } from "./table.js";
import { attempt, complain, tell } from "./toast.js";

/**
 * @typedef {object} Lesson
 * @property {number} length
 * @property {number} run
 * @property {boolean} needsRoom
 * @property {Fate} fate
 * @property {string} [guess]
 * @property {number} [course]
 * @property {boolean} isAnswered
 */

const LENGTHS = [4, 5, 6, 7, 8, 9, 10];
const INVITATION = byId("question").textContent;

const rows = LENGTHS.map((length) => element("button", { value: String(length) }, String(length)));
const guesses = allButtons("[data-guess]");
/** @type {Lesson | null} */
let lesson = null;

function show() {
  pressOnly(rows, (button) => Number(button.value) === lesson?.length);
  pressOnly(guesses, (button) => button.dataset.guess === lesson?.guess);
  setText(byId("question"), lesson ? `How will a row of ${lesson.length} end?` : INVITATION);
  byId("guessing").hidden = !lesson || lesson.isAnswered;
  byId("lesson-note").hidden = !lesson?.needsRoom;
  byId("answer").replaceChildren();
  if (lesson?.isAnswered) byId("answer").append(element("b", {}, verdict(lesson)), lesson.fate.summary);
}

/** @param {Lesson} lesson */
function verdict({ guess, fate }) {
  if (!guess) return "";
  return guess === fate.fate ? "Well guessed. " : "Not this time. ";
}

/** @param {Lesson} ended */
function reveal(ended) {
  const hadFocus = byId("guessing").contains(document.activeElement);
  ended.isAnswered = true;
  show();
  if (hadFocus) rows[LENGTHS.indexOf(ended.length)].focus({ preventScroll: true });
  // On a phone, whoever watches the board cannot see this card.
  if (byId("answer").getBoundingClientRect().bottom > innerHeight) tell(byId("answer").textContent);
}

/** @type {(send: Send, length: number) => Promise<void>} */
async function setUp(send, length) {
  const pattern = `row-${length}`;
  lesson = null;
  show(); // or the last row's buttons would take a guess, and lose it
  await send("pause");
  const { patterns } = await get("library");
  const needsRoom = !present(patterns.find(({ name }) => name === pattern)).behaves;
  const { run, camera } = await send("load", { pattern, ...(needsRoom && OPEN_PLANE) });
  if (camera) await send("follow", { value: false }); // zooming out would hide the counts
  lesson = { length, run, needsRoom, fate: await get("fate"), isAnswered: false };
  follow(currentSight());
}

/** @param {Sight} sight */
function follow({ status, course }) {
  if (!lesson || status.run < lesson.run) return;
  lesson.course ??= course;
  if (status.run !== lesson.run || course !== lesson.course) {
    lesson = null; // somebody has changed the board, so the answer no longer holds
    show();
  } else if (!lesson.isAnswered && status.generation >= Math.max(1, lesson.fate.settles_at ?? 0)) {
    reveal(lesson);
  }
}

for (const button of rows) {
  button.setAttribute("aria-label", `Row of ${button.value}`);
  button.addEventListener("click", () => {
    inTurn((send) => setUp(send, Number(button.value)))
      .catch(complain)
      .finally(show);
  });
}
for (const button of guesses) {
  button.addEventListener("click", () => {
    if (lesson) lesson.guess = button.dataset.guess;
    show();
  });
}
byId("run-lesson").addEventListener("click", () => attempt("resume").then(bringIntoView));
byId("rows").append(...rows);

on("sight", follow);
on("connect", () => {
  lesson = null; // a table that has restarted numbers its runs afresh
  show();
});
show();
