// Guess, then run. The table holds the question, the guess and the answer, and this only shows them.

import { bringIntoView } from "./board.js";
import { byId, element, pressOnly, setText } from "./dom.js";
import { press } from "./remote.js";
import { currentStatus, on, onChange, table } from "./table.js";
import { attempt } from "./toast.js";

const LENGTHS = [4, 5, 6, 7, 8, 9, 10];

const rows = LENGTHS.map((length) => element("button", { value: String(length) }, String(length)));
const action = byId("run-lesson");
/** @type {HTMLButtonElement[]} */
let guesses = [];

/** @param {Lesson} lesson */
function makeGuesses({ choices }) {
  guesses = Object.entries(choices).map(([value, words]) =>
    element("button", { value, onclick: () => attempt("guess", { value }) }, words),
  );
  byId("guesses").append(...guesses);
}

// Returns what the card's one large button says and sends.
/** @type {(lesson: Lesson) => [words: string, command: string]} */
function nextMove({ on_board, answer, row }) {
  if (!on_board) return ["Undo the change", "undo"];
  if (!answer) return currentStatus().paused ? ["Run it", "resume"] : ["Stop here", "pause"];
  return [row === LENGTHS.at(-1) ? "End the lesson" : "Next row", "lesson"];
}

/** @param {Lesson} lesson */
function verdict({ guess, answer }) {
  if (!guess) return "";
  return guess === answer?.fate ? "Well guessed. " : "Not this time. ";
}

/** @param {Sight} sight */
function show({ status: { lesson } }) {
  const hadFocus = byId("lesson").contains(document.activeElement);
  if (lesson && !guesses.length) makeGuesses(lesson);
  pressOnly(rows, (button) => Number(button.value) === lesson?.row);
  pressOnly(guesses, (button) => button.value === lesson?.guess);
  setText(byId("question"), lesson?.question ?? "");
  byId("lesson-intro").hidden = Boolean(lesson);
  byId("question").hidden = !lesson;
  byId("guesses").hidden = !lesson?.on_board || Boolean(lesson.answer);
  byId("lesson-note").hidden = !lesson || lesson.on_board;
  action.hidden = !lesson;
  const words =
    lesson?.on_board && lesson.answer ? [element("b", {}, verdict(lesson)), lesson.answer.summary] : [];
  byId("answer").replaceChildren(...words);
  // A button that has just been hidden cannot keep the focus.
  if (hadFocus && !document.activeElement?.getClientRects().length) (lesson ? action : rows[0]).focus();
  scrollToLesson();
}

function scrollToLesson() {
  const lesson = table.sight?.status.lesson;
  if (!lesson?.on_board) return; // scrolling would move the board from under a stroke
  // Where there is no room for all, the later ones win.
  for (const part of [byId("tools"), action, byId(lesson.answer ? "answer" : "question")])
    part.scrollIntoView({ block: "nearest" });
}

for (const button of rows) {
  button.setAttribute("aria-label", `Row of ${button.value}`);
  button.addEventListener("click", () => attempt("lesson", { row: button.value }));
}
byId("rows").append(...rows);

// "Next row" turns into "Run it", so a double click or a held key would run a row before the vote.
action.addEventListener(
  "keydown",
  (event) => event.key === "Enter" && event.repeat && event.preventDefault(),
);
action.addEventListener("click", async ({ detail: clicks }) => {
  if (clicks > 1) return;
  const { lesson } = currentStatus();
  const command = lesson && nextMove(lesson)[1];
  if (command && (await press(command)) && command === "resume") bringIntoView();
});

on("sight", ({ status: { lesson } }) => lesson && setText(action, nextMove(lesson)[0]));
onChange(({ status }) => status.lesson, show);
new ResizeObserver(scrollToLesson).observe(byId("lesson")); // by the view, browser zoom or the first votes
