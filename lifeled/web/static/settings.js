// Speed, light, rule and edges. Each control shows what the table has, whoever set it.

import { get, inTurn } from "./api.js";
import { all, byId, capitalized, counted, element, find, inputById, onSubmit, setText } from "./dom.js";
import { choices, currentStatus, on, onChange } from "./table.js";
import { attempt, complain } from "./toast.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 6, 8, 12, 16, 24, 32, 60, 120, 250, 500, 1000];
/** @type {Record<string, string | undefined>} */
const SCHEME_NAMES = { lineage: "By family", age: "By age", forecast: "By what is next", plain: "One color" };
/** @type {Record<string, string>} */
const EDGES_IN_WORDS = { wrap: "wrapped edges", dead: "dead edges", infinite: "the open plane" };
const HOLD_MS = 600;

// While a slider is being moved, the table's echo of earlier values must not pull it back.
/**
 * @param {"speed" | "brightness"} name
 * @param {object} scale
 * @param {(position: number) => number} scale.toValue
 * @param {(value: number) => number} scale.toPosition
 * @param {(value: number) => string} scale.inWords
 */
function slider(name, { toValue, toPosition, inWords }) {
  const input = inputById(name);
  let isQueued = false;
  let hold = 0;

  /** @param {number} value */
  function label(value) {
    setText(byId(`${name}-value`), inWords(value));
    input.setAttribute("aria-valuetext", inWords(value));
  }

  function follow() {
    if (hold) return;
    input.value = String(toPosition(currentStatus()[name]));
    label(currentStatus()[name]);
  }

  input.addEventListener("input", () => {
    label(toValue(input.valueAsNumber));
    clearTimeout(hold);
    hold = setTimeout(function release() {
      hold = isQueued ? setTimeout(release, HOLD_MS) : 0;
      follow();
    }, HOLD_MS);
    if (isQueued) return;
    isQueued = true;
    inTurn((send) => {
      isQueued = false;
      return send(name, { value: toValue(input.valueAsNumber) });
    }).catch(complain);
  });
  onChange(({ status }) => status[name], follow);
}

// `shown` is the key of the status that holds the setting's value.
/** @type {(name: string, shown: "colors" | "palette" | "table_edges" | "table_rule") => void} */
function menu(name, shown) {
  const select = find(`#${name}`, HTMLSelectElement);
  const follow = () => (select.value = currentStatus()[shown]);
  select.addEventListener("change", async () => (await attempt(name, { value: select.value })) || follow());
  onChange(({ status }) => status[shown], follow);
}

/** @type {(value: string, text: string) => HTMLOptionElement} */
const option = (value, text) => element("option", { value }, text);

on("connect", async ({ colors }) => {
  byId("colors").replaceChildren(...colors.map((name) => option(name, SCHEME_NAMES[name] ?? name)));
  // A table that has restarted may have other palettes and scenes. If this fails, the stream says why.
  const looks = await get("page").catch(() => null);
  if (!looks) return;
  const options = (/** @type {string[]} */ names) => names.map((name) => option(name, capitalized(name)));
  byId("palette").replaceChildren(...options(looks.palettes));
  byId("scene").replaceChildren(option("none", "None"), ...options(looks.scenes));
  find("#palette", HTMLSelectElement).value = currentStatus().palette;
  find("#scene", HTMLSelectElement).value = currentStatus().scene ?? "none";
});

onChange(
  ({ status }) => status.table_rule,
  ({ status: { table_rule: rule } }) => {
    const options = Object.entries(choices().rules).map(([name, value]) =>
      option(value, `${name} (${value})`),
    );
    if (!options.some(({ value }) => value === rule)) options.push(option(rule, rule));
    byId("rule").replaceChildren(...options);
  },
);

onChange(
  ({ status }) => [status.rule, status.edges, status.borrowed],
  ({ status: { rule, edges, borrowed }, rule_words: inWords }) => {
    for (const words of all(".rule-words", HTMLElement)) setText(words, inWords);
    byId("own-rule-words").hidden = borrowed.includes("rule");
    const loans = borrowed.map((what) => (what === "rule" ? `the rule ${rule}` : EDGES_IN_WORDS[edges]));
    byId("borrowed").hidden = !loans.length;
    setText(
      byId("borrowed"),
      `This run has borrowed ${loans.join(" and ")}. The next fill has the table's own, below.`,
    );
  },
);

on("sight", ({ status: { milliamps, max_milliamps: budget, limiting } }) => {
  const draw = `About ${counted(milliamps)} mA${budget ? ` of the ${counted(budget)} allowed` : ""}`;
  setText(byId("power"), limiting ? `${draw}, dimmed to stay within it.` : `${draw}.`);
});

inputById("speed").max = String(SPEEDS.length - 1);
slider("speed", {
  toValue: (position) => SPEEDS[position],
  toPosition: (speed) => SPEEDS.findIndex((notch) => notch >= speed),
  inWords: (speed) => `${speed}/s`,
});
slider("brightness", { toValue: Number, toPosition: Number, inWords: (percent) => `${percent}%` });
menu("colors", "colors");
menu("palette", "palette");
menu("edges", "table_edges");
menu("rule", "table_rule");

onSubmit(byId("rule-form"), async () => {
  if (await attempt("rule", { value: inputById("own-rule").value })) inputById("own-rule").value = "";
});
