// The run's population over time, as the table has recorded it.

import { byId, counted, find, setText, sharpContext } from "./dom.js";
import { onChange, table } from "./table.js";

const SHORTEST_SPAN = 10; // generations
const LINE = "#4fe8c0";
const AXIS = "#5b6883";

const canvas = find("#graph", HTMLCanvasElement);

/** @typedef {{ left: number, top: number, right: number, bottom: number }} Plot */

// Returns the room that the axes leave for the line.
/** @type {(context: Context, first: number, last: number, peak: number) => Plot} */
function paintAxes(context, first, last, peak) {
  const { color, fontFamily, fontSize } = getComputedStyle(canvas);
  const size = Number.parseFloat(fontSize);
  const gap = size / 3;
  Object.assign(context, { font: `${fontSize} ${fontFamily}`, fillStyle: color });
  /** @param {string} text */
  const widthOf = (text) => context.measureText(text).width;
  /** @type {(text: string, x: number, y: number, align: CanvasTextAlign) => void} */
  function label(text, x, y, align) {
    context.textAlign = align;
    context.fillText(text, x, y);
  }
  const [from, to, highest] = [first, last, peak].map(counted);
  const base = canvas.clientHeight - gap;
  const [left, top] = [Math.ceil(widthOf(highest) + gap) + 1, size / 2];
  const [right, bottom] = [canvas.clientWidth - gap, Math.round(base - size)];
  label(highest, left - gap, top + gap, "right");
  label("0", left - gap, bottom, "right");
  label(to, right, base, "right");
  const [start, end] = [left + widthOf(from) + gap, right - widthOf(to) - gap];
  if (start < end) label(from, left, base, "left");
  if (end - start > widthOf("generation")) label("generation", (start + end) / 2, base, "center");
  context.fillStyle = AXIS;
  context.fillRect(left - 1, top, 1, bottom - top);
  context.fillRect(left - 1, bottom, right - left, 1);
  return { left, top, right, bottom };
}

function paint() {
  if (!table.sight) return;
  const { status, record } = table.sight;
  const { first, stride, points, lows, peak } = record;
  const last = Math.max(status.generation, first + SHORTEST_SPAN);
  const context = sharpContext(canvas);
  context.scale(devicePixelRatio, devicePixelRatio);
  const { left, top, right, bottom } = paintAxes(context, first, last, peak || 1);
  /** @type {(generation: number, population: number) => Pair} */
  const place = (generation, population) => [
    left + ((generation - first) / (last - first)) * (right - left),
    bottom - (population / (peak || 1)) * (bottom - top),
  ];
  // A point of a long run stands for several generations, so an oscillation is a band between two lines.
  const [nowX, nowY] = place(status.generation, status.population);
  const [highest, lowest] = [points, lows].map((populations) =>
    populations.map((population, at) => place(first + at * stride, population)),
  );
  const band = new Path2D();
  for (const [x, y] of [...highest, [nowX, nowY], ...lowest.reverse()]) band.lineTo(x, y);
  Object.assign(context, { strokeStyle: LINE, fillStyle: LINE, lineJoin: "round", lineWidth: 1.5 });
  context.fill(band);
  context.stroke(band);
  context.arc(nowX, nowY, 3, 0, 2 * Math.PI);
  context.fill();

  setText(byId("peak"), counted(peak));
  const span = `generation ${counted(first)} to ${counted(status.generation)}`;
  canvas.setAttribute(
    "aria-label",
    `The population from ${span}. Its peak was at ${counted(record.peak_at)}.`,
  );
}

onChange(({ status, record }) => [status.generation, status.population, record], paint);
new ResizeObserver(paint).observe(canvas);
