// The teacher's door to the class: the link and its QR code, who has joined, and ending it.

import { messageOf, request } from "./api.js";
import "./class-desk.js";
import { ask, button, deafen, list, nameOf, send, watchers } from "./class-link.js";
import { allButtons, byId, contextOf, element, find, present, saveFile, sentence, setText } from "./dom.js";
import { complain } from "./toast.js";

const QUIET_ZONE = 4; // squares of white that a camera needs around a QR code

const dialog = find("#invitation", HTMLDialogElement);
const ending = find("#ending", HTMLDialogElement);

watchers.push(({ invitation, guests, max_guests: most, trouble }) => {
  const joined = guests.filter(({ standings }) => standings.includes("in")).length;
  const count = `${joined} of ${most} guests`;
  setText(byId("invite"), invitation ? "Show the guest link" : "Invite guests");
  setText(
    byId("guest-count"),
    invitation ? `${count} have joined.` : "Students can vote, and each get a board.",
  );
  setText(byId("joined-count"), count);
  setText(byId("class-trouble"), trouble && `The class may not outlast a restart: ${trouble}`);
  list("joined", guests, nameTag);
  showLosses(
    joined,
    guests.filter(({ has_work }) => has_work).length,
    guests.filter(({ offer }) => offer).length,
  );
  if (invitation) showLink(invitation);
  else for (const each of [dialog, ending]) each.close();
});

/** @param {Invitation} invitation */
function showLink({ link, qr, is_local: isLocal }) {
  if (byId("guest-link").textContent === link) return;
  const pieces = link.split(/(?=guest\.html)/); // a line may break between them
  byId("guest-link").replaceChildren(...pieces.map((piece) => element("span", {}, piece)));
  byId("local-link").hidden = !isLocal;
  byId("qr").replaceChildren(qrCode(qr));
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
byId("invite").addEventListener("click", () => {
  ask({ command: "invite", address: new URL(".", location.href).href }).then(
    () => dialog.showModal(),
    complain,
  );
});
byId("end-class").addEventListener("click", () => {
  deafen();
  ending.showModal();
});
byId("end-now").addEventListener("click", () => send({ command: "end" }));
for (const each of [dialog, ending])
  each.addEventListener("close", () => setText(present(each.querySelector(".outcome")), ""));
