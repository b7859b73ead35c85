// The population of the generations that this page has seen.

import { byId, counted, find, present, setText, sharpContext } from "./dom.js";
import { onChange } from "./table.js";

const MAX_POINTS = 400;
const SHORTEST_SPAN = 30; // generations

const canvas = find("#graph", HTMLCanvasElement);
/** @type {{ generation: number, population: number }[]} */
let points = [];
/** @type {number | null} */
let shownRun = null;

/** @param {Sight} sight */
function record({ status: { run, generation, population } }) {
  points =
    run === shownRun ? points.filter((point) => point.generation < generation).slice(1 - MAX_POINTS) : [];
  points.push({ generation, population });
  shownRun = run;
  paint();
}

function paint() {
  if (!points.length) return;
  const context = sharpContext(canvas);
  const { width, height } = canvas;
  const margin = 3 * devicePixelRatio;
  const first = points[0].generation;
  const span = Math.max(present(points.at(-1)).generation - first, SHORTEST_SPAN);
  const peak = Math.max(...points.map((point) => point.population));
  /** @type {Pair[]} */
  const places = points.map(({ generation, population }) => [
    margin + ((generation - first) / span) * (width - 2 * margin),
    height - margin - (population / (peak || 1)) * (height - 2 * margin),
  ]);
  const [lastX, lastY] = present(places.at(-1));
  const line = new Path2D();
  for (const place of places) line.lineTo(...place);

  context.fillStyle = "#2b3448";
  context.fillRect(margin, height - margin, width - 2 * margin, devicePixelRatio);
  const area = new Path2D(line);
  area.lineTo(lastX, height - margin);
  area.lineTo(margin, height - margin);
  context.fillStyle = "#4fe8c022";
  context.fill(area);
  Object.assign(context, {
    strokeStyle: "#4fe8c0",
    fillStyle: "#4fe8c0",
    lineJoin: "round",
    lineWidth: margin / 2,
  });
  context.stroke(line);
  context.arc(lastX, lastY, margin, 0, 2 * Math.PI);
  context.fill();
  setText(byId("graph-caption"), `Peak ${counted(peak)}`);
}

onChange(({ status }) => [status.run, status.generation, status.population], record);
new ResizeObserver(paint).observe(canvas);
