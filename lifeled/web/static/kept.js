// The user's own patterns: keep, rename, delete, and take a delete back.

import { command, messageOf } from "./api.js";
import { byId, debounced, element, find, inputById, onSubmit, sentence, setText } from "./dom.js";
import { attempt, tell } from "./toast.js";

const dialog = find("#edit-kept", HTMLDialogElement);
let edited = { name: "", title: "" };

export const keep = debounced(async (/** @type {string} */ name) => {
  const answer = await attempt("keep", name ? { name } : {});
  if (!answer) return;
  inputById("keep-name").value = "";
  tell(`Kept this run's start in the library, as "${name || answer.kept}".`);
});

export const restore = debounced(async (/** @type {string} */ name, /** @type {string} */ title) => {
  if (await attempt("restore", { name })) tell(`${title} is back in the library.`);
});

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

onSubmit(byId("keep-form"), () => keep(inputById("keep-name").value.trim()));
onSubmit(byId("rename-form"), () => change("rename", { old: edited.name, new: inputById("new-name").value }));
byId("delete-kept").addEventListener("click", async () => {
  const { title } = edited;
  const name = (await change("delete", { name: edited.name }))?.deleted;
  if (name)
    tell(`Deleted ${title}.`, { offer: { label: "Take it back", accept: () => restore(name, title) } });
});
