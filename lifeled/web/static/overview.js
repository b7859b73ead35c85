// What the classroom's grid shows: the board, or on the open plane the whole pattern around the LEDs.

/** @typedef {{ status: { rows: string[], states?: number[][] | null }, neighbors: string[], next: string[] }} Cells */

const LETTERS = ".abcdefghijklmnopqrstuvwxyzABCDEFGHI";

// A letter stands for a cell's neighbors, plus 9 if it is alive, plus 18 if it will be. A number counts dots.
/** @type {(overview: Overview) => Cells} */
export function cellsOf({ size: [columns, rows], cells }) {
  const text = cells.replace(/\d+/g, (count) => ".".repeat(Number(count)));
  /** @param {(code: number) => string} symbol */
  function asRows(symbol) {
    const symbols = text.replace(/[^.]/g, (letter) => symbol(LETTERS.indexOf(letter)));
    return Array.from({ length: rows }, (_, y) => symbols.slice(y * columns, (y + 1) * columns));
  }
  return {
    status: { rows: asRows((code) => (code % 18 >= 9 ? "O" : ".")) },
    neighbors: asRows((code) => String(code % 9)).map((row) => row.replaceAll(".", "0")),
    next: asRows((code) => (code >= 18 ? "O" : ".")),
  };
}

/** @type {Record<string, string>} */
const EDGES = {
  wrap: "The board wraps around: each edge touches the opposite one.",
  dead: "The board does not wrap: every cell beyond its edges is dead.",
  infinite: "The board does not wrap: it is an endless plane.",
};

/** @param {Sight} sight */
export function describeBoard({ status, overview }) {
  if (!overview) return EDGES[status.edges];
  const { size, window: leds, unseen } = overview;
  const isOutlined = size.every((side, axis) => leds[axis] < side && leds[axis] + leds[axis + 2] > 0);
  const words = [
    EDGES.infinite,
    isOutlined ? "The LEDs show the outlined part." : "The LEDs look elsewhere.",
  ];
  if (unseen) words.push(`Too far away to show: ${unseen.toLocaleString("en-US")} of its cells.`);
  return words.join(" ");
}
