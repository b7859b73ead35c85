// What the classroom's grid shows: the board, or the part of the world that the table has chosen for it.

import { counted } from "./dom.js";

/** @typedef {{ status: { rows: string[], states?: number[][] | null }, neighbors: string[], next: string[] }} Cells */

const LETTERS = ".abcdefghijklmnopqrstuvwxyzABCDEFGHI";

// Returns a code for each square, row by row. In the text a letter is one code, and a number counts zeros.
/** @type {(overview: Overview) => number[]} */
export const codesOf = ({ cells }) =>
  Array.from(
    cells.replace(/\d+/g, (count) => ".".repeat(Number(count))),
    (letter) => LETTERS.indexOf(letter),
  );

/** @type {(overview: Overview, symbol: (code: number) => string) => string[]} */
function asRows(overview, symbol) {
  const [[columns, rows], symbols] = [overview.size, codesOf(overview).map(symbol).join("")];
  return Array.from({ length: rows }, (_, y) => symbols.slice(y * columns, (y + 1) * columns));
}

// A cell's code is its neighbors, plus 9 if it is alive, plus 18 if it will be. A larger square's is its shade.
/** @param {Overview} overview */
export const rowsOf = (overview) =>
  asRows(overview, (code) => ((overview.scale > 1 ? code : code % 18 >= 9) ? "O" : "."));

/** @type {(overview: Overview) => Cells} */
export const cellsOf = (overview) => ({
  status: { rows: rowsOf(overview) },
  neighbors: asRows(overview, (code) => String(code % 9)),
  next: asRows(overview, (code) => (code >= 18 ? "O" : ".")),
});

/** @type {Record<string, string>} */
const EDGES = {
  wrap: "The board wraps around: each edge touches the opposite one.",
  dead: "The board does not wrap: every cell beyond its edges is dead.",
  infinite: "The board does not wrap: it is an endless plane.",
};

/** @type {(size: Pair, leds: number[]) => string} */
function describeLeds(size, leds) {
  if (size.some((side, axis) => leds[axis] >= side || leds[axis] + leds[axis + 2] <= 0))
    return "The LEDs look elsewhere.";
  const coversAll = size.every((side, axis) => leds[axis] <= 0 && leds[axis] + leds[axis + 2] >= side);
  return coversAll ? "The LEDs show all this and more." : "The LEDs show the outlined part.";
}

/** @param {Sight} sight */
export function describeBoard({ status, overview }) {
  if (!overview) return EDGES[status.edges];
  if (!status.camera)
    return `The board ${status.edges === "wrap" ? "wraps around" : "does not wrap"}. This is its middle.`;
  const { size, scale, window: leds, unseen } = overview;
  const words = [EDGES.infinite, describeLeds(size, leds)];
  if (scale > 1) words.push(`A dot is ${counted(scale)}×${counted(scale)} cells; zoom in to see each.`);
  if (unseen) words.push(`Outside this picture: ${counted(unseen)} of its cells.`);
  return words.join(" ");
}
