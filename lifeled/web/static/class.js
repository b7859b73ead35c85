// The teacher's side of guests: the link and its QR code, who has joined, their votes and their offers.

import { request } from "./api.js";
import { bringIntoView } from "./board.js";
import { byId, contextOf, element, find, setText } from "./dom.js";
import { preview } from "./preview.js";
import { on, onChange, table } from "./table.js";
import { complain } from "./toast.js";
import { keepToken } from "./token.js";

const REFRESH_MS = 1000;
const QUIET_ZONE = 4; // squares of white that a camera needs around a QR code

const dialog = find("#invitation", HTMLDialogElement);
/** @type {Map<string, string>} */
const drawn = new Map();
let latestRequest = 0;

/** @param {object} [command] */
async function ask(command) {
  latestRequest += 1;
  const number = latestRequest;
  const lesson = table.sight?.status.lesson ?? null;
  const options = command && { method: "POST", body: JSON.stringify(command) };
  /** @type {Guests & { token?: string }} */
  const answer = await (await request(`guests?row=${lesson?.row ?? ""}`, options)).json();
  if (answer.token) keepToken(answer.token);
  if (command || number === latestRequest) show(answer, lesson);
}

/** @param {object} command */
const send = (command) => ask(command).catch(complain);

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
function show({ invitation, guests, max_guests: most, votes, offers }, lesson) {
  const count = `${guests.length} of ${most} guests`;
  setText(byId("invite"), invitation ? "Show the guest link" : "Invite guests");
  setText(
    byId("guest-count"),
    invitation ? `${count} have joined.` : "Students can vote, and each get a board.",
  );
  setText(byId("joined-count"), count);
  setText(byId("to-guests"), offers.length ? `Offers: ${offers.length}` : "Guests");
  byId("to-guests").classList.toggle("calls", offers.length > 0);
  if (!invitation) dialog.close();
  else {
    const pieces = invitation.link.split(/(?=guest\.html)/); // a line may break between them
    fill("guest-link", pieces, () => pieces.map((piece) => element("span", {}, piece)));
    byId("local-link").hidden = !invitation.is_local;
    fill("qr", invitation.link, () => [qrCode(invitation.qr)]);
  }
  fill("joined", guests, () => guests.map(nameTag));
  fill("offers", offers, () => offers.map(offerRow));
  const choices = lesson && guests.length ? Object.entries(lesson.choices) : [];
  fill("votes", [choices, votes, guests.length], () =>
    choices.map(([key, words]) => {
      const value = votes[key] ?? 0;
      const bar = element("meter", { max: guests.length, value });
      return element("label", {}, element("span", {}, words), bar, element("b", {}, String(value)));
    }),
  );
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

/** @param {ListedGuest} guest */
function nameTag({ number, name, here }) {
  const remove = element("button", {
    className: "quiet",
    onclick: () => send({ command: "remove", number }),
  });
  remove.append("×");
  remove.setAttribute("aria-label", `Remove ${name}`);
  return element("li", { className: here ? "" : "away" }, element("bdi", {}, name), remove);
}

/** @param {ListedOffer} offer */
function offerRow({ number, name, preview: rows }) {
  const accept = () => send({ command: "accept", number }).then(bringIntoView);
  const decline = () => send({ command: "decline", number });
  return element(
    "li",
    {},
    preview(rows),
    element("bdi", {}, name),
    element("button", { onclick: accept }, "Put on the table"),
    element("button", { className: "quiet", onclick: decline }, "Decline"),
  );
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
  if (confirm("End the class? The link stops working, and the guests lose their boards."))
    send({ command: "end" });
});
on("view", refresh);
onChange(({ status }) => status.lesson?.row, refresh);
setInterval(refresh, REFRESH_MS);
