// Coming and going: joining, carrying on from another phone, a new name, leaving, and being told why one is out.

import { messageOf, Refusal } from "./api.js";
import { byId, find, inputById, onSubmit, sentence, setText } from "./dom.js";
import { forgetBoard, hasBoardToSave } from "./guest-board.js";
import { forgetKey, guestKey, isLinkInUse, join, linkCode, sendInTurn } from "./guest-link.js";
import { pauseBeforeRetry } from "./socket.js";

/** @type {Record<string, string | undefined>} */
const REASONS = {
  asking: "The teacher has been asked to let you carry on here. Your board will appear by itself.",
  refused: "The teacher did not let this phone carry on under that name.",
  moved: "Your board has moved to another phone.",
  removed: "The teacher has removed you from the class.",
  displaced: "You were away, and the class was full, so your place went to somebody else. Tell the teacher.",
  ended: "The class has ended.",
  left: "You have left the class.",
};

const dialog = find("#about-me", HTMLDialogElement);
let hasLeft = false;
let knock = () => {};

// Waits until it is time to ask the server again, which after joining is at once.
export const pauseAtDoor = () =>
  Promise.race([pauseBeforeRetry(), new Promise((resolve) => (knock = () => resolve(null)))]);

// Shows the ways in that there are, and resolves with what to tell somebody who is outside.
/** @param {Standing | null} standing */
export async function showDoor(standing) {
  const key = guestKey();
  const mayJoin = standing !== "removed" && Boolean(linkCode()) && (await isLinkInUse());
  if (key !== guestKey()) return ""; // they have joined meanwhile
  dialog.close();
  byId("join").hidden = !mayJoin;
  byId("save-last").hidden = !standing || standing === "asking" || !hasBoardToSave();
  if (standing === "ended" && mayJoin) return ""; // that was an earlier class
  const reason = REASONS[standing ?? (hasLeft ? "left" : "")];
  if (reason || mayJoin) return reason ?? "";
  return linkCode()
    ? "This guest link is no longer in use. Scan the teacher's new QR code."
    : "To join, scan the teacher's QR code or open the guest link.";
}

export function hideDoor() {
  for (const id of ["join", "save-last"]) byId(id).hidden = true;
}

/** @param {GuestsOwn} own */
export function showName({ number, name }) {
  setText(byId("number"), String(number));
  setText(byId("name"), name);
}

/** @param {unknown} [refusal] */
function showRefusal(refusal) {
  setText(byId("join-refusal"), refusal ? sentence(messageOf(refusal)) : "");
  byId("claim").hidden = !(refusal instanceof Refusal && refusal.status === 409);
}

/** @param {"join" | "claim"} command */
async function enter(command) {
  byId("join").inert = true;
  await join(command, inputById("typed-name").value).then(() => {
    byId("join").hidden = true;
    showRefusal();
    knock();
  }, showRefusal);
  byId("join").inert = false;
}

/** @type {(command: object) => Promise<unknown>} */
const sendFromDialog = (command) =>
  sendInTurn(() => command).then(
    () => dialog.close() ?? true,
    (error) => setText(byId("name-refusal"), sentence(messageOf(error))),
  );

onSubmit(byId("join"), () => enter("join"));
byId("claim").addEventListener("click", () => enter("claim"));
byId("typed-name").addEventListener("input", () => showRefusal());

byId("me").addEventListener("click", () => {
  inputById("new-name").value = byId("name").textContent ?? "";
  setText(byId("name-refusal"), "");
  dialog.showModal();
});
onSubmit(byId("rename"), () => sendFromDialog({ command: "rename", name: inputById("new-name").value }));
byId("leave").addEventListener("click", async () => {
  if (!confirm("Leave the class, and drop your board?") || !(await sendFromDialog({ command: "leave" })))
    return;
  hasLeft = true;
  forgetKey();
  forgetBoard();
  knock();
});
