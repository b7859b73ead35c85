// The classroom's key to its board: the rule, the legend, and the two hints that a teacher may turn off.

import { all, byId, inputById, setText, sharpContext } from "./dom.js";
import { drawMark } from "./grid.js";
import { recall, remember } from "./remembered.js";
import { choices, onChange } from "./table.js";
import { tell } from "./toast.js";

let lastRule = "";

export const isClassroom = () => document.body.dataset.view === "classroom";
export const hints = () => ({
  counts: inputById("show-counts").checked,
  next: inputById("show-next").checked,
});

function paintLegend() {
  setText(byId("alive"), hints().next ? "Survives" : "Alive");
  byId("dying").hidden = byId("born").hidden = !hints().next;
  for (const sample of all("#legend canvas", HTMLCanvasElement)) {
    const mark = /** @type {import("./grid.js").Mark} */ (sample.dataset.mark);
    drawMark(sharpContext(sample), sample.width, mark);
  }
}

for (const box of all("#key input", HTMLInputElement)) {
  box.checked = recall(`lifeled-${box.id}`) !== "false";
  box.addEventListener("change", () => {
    remember(`lifeled-${box.id}`, String(box.checked));
    paintLegend();
  });
}

onChange(
  ({ status }) => status.rule,
  ({ status: { rule, states }, rule_words: words }) => {
    const [name] = Object.entries(choices().rules).find(([, each]) => each === rule) ?? [];
    const title = name ? `${name} (${rule})` : rule.replace(/^MAP.*/, "A rule given as a table");
    setText(byId("rule-name"), title);
    setText(byId("rule-words"), words);
    if (lastRule && lastRule !== rule && isClassroom()) tell(`The rule is now ${title}.`);
    lastRule = rule;
    byId("fading").hidden = !states;
    paintLegend();
  },
);
new ResizeObserver(paintLegend).observe(byId("rule-name"));
