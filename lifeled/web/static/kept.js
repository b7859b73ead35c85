// The user's own patterns: keep, rename, delete, and take a delete back.

import { command, messageOf } from "./api.js";
import { byId, element, find, inputById, onSubmit, sentence, setText } from "./dom.js";
import { announce } from "./table.js";
import { attempt, tell } from "./toast.js";

const dialog = find("#edit-kept", HTMLDialogElement);
let edited = { name: "", title: "" };
let listedAsDeleted = "";

/** @param {string} [name] */
export async function keep(name) {
  const answer = await attempt("keep", name ? { name } : {});
  if (!answer) return;
  inputById("keep-name").value = "";
  tell(`Kept in the library as "${name || answer.kept}".`);
  announce("kept", null);
}

/** @param {string} name */
async function restore(name) {
  const answer = await attempt("restore", { name });
  if (answer) tell(`${answer.kept} is back in the library.`);
  announce("kept", null);
}

// Resolves with the answer and closes the dialog, or shows the refusal there: the dialog would hide a toast.
/** @type {(verb: string, details: object) => Promise<Answer | undefined>} */
async function change(verb, details) {
  try {
    const answer = await command(verb, details);
    dialog.close();
    return answer;
  } catch (error) {
    setText(byId("edit-refusal"), sentence(messageOf(error)));
    return undefined;
  } finally {
    announce("kept", null);
  }
}

/** @param {LibraryEntry} entry */
export function editButton(entry) {
  const button = element("button", { className: "quiet edit" }, "Edit");
  button.setAttribute("aria-label", `Rename or delete ${entry.title}`);
  button.addEventListener("click", () => {
    edited = entry;
    inputById("new-name").value = entry.title;
    setText(byId("edit-refusal"), "");
    dialog.showModal();
    inputById("new-name").select();
  });
  return button;
}

/** @param {string[]} names */
export function showDeleted(names) {
  if (JSON.stringify(names) === listedAsDeleted) return;
  listedAsDeleted = JSON.stringify(names);
  byId("deleted").hidden = !names.length;
  const buttons = names.map((name) => element("button", { onclick: () => restore(name) }, `Restore ${name}`));
  byId("deleted-names").replaceChildren(...buttons);
}

onSubmit(byId("keep-form"), () => keep(inputById("keep-name").value.trim()));
onSubmit(byId("rename-form"), () => change("rename", { old: edited.name, new: inputById("new-name").value }));
byId("delete-kept").addEventListener("click", async () => {
  const name = (await change("delete", { name: edited.name }))?.deleted;
  if (name)
    tell(`Deleted ${edited.title}.`, { offer: { label: "Take it back", accept: () => restore(name) } });
});
