// Paints the LEDs as they glow behind a diffuser, in a few whole-picture steps whatever their number.

import { contextOf, element, present, roundedSquare } from "./dom.js";

const GRID = "#05070b";
const UNLIT = "#11151e";
const SMALLEST_TILE = 4; // pixels; below it there is no room for the grid
const HALO_SCALE = 3;

const light = element("canvas");
const halo = element("canvas");
const tile = element("canvas", { width: 0 });

// The grid around one LED, and the shade toward its rim.
/** @param {number} side */
function drawTile(side) {
  tile.width = tile.height = side;
  const context = contextOf(tile);
  const gap = Math.max(0.5, side * 0.06);
  context.fillStyle = GRID;
  context.fillRect(0, 0, side, side);
  context.globalCompositeOperation = "destination-out";
  const shade = context.createRadialGradient(side / 2, side / 2, side * 0.1, side / 2, side / 2, side * 0.62);
  shade.addColorStop(0, "#000f");
  shade.addColorStop(1, "#000a");
  context.fillStyle = shade;
  roundedSquare(context, gap, gap, side - 2 * gap, side * 0.24);
  context.fill();
}

/** @type {(encoded: string, columns: number, rows: number) => void} */
function drawLight(encoded, columns, rows) {
  const bytes = atob(encoded);
  const picture = new ImageData(columns, rows);
  for (let led = 0; led < columns * rows; led += 1) {
    for (let channel = 0; channel < 3; channel += 1) {
      picture.data[4 * led + channel] = bytes.charCodeAt(3 * led + channel);
    }
    picture.data[4 * led + 3] = 255;
  }
  Object.assign(light, { width: columns, height: rows });
  contextOf(light).putImageData(picture, 0, 0);
  // Smoothed twice, here and on the board, each LED spreads into a round blur.
  Object.assign(halo, { width: columns * HALO_SCALE, height: rows * HALO_SCALE });
  contextOf(halo).drawImage(light, 0, 0, halo.width, halo.height);
}

/** @param {string} encoded */
export const isDark = (encoded) => /^A*$/.test(encoded);

// With the LEDs dark, one could not see what one draws.
/** @type {(context: Context, rows: string[], side: number) => void} */
function outlineLiveCells(context, rows, side) {
  context.strokeStyle = "#9ba8c0";
  context.lineWidth = Math.max(1, side / 20);
  rows.forEach((row, y) => {
    for (let x = row.indexOf("O"); x >= 0; x = row.indexOf("O", x + 1)) {
      roundedSquare(context, (x + 0.2) * side, (y + 0.2) * side, side * 0.6, side * 0.15);
      context.stroke();
    }
  });
}

/** @type {(context: Context, sight: { status: Pick<Status, "size" | "rows" | "population">, light: string }, side: number) => void} */
export function paintLeds(context, { status, light: encoded }, side) {
  const { width, height } = context.canvas;
  drawLight(encoded, ...status.size);
  context.save();
  context.fillStyle = UNLIT;
  context.fillRect(0, 0, width, height);
  context.imageSmoothingEnabled = false;
  context.globalCompositeOperation = "screen";
  context.drawImage(light, 0, 0, width, height);
  if (side >= SMALLEST_TILE) {
    if (tile.width !== side) drawTile(side);
    context.globalCompositeOperation = "source-over";
    context.fillStyle = present(context.createPattern(tile, "repeat"));
    context.fillRect(0, 0, width, height);
  }
  context.imageSmoothingEnabled = true;
  context.globalCompositeOperation = "lighter";
  context.globalAlpha = 0.36;
  context.drawImage(halo, 0, 0, width, height);
  context.restore();
  if (status.population && isDark(encoded)) outlineLiveCells(context, status.rows, side);
}
