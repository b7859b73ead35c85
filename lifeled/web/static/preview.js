// A small picture of a pattern, for a card in the library or a guest's offer.

import { element, roundedSquare, sharpContext } from "./dom.js";

/** @param {string[]} rows */
export function preview(rows) {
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
