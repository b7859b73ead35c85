// The teacher's line to the class, and the rows in which guests are listed.
// What was pressed leaves its list, and the next row takes its place, so a double click must count as one.

import { request } from "./api.js";
import { byId, element } from "./dom.js";
import { on, onChange, table } from "./table.js";
import { complain } from "./toast.js";
import { keepToken } from "./token.js";

const REFRESH_MS = 1000;
const DOUBLE_CLICK_MS = 500;
const SLOW_ANSWER_MS = 3000;

/** @type {((answer: Guests, lesson: Lesson | null) => void)[]} */
export const watchers = [];
/** @type {WeakMap<Element, ListedGuest>} */
const shownIn = new WeakMap();
let latestRequest = 0;
let deafness = 0;

/** @param {object} [command] */
export async function ask(command) {
  latestRequest += 1;
  const number = latestRequest;
  const lesson = table.sight?.status.lesson ?? null;
  const options = command && { method: "POST", body: JSON.stringify(command) };
  /** @type {Guests & { token?: string }} */
  const answer = await (await request(`guests?question=${lesson?.id ?? ""}`, options)).json();
  if (answer.token) keepToken(answer.token);
  if (command) latestRequest += 1; // a look that crossed the command is out of date
  if (command || number === latestRequest) for (const show of watchers) show(answer, lesson);
}

// For a moment the whole page ignores presses: by then it may have scrolled the board under the pointer.
export function deafen(milliseconds = DOUBLE_CLICK_MS) {
  clearTimeout(deafness);
  document.body.toggleAttribute("data-deaf", true);
  deafness = setTimeout(() => document.body.removeAttribute("data-deaf"), milliseconds);
}

// Resolves with whether it was done.
/** @param {object} command */
export async function send(command) {
  deafen(SLOW_ANSWER_MS);
  const isDone = await ask(command).then(() => true, complain);
  deafen();
  return isDone;
}

function refresh() {
  const isSeen = !document.hidden && document.body.dataset.view === "classroom";
  if (isSeen && document.body.dataset.link === "live") ask().catch(() => {}); // the stream says what is wrong
}

// A button that is replaced or moved loses the press, so a row stays as it is, and a new one goes last.
/** @type {(id: string, guests: ListedGuest[], make: (guest: ListedGuest) => Element) => void} */
export function list(id, guests, make) {
  const stale = new Map([...byId(id).children].map((row) => [shownIn.get(row)?.number, row]));
  for (const guest of guests) {
    const old = stale.get(guest.number);
    stale.delete(guest.number);
    if (old && JSON.stringify(shownIn.get(old)) === JSON.stringify(guest)) continue;
    const row = make(guest);
    shownIn.set(row, guest);
    if (old) old.replaceWith(row);
    else byId(id).append(row);
  }
  for (const row of stale.values()) row.remove();
}

// The number tells apart two names that look alike.
/** @param {ListedGuest} guest */
export const nameOf = ({ number, name }) =>
  element("span", { className: "guest-name" }, element("b", {}, `${number} `), element("bdi", {}, name));

/** @type {(words: string, onclick: () => unknown, className?: string) => HTMLButtonElement} */
export const button = (words, onclick, className = "") => element("button", { className, onclick }, words);

/** @param {Event} event */
function ignoreIfDeaf(event) {
  if (!document.body.hasAttribute("data-deaf")) return;
  event.stopPropagation();
  event.preventDefault();
}

for (const kind of ["pointerdown", "click"]) addEventListener(kind, ignoreIfDeaf, { capture: true });
on("view", refresh);
onChange(({ status }) => status.lesson?.id, refresh);
setInterval(refresh, REFRESH_MS);
