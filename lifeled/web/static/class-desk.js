// What guests bring to the teacher: votes, offers, and requests to carry on from another phone.

import { bringIntoView } from "./board.js";
import { ask, button, deafen, list, nameOf, send, watchers } from "./class-link.js";
import { byId, element, setText } from "./dom.js";
import { preview } from "./preview.js";
import { currentStatus, table } from "./table.js";
import { attempt, complain, tell } from "./toast.js";

watchers.push(({ guests: everybody, votes }, lesson) => {
  const guests = everybody.filter(({ standings }) => standings.includes("in"));
  const offers = guests.filter(({ offer }) => offer);
  const claims = guests.filter(({ standings }) => standings.includes("asking"));
  const calls = offers.length + claims.length;
  setText(byId("to-guests"), calls ? `${claims.length ? "Waiting" : "Offers"}: ${calls}` : "Guests");
  byId("to-guests").classList.toggle("calls", calls > 0);
  list("offers", offers, offerRow);
  for (const id of ["claims", "claims-at-door"]) list(id, claims, claimRow);
  const bars = Object.entries(lesson && guests.length ? lesson.choices : {}).map(([key, words]) => {
    const value = votes[key] ?? 0;
    const bar = element("meter", { max: guests.length, value });
    return element("label", {}, element("span", {}, words), bar, element("b", {}, String(value)));
  });
  byId("votes").replaceChildren(...bars);
});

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
    deafen();
    if (state === "accepted" && currentStatus().pattern === `From ${name}`) await attempt("undo");
    await send({ ...answer, state: "waiting" });
  }
  const words = state === "accepted" ? "is on the table" : "is declined";
  tell(`The pattern from ${name} ${words}.`, { offer: { label: "Undo", accept: undo } });
}

byId("to-guests").addEventListener("click", () => {
  byId("guests").scrollIntoView({ block: "nearest" });
  byId("invite").focus();
});
byId("ask-fate").addEventListener("click", () => {
  const lesson = table.sight?.status.lesson;
  if (lesson?.on_board) ask({ command: "close", question: lesson.id }).catch(complain);
});
