// The Settings tab's controls for the show: off, scenes, words, the clock, and each one with a data-key.

import { request } from "./api.js";
import { all, byId, element, find, inputById, onSubmit, present, setText } from "./dom.js";
import { currentStatus, on, onChange } from "./table.js";
import { attempt } from "./toast.js";

const REFRESH_MS = 1000;

const scene = find("#scene", HTMLSelectElement);
const words = inputById("words");
const menus = all("select[data-key]", HTMLSelectElement);
let changes = 0;
let shownWords = ""; // anything else in the box is still being typed

// These settings are not in the status, so they are fetched, and only while somebody can see them.
async function refresh() {
  if (document.hidden || !byId("settings-panel").offsetParent || document.body.dataset.link !== "live")
    return;
  const changesBefore = changes;
  const answer = await request("command", { method: "POST", body: JSON.stringify({ command: "get" }) });
  /** @type {{ settings: Record<string, { value: unknown }> }} */
  const { settings } = await answer.json();
  if (changes !== changesBefore) return;
  for (const menu of menus) choose(menu, String(settings[present(menu.dataset.key)].value ?? "") || "none");
  if (words.value === shownWords) words.value = shownWords = String(settings["life.text"].value ?? "");
}
const refreshQuietly = () => refresh().catch(() => {}); // the stream says when the table is away

// A value from the config file may be none of the menu's own.
/** @type {(menu: HTMLSelectElement, value: string) => void} */
function choose(menu, value) {
  if (![...menu.options].some((each) => each.value === value))
    menu.append(element("option", { value }, value));
  if (menu.value !== value) menu.value = value;
}

/** @type {(key: string, value: string) => Promise<Answer | undefined>} */
async function set(key, value) {
  changes += 1;
  // Neither of these two takes "none".
  const answer = await (value === "none" && key === "life.when_settled"
    ? attempt("unset", { key })
    : attempt("set", { key, value: value === "none" && key === "patterns.playlist" ? [] : value }));
  changes += 1;
  refreshQuietly();
  return answer;
}

for (const menu of menus) menu.addEventListener("change", () => set(present(menu.dataset.key), menu.value));
onSubmit(byId("words-form"), async () => {
  const typed = words.value;
  if (await set("life.text", typed.trim())) shownWords = typed;
});

const followScene = () => choose(scene, currentStatus().scene ?? "none");
scene.addEventListener("change", () => set("life.scene", scene.value).then(followScene));
onChange(({ status }) => status.scene, followScene);

byId("power-switch").addEventListener("click", () => attempt(currentStatus().on ? "off" : "on"));
onChange(
  ({ status }) => status.on,
  ({ status }) => setText(byId("power-switch"), status.on ? "Switch off" : "Switch on"),
);

on("connect", refreshQuietly);
byId("settings-tab").addEventListener("click", () => setTimeout(refreshQuietly)); // once the panel is open
setInterval(refreshQuietly, REFRESH_MS);
