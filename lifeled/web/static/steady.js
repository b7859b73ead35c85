// The flash guard for what a page draws from cells. The LEDs' light has been guarded by the table already.
//
// A flash is a cell that turns on and off. While over a fifth of a board would flash three times in a second,
// only two pictures a second are shown. Each is a true generation, and the last one always arrives.

const SAMPLES = 32; // across and down, whatever the board's size
const TURNS = 6;
const SHARE = 0.2;
const GAP_MS = 500;
const CALM_MS = 2000; // for which it goes on after the last flashing

// Returns the function to call with each new frame, in place of `show`. A frame with no rows goes straight by.
/** @type {<T>(rowsOf: (frame: T) => string[] | null, show: (frame: T, isHeld: boolean) => void) => (frame: T) => void} */
export function steadily(rowsOf, show) {
  const places = Array.from({ length: SAMPLES ** 2 }, () => ({
    isLit: false,
    turnedAt: Array(TURNS).fill(-Infinity),
  }));
  let [shownAt, heldUntil, timer] = [-Infinity, -Infinity, 0];

  /** @type {(rows: string[], now: number) => boolean} */
  function flashes(rows, now) {
    /** @type {(length: number, sample: number) => number} */
    const spread = (length, sample) => Math.floor(((sample + 0.5) * length) / SAMPLES);
    places.forEach((place, at) => {
      const row = rows[spread(rows.length, Math.floor(at / SAMPLES))];
      if ((row[spread(row.length, at % SAMPLES)] === "O") === place.isLit) return;
      place.isLit = !place.isLit;
      place.turnedAt = [...place.turnedAt.slice(1), now];
    });
    return places.filter(({ turnedAt }) => now - turnedAt[0] < 1000).length > SHARE * places.length;
  }

  return function take(frame) {
    const [rows, now] = [rowsOf(frame), performance.now()];
    if (rows && flashes(rows, now)) heldUntil = now + CALM_MS;
    const isHeld = Boolean(rows) && now < heldUntil;
    if (!isHeld || now - shownAt >= GAP_MS) {
      shownAt = now;
      show(frame, isHeld);
    }
    clearTimeout(timer);
    if (isHeld) timer = setTimeout(take, shownAt + GAP_MS - now, frame);
  };
}
