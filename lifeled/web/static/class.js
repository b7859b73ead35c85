// The teacher's side of guests: the link and its QR code, who has joined, their votes and their offers.
// What was pressed leaves its list, and the next row takes its place, so a double click must count as one.

import { messageOf, request } from "./api.js";
import { bringIntoView } from "./board.js";
import { allButtons, byId, contextOf, element, find, present, saveFile, sentence, setText } from "./dom.js";
import { preview } from "./preview.js";
import { currentStatus, on, onChange, table } from "./table.js";
import { attempt, complain, tell } from "./toast.js";
import { keepToken } from "./token.js";

const REFRESH_MS = 1000;
const DOUBLE_CLICK_MS = 500;
const SLOW_ANSWER_MS = 3000;
const QUIET_ZONE = 4; // squares of white that a camera needs around a QR code

const dialog = find("#invitation", HTMLDialogElement);
const ending = find("#ending", HTMLDialogElement);
/** @type {Map<string, string>} */
const drawn = new Map();
let latestRequest = 0;
let deafness = 0;
let isInviting = false;
/** @type {number[]} */
let arrivals = [];

/** @param {object} [command] */
async function ask(command) {
  latestRequest += 1;
  const number = latestRequest;
  const lesson = table.sight?.status.lesson ?? null;
  const options = command && { method: "POST", body: JSON.stringify(command) };
  /** @type {Guests & { token?: string }} */
  const answer = await (await request(`guests?question=${lesson?.id ?? ""}`, options)).json();
  if (answer.token) keepToken(answer.token);
  if (command) latestRequest += 1; // a look that crossed the command is out of date
  if (command || number === latestRequest) show(answer, lesson);
}

// For a moment the whole page ignores presses: by then it may have scrolled the board under the pointer.
function deafen(milliseconds = DOUBLE_CLICK_MS) {
  clearTimeout(deafness);
  document.body.toggleAttribute("data-deaf", true);
  deafness = setTimeout(() => document.body.removeAttribute("data-deaf"), milliseconds);
}

// Resolves with whether it was done.
/** @param {object} command */
async function send(command) {
  deafen(SLOW_ANSWER_MS);
  const isDone = await ask(command).then(() => true, complain);
  deafen();
  return isDone;
}

function refresh() {
  const isSeen = !document.hidden && document.body.dataset.view === "classroom";
  if (isSeen && document.body.dataset.link === "live") ask().catch(() => {}); // the stream says what is wrong
}

// A button that is replaced while it is being pressed loses the press, so only what has changed is drawn.
/** @type {(id: string, facts: unknown, make: () => Node[]) => void} */
function fill(id, facts, make) {
  if (drawn.get(id) === JSON.stringify(facts)) return;
  drawn.set(id, JSON.stringify(facts));
  byId(id).replaceChildren(...make());
}

/** @type {(guests: Guests, lesson: Status["lesson"]) => void} */
function show({ invitation, guests: everybody, max_guests: most, votes, trouble }, lesson) {
  const guests = everybody.filter(({ standings }) => standings.includes("in"));
  const offers = inOrderOfArrival(guests.filter(({ offer }) => offer));
  const claims = guests.filter(({ standings }) => standings.includes("asking"));
  isInviting = Boolean(invitation);
  const count = `${guests.length} of ${most} guests`;
  setText(byId("invite"), invitation ? "Show the guest link" : "Invite guests");
  setText(
    byId("guest-count"),
    invitation ? `${count} have joined.` : "Students can vote, and each get a board.",
  );
  setText(byId("joined-count"), count);
  setText(byId("class-trouble"), trouble && `The class may not outlast a restart: ${trouble}`);
  const calls = offers.length + claims.length;
  setText(byId("to-guests"), calls ? `${claims.length ? "Waiting" : "Offers"}: ${calls}` : "Guests");
  byId("to-guests").classList.toggle("calls", calls > 0);
  showLosses(guests.length, everybody.filter((guest) => guest.has_work).length, offers.length);
  if (!invitation) for (const each of [dialog, ending]) each.close();
  else {
    const pieces = invitation.link.split(/(?=guest\.html)/); // a line may break between them
    fill("guest-link", pieces, () => pieces.map((piece) => element("span", {}, piece)));
    byId("local-link").hidden = !invitation.is_local;
    fill("qr", invitation.link, () => [qrCode(invitation.qr)]);
  }
  fill(
    "joined",
    everybody.map(({ number, name, standings, here }) => [number, name, standings, here]),
    () => everybody.map(nameTag),
  );
  fill(
    "offers",
    offers.map(({ number, name, offer }) => [number, name, offer]),
    () => offers.map(offerRow),
  );
  for (const id of ["claims", "claims-at-door"])
    fill(
      id,
      claims.map(({ number, name }) => [number, name]),
      () => claims.map(claimRow),
    );
  const choices = lesson && guests.length ? Object.entries(lesson.choices) : [];
  fill("votes", [choices, votes, guests.length], () =>
    choices.map(([key, words]) => {
      const value = votes[key] ?? 0;
      const bar = element("meter", { max: guests.length, value });
      return element("label", {}, element("span", {}, words), bar, element("b", {}, String(value)));
    }),
  );
}

// A new offer goes last, so that it moves no button from under the pointer.
/** @param {ListedGuest[]} offering */
function inOrderOfArrival(offering) {
  const numbers = offering.map(({ number }) => number);
  arrivals = [...new Set([...arrivals.filter((number) => numbers.includes(number)), ...numbers])];
  return offering.sort((one, other) => arrivals.indexOf(one.number) - arrivals.indexOf(other.number));
}

/** @type {(guests: number, boards: number, offers: number) => void} */
function showLosses(guests, boards, offers) {
  /** @type {(count: number, noun: string) => string} */
  const some = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
  const lost = `${some(guests, "guest")} with their votes, ${some(boards, "board")} and ${some(offers, "waiting offer")}`;
  setText(byId("losses"), `This stops the link, and drops ${lost}. It cannot be undone.`);
  for (const button of allButtons("[data-boards]")) button.disabled = !boards;
}

/** @param {string[]} rows */
function qrCode(rows) {
  const side = rows.length + 2 * QUIET_ZONE;
  const canvas = element("canvas", { width: side, height: side });
  const context = contextOf(canvas);
  context.fillStyle = "#fff";
  context.fillRect(0, 0, side, side);
  context.fillStyle = "#000";
  rows.forEach((row, y) => {
    for (let x = row.indexOf("O"); x >= 0; x = row.indexOf("O", x + 1))
      context.fillRect(x + QUIET_ZONE, y + QUIET_ZONE, 1, 1);
  });
  return canvas;
}

// The number tells apart two names that look alike.
/** @param {ListedGuest} guest */
const nameOf = ({ number, name }) =>
  element("span", { className: "guest-name" }, element("b", {}, `${number} `), element("bdi", {}, name));

/** @type {(words: string, onclick: () => unknown, className?: string) => HTMLButtonElement} */
const button = (words, onclick, className = "") => element("button", { className, onclick }, words);

/** @param {ListedGuest} guest */
function nameTag(guest) {
  const { number, name, standings, here } = guest;
  const isIn = standings.includes("in");
  const action = button(
    isIn ? "×" : "Let back in",
    () => send({ command: isIn ? "remove" : "restore", number }),
    "quiet",
  );
  action.setAttribute("aria-label", isIn ? `Remove ${number} ${name}` : `Let ${number} ${name} back in`);
  return element("li", { className: isIn ? (here ? "" : "away") : "out" }, nameOf(guest), action);
}

/** @param {ListedGuest} guest */
function claimRow(guest) {
  const { number } = guest;
  return element(
    "li",
    {},
    element("p", {}, nameOf(guest), " asks to carry on from another phone."),
    button("Allow", () => send({ command: "approve", number })),
    button("Refuse", () => send({ command: "refuse", number }), "quiet"),
  );
}

/** @param {ListedGuest} guest */
function offerRow(guest) {
  return element(
    "li",
    {},
    preview(guest.offer?.preview ?? []),
    nameOf(guest),
    button("Put on the table", () =>
      currentStatus().lesson ? warnOfLesson(guest) : answerOffer(guest, "accepted"),
    ),
    button("Decline", () => answerOffer(guest, "declined"), "quiet"),
  );
}

/** @param {ListedGuest} guest */
function warnOfLesson(guest) {
  deafen();
  const offer = {
    label: "End the lesson, and put it on the table",
    accept: () => answerOffer(guest, "accepted"),
  };
  tell(`The pattern from ${guest.name} would take the place of the lesson's row.`, { offer });
}

/** @type {(guest: ListedGuest, state: "accepted" | "declined") => Promise<void>} */
async function answerOffer({ number, name, offer }, state) {
  const answer = { command: "answer", number, offer: offer?.count };
  if (!(await send({ ...answer, state }))) return;
  if (state === "accepted") bringIntoView();
  async function undo() {
    if (state === "accepted" && currentStatus().pattern === `From ${name}`) await attempt("undo");
    await send({ ...answer, state: "waiting" });
  }
  const words = state === "accepted" ? "is on the table" : "is declined";
  tell(`The pattern from ${name} ${words}.`, { offer: { label: "Undo", accept: undo } });
}

// Each says how it went beside its button, since a toast would lie under the dialog.
/** @type {Record<string, () => Promise<string>>} */
const WITH_BOARDS = {
  async download() {
    const answer = await request("guests", { method: "POST", body: '{"command": "download"}' });
    saveFile("class-boards.zip", await answer.blob());
    return "The boards are in your downloads.";
  },
  async keep() {
    await ask({ command: "keep" });
    return "The boards are in the Library, each under its guest's name.";
  },
};

for (const each of allButtons("[data-boards]")) {
  each.addEventListener("click", async () => {
    const outcome = present(each.closest("dialog")?.querySelector(".outcome"));
    deafen();
    each.inert = true;
    setText(
      outcome,
      await WITH_BOARDS[present(each.dataset.boards)]().catch((error) => sentence(messageOf(error))),
    );
    each.inert = false;
  });
}
for (const kind of ["pointerdown", "click"]) {
  /** @param {Event} event */
  const ignoreEcho = (event) => {
    if (!document.body.hasAttribute("data-deaf")) return;
    event.stopPropagation();
    event.preventDefault();
  };
  addEventListener(kind, ignoreEcho, { capture: true });
}
byId("invite").addEventListener("click", () => {
  ask({ command: "invite", address: new URL(".", location.href).href }).then(
    () => dialog.showModal(),
    complain,
  );
});
byId("to-guests").addEventListener("click", () => {
  byId("guests").scrollIntoView({ block: "nearest" });
  byId("invite").focus();
});
byId("end-class").addEventListener("click", () => {
  deafen();
  ending.showModal();
});
byId("end-now").addEventListener("click", () => send({ command: "end" }));
for (const each of [dialog, ending])
  each.addEventListener("close", () => setText(present(each.querySelector(".outcome")), ""));
byId("ask-fate").addEventListener("click", () => {
  const lesson = table.sight?.status.lesson;
  if (lesson?.on_board && isInviting) ask({ command: "close", question: lesson.id }).catch(complain);
});
on("view", refresh);
onChange(({ status }) => status.lesson?.id, refresh);
setInterval(refresh, REFRESH_MS);
