// The Settings tab, and the speed. Each control shows what the table has, whoever set it.

import { post } from "./api.js";
import {
  all,
  byId,
  capitalized,
  counted,
  element,
  find,
  inputById,
  onSubmit,
  present,
  setText,
} from "./dom.js";
import { currentSight, currentStatus, on, onChange } from "./table.js";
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
    post(() => {
      isQueued = false;
      return { command: name, value: toValue(input.valueAsNumber) };
    }).catch(complain);
  });
  onChange(({ status }) => status[name], follow);
}

/** @type {(value: string, text: string) => HTMLOptionElement} */
const option = (value, text) => element("option", { value }, text);

/** @type {(id: string, pick: (sight: Sight) => unknown, send: (value: string) => Promise<unknown>) => void} */
function menu(id, pick, send) {
  const select = find(`#${id}`, HTMLSelectElement);
  function follow() {
    const value = String(pick(currentSight()) ?? "") || "none";
    // A value from the config file may be none of the menu's own.
    if (![...select.options].some((each) => each.value === value)) select.append(option(value, value));
    select.value = value;
  }
  select.addEventListener("change", async () => (await send(select.value)) || follow());
  onChange(pick, follow);
}

// Two of the settings do not take "none".
/** @type {(key: string, value: string) => Promise<Answer | undefined>} */
const set = (key, value) =>
  value === "none" && key === "life.when_settled"
    ? attempt("unset", { key })
    : attempt("set", { key, value: value === "none" && key === "patterns.playlist" ? [] : value });

on("connect", ({ colors, palettes, scenes, rules }) => {
  const options = (/** @type {string[]} */ names) =>
    names.map((name) => option(name, SCHEME_NAMES[name] ?? capitalized(name)));
  byId("colors").replaceChildren(...options(colors));
  byId("palette").replaceChildren(...options(palettes));
  byId("scene").replaceChildren(option("none", "None"), ...options(scenes));
  byId("rule").replaceChildren(
    ...Object.entries(rules).map(([name, rule]) => option(rule, `${name} (${rule})`)),
  );
});

onChange(
  ({ status }) => [status.rule, status.edges, status.borrowed],
  ({ status: { rule, edges, borrowed }, rule_words: inWords }) => {
    setText(byId("own-rule-words"), inWords);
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

for (const [name, shown] of /** @type {const} */ ([
  ["colors", "colors"],
  ["palette", "palette"],
  ["edges", "table_edges"],
  ["rule", "table_rule"],
]))
  menu(
    name,
    ({ status }) => status[shown],
    (value) => attempt(name, { value }),
  );
for (const { id, dataset } of all("select[data-key]", HTMLSelectElement)) {
  const key = present(dataset.key);
  menu(
    id,
    ({ settings }) => settings[key],
    (value) => set(key, value),
  );
}

onSubmit(byId("rule-form"), async () => {
  if (await attempt("rule", { value: inputById("own-rule").value })) inputById("own-rule").value = "";
});

for (const input of all("input[data-key]", HTMLInputElement)) {
  const key = present(input.dataset.key);
  input.addEventListener("change", () => set(key, input.value.trim() || "none"));
  onChange(
    ({ settings }) => settings[key],
    ({ settings }) => (input.value = String(settings[key] ?? "")),
  );
}

const words = inputById("words");
byId("say").addEventListener("click", () => attempt("say", { text: words.value.trim() }));
onSubmit(byId("words-form"), () => set("life.text", words.value.trim()));
onChange(
  ({ status }) => status.text,
  ({ status }) => {
    if (!words.matches(":focus")) words.value = status.text ?? "";
  },
);

byId("power-switch").addEventListener("click", () => attempt(currentStatus().on ? "off" : "on"));
on("sight", ({ status }) => setText(byId("power-switch"), status.on ? "Switch off" : "Switch on"));
