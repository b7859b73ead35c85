// The library's patterns, with previews.

import { get, messageOf } from "./api.js";
import { byId, capitalized, element, inputById, sentence } from "./dom.js";
import { editButton, restore } from "./kept.js";
import { loadText } from "./loading.js";
import { preview } from "./preview.js";
import { onChange } from "./table.js";

/** @type {Record<string, string | undefined>} */
const HEADINGS = {
  yours: "Yours",
  recent: "Recent drawings",
  deleted: "Deleted",
  spaceship: "Spaceships",
  oscillator: "Oscillators",
  methuselah: "Methuselahs",
  gun: "Guns",
  puffer: "Puffers",
  spacefiller: "Spacefillers",
  breeder: "Breeders",
  "still life": "Still lifes",
  row: "Rows",
};

// Their descriptions tell how they end, which a class is about to guess.
const RIDDLES = ["methuselah", "row"];

const shelf = byId("library");
/** @type {ReturnType<typeof card>[]} */
let cards = [];
let listed = "";
let latestRequest = 0;

/** @param {LibraryEntry} entry */
function card(entry) {
  const description = RIDDLES.includes(entry.kind) ? "" : entry.description;
  const button = element(
    "button",
    { title: description },
    preview(entry.preview),
    element("span", {}, entry.title),
  );
  const isForeign = entry.fits && !entry.behaves && entry.other_rule;
  const trouble = isForeign ? "Other rule" : entry.fits ? "Needs room" : "Too large";
  const isDeleted = entry.kind === "deleted";
  if (isDeleted || !entry.behaves) button.append(element("small", {}, isDeleted ? "Restore" : trouble));
  let words = description ? `${entry.title}: ${description}` : undefined;
  if (isForeign)
    words = `${entry.title} is made for ${entry.other_rule}, and may run differently under this table's rule.`;
  const wantsRoom = !entry.behaves && !isForeign;
  button.addEventListener("click", () =>
    isDeleted ? restore(entry.name, entry.title) : loadText(entry.name, { words, wantsRoom }),
  );
  return {
    kind: entry.kind,
    button,
    whole: entry.kind === "yours" ? element("div", { className: "own" }, button, editButton(entry)) : button,
    keywords: `${entry.name} ${entry.title} ${HEADINGS[entry.kind] ?? entry.kind}`.toLowerCase(),
  };
}

function arrange() {
  const sought = inputById("search").value.trim().toLowerCase();
  const found = cards.filter(({ keywords }) => keywords.includes(sought));
  const kinds = new Set([...Object.keys(HEADINGS), ...found.map(({ kind }) => kind)]);
  shelf.replaceChildren();
  for (const kind of kinds) {
    const buttons = found.filter((each) => each.kind === kind).map(({ whole }) => whole);
    if (buttons.length) shelf.append(element("h2", {}, HEADINGS[kind] ?? capitalized(kind)), ...buttons);
  }
  if (!found.length) shelf.append(element("p", {}, "No pattern has that name."));
}

export async function refreshLibrary() {
  latestRequest += 1;
  const request = latestRequest;
  try {
    const { patterns } = await get("library");
    // A button that is replaced while it is being pressed loses the press.
    if (request !== latestRequest || JSON.stringify(patterns) === listed) return;
    listed = JSON.stringify(patterns);
    const focused = cards.findIndex(({ button }) => button === document.activeElement);
    cards = patterns.map(card);
    arrange();
    cards[focused]?.button.focus({ preventScroll: true });
  } catch (error) {
    if (!cards.length) shelf.replaceChildren(element("p", {}, sentence(messageOf(error))));
  }
}

byId("search").addEventListener("input", arrange);
byId("library-tab").addEventListener("click", refreshLibrary); // a file may have been put in the folder
onChange(({ status, library }) => [library, status.size, status.edges, status.table_rule], refreshLibrary);
