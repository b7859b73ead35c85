// A quick pointer skips cells, which the stroke must not.
/** @type {(from: Pair, to: Pair) => Pair[]} */
export function lineTo([x, y], [toX, toY]) {
  const steps = Math.max(Math.abs(toX - x), Math.abs(toY - y));
  /** @type {(from: number, to: number, step: number) => number} */
  const between = (from, to, step) => Math.round(from + ((to - from) * (step + 1)) / steps);
  return Array.from({ length: steps }, (_, step) => [between(x, toX, step), between(y, toY, step)]);
}
