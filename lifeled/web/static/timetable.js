// The timetable's entries, as a form. The table reads what is typed, just as it reads the config file.

import { all, byId, capitalized, element, find, onSubmit, present } from "./dom.js";
import { choices, onChange } from "./table.js";
import { attempt, tell } from "./toast.js";

const list = byId("entries");

/** @type {(row: Element, name: string) => HTMLInputElement} */
const field = (row, name) => /** @type {HTMLInputElement} */ (row.querySelector(`[name=${name}]`));

// What an entry plays is one menu, whose values are JSON such as {"scene":"embers"}.
/** @param {TimetableEntry} entry */
function addRow({ days = "", hours = "", brightness = "", ...shown }) {
  const row = present(
    document.importNode(find("#entry", HTMLTemplateElement).content, true).firstElementChild,
  );
  const offered = new Map([
    ["{}", "Switched on"],
    ['{"off":true}', "Off"],
    ['{"playlist":"tour"}', "A tour of scenes"],
  ]);
  for (const scene of choices().scenes) offered.set(JSON.stringify({ scene }), capitalized(scene));
  const own = JSON.stringify({ ...shown, off: shown.off || undefined });
  if (!offered.has(own)) offered.set(own, Object.entries(shown).flat(2).join(" "));
  for (const [value, text] of offered) field(row, "shown").append(element("option", { value }, text));
  for (const [name, value] of Object.entries({ days, hours, brightness, shown: own }))
    field(row, name).value = String(value);
  field(row, "remove").addEventListener("click", () => {
    row.remove();
    byId("save-timetable").hidden = false;
  });
  list.append(row);
  return row;
}

/** @param {Element} row */
function entryOf(row) {
  const typed = ["days", "hours", "brightness"].map((name) => [name, field(row, name).value.trim()]);
  const entry = {
    ...Object.fromEntries(typed.filter(([, value]) => value)),
    ...JSON.parse(field(row, "shown").value),
  };
  // An entry has to ask for something, which may be just to be on.
  return field(row, "shown").value === "{}" && !entry.brightness ? { ...entry, off: false } : entry;
}

byId("add-entry").addEventListener("click", () => {
  field(addRow({ days: "mon-fri", hours: "09:00-17:00", off: true }), "hours").focus();
  byId("save-timetable").hidden = false;
});
list.addEventListener("input", () => (byId("save-timetable").hidden = false));

onSubmit(byId("timetable-form"), async () => {
  const value = all("#entries > li", HTMLElement).map(entryOf);
  const answer = await attempt("set", { key: "timetable", value });
  if (!answer) return;
  byId("save-timetable").hidden = true;
  tell(answer.next ? `Saved. Next: ${answer.next}.` : "Saved.");
});

onChange(
  ({ settings }) => settings.timetable,
  ({ settings }) => {
    list.replaceChildren();
    /** @type {TimetableEntry[]} */ (settings.timetable ?? []).forEach(addRow);
    byId("save-timetable").hidden = true;
  },
);
