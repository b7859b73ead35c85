// Patterns in and out: pasted, dropped, chosen, downloaded, or named by a fill's code.

import { post, request } from "./api.js";
import { bringIntoView } from "./board.js";
import { byId, find, inputById, isTyping, onSubmit, present, saveFile } from "./dom.js";
import { load, loadText } from "./loading.js";
import { choices, table } from "./table.js";
import { attempt, complain, tell } from "./toast.js";

/** @param {File} file */
async function loadFile(file) {
  const limit = choices().max_upload_bytes;
  if (file.size > limit) {
    tell(`${file.name} is over ${limit / 1e6} MB; use a smaller pattern.`, { isRefusal: true });
    return;
  }
  const body = await file.arrayBuffer().catch(() => null);
  /** @param {object} options */
  const route = (options) => `board?${new URLSearchParams({ name: file.name, ...options })}`;
  if (body) load((options) => post(() => body, route(options)));
  else tell(`${file.name} cannot be read; choose one pattern file.`, { isRefusal: true });
}

/** @param {DataTransfer | null} transfer */
function loadTransfer(transfer) {
  if (!table.sight || !transfer) return;
  const text = transfer.getData("text/plain");
  if (transfer.files.length > 1)
    tell("The table takes one pattern at a time; choose one file.", { isRefusal: true });
  else if (transfer.files.length) loadFile(transfer.files[0]);
  else if (text.trim()) loadText(text);
}

async function download() {
  const response = await request("board");
  const [, name] = present(response.headers.get("Content-Disposition")?.match(/filename="(.*)"/));
  saveFile(name, await response.blob());
}

onSubmit(byId("paste-form"), () => loadText(find("#paste", HTMLTextAreaElement).value));
onSubmit(byId("code-form"), async () => {
  const typed = inputById("code").value.trim();
  if (await attempt("fill", { code: typed.replace(/^fill\s+/i, "") })) bringIntoView();
});
const chooser = inputById("file");
byId("choose-file").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", async () => {
  if (chooser.files?.length) await loadFile(chooser.files[0]);
  chooser.value = ""; // or choosing the same file again would do nothing
});
byId("download").addEventListener("click", () => download().catch(complain));

addEventListener("paste", (event) => isTyping(event) || loadTransfer(event.clipboardData));

/** @param {DragEvent} event */
const isForField = (event) => isTyping(event) && !event.dataTransfer?.types.includes("Files");
addEventListener("dragover", (event) => {
  if (isForField(event)) return;
  event.preventDefault();
  byId("drop").hidden = false;
});
addEventListener("dragleave", () => (byId("drop").hidden = true));
addEventListener("drop", (event) => {
  byId("drop").hidden = true;
  if (isForField(event)) return;
  event.preventDefault();
  loadTransfer(event.dataTransfer);
});
