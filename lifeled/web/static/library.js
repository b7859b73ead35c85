// The library's patterns, with previews.

import { get, messageOf } from "./api.js";
import { byId, capitalized, element, inputById, roundedSquare, sentence, sharpContext } from "./dom.js";
import { loadText } from "./loading.js";
import { onChange } from "./table.js";

/** @type {Record<string, string | undefined>} */
const HEADINGS = {
  yours: "Yours",
  spaceship: "Spaceships",
  oscillator: "Oscillators",
  methuselah: "Methuselahs",
  gun: "Guns",
  puffer: "Puffers",
  spacefiller: "Spacefillers",
  "still life": "Still lifes",
  row: "Rows",
};

const shelf = byId("library");
/** @type {ReturnType<typeof card>[]} */
let cards = [];
let listed = "";
let latestRequest = 0;

/** @param {string[]} rows */
function preview(rows) {
  const canvas = element("canvas");
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  const context = sharpContext(canvas, 5 * rem, 3.75 * rem);
  const side = Math.min(canvas.width / rows[0].length, canvas.height / Math.max(rows.length, 6));
  const gap = side > 4 ? side * 0.08 : 0;
  context.translate((canvas.width - side * rows[0].length) / 2, (canvas.height - side * rows.length) / 2);
  context.fillStyle = "#4fe8c0";
  rows.forEach((row, y) => {
    for (let x = row.indexOf("O"); x >= 0; x = row.indexOf("O", x + 1)) {
      roundedSquare(context, x * side + gap, y * side + gap, side - 2 * gap, gap * 3);
      context.fill();
    }
  });
  return canvas;
}

/** @param {LibraryEntry} entry */
function card(entry) {
  const button = element(
    "button",
    { title: entry.description },
    preview(entry.preview),
    element("span", {}, entry.title),
  );
  if (!entry.behaves) button.append(element("small", {}, entry.fits ? "Needs room" : "Too large"));
  const words = entry.description ? `${entry.title}: ${entry.description}` : undefined;
  button.addEventListener("click", () => loadText(entry.name, { words, wantsRoom: !entry.behaves }));
  return {
    kind: entry.kind,
    button,
    keywords: `${entry.name} ${entry.title} ${HEADINGS[entry.kind] ?? entry.kind}`.toLowerCase(),
  };
}

function arrange() {
  const sought = inputById("search").value.trim().toLowerCase();
  const found = cards.filter(({ keywords }) => keywords.includes(sought));
  const kinds = new Set([...Object.keys(HEADINGS), ...found.map(({ kind }) => kind)]);
  shelf.replaceChildren();
  for (const kind of kinds) {
    const buttons = found.filter((each) => each.kind === kind).map(({ button }) => button);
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
byId("library-tab").addEventListener("click", refreshLibrary); // somebody else may have kept a pattern
onChange(({ status }) => [status.size, status.edges], refreshLibrary);
