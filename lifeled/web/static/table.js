// The newest that is known of the table, and who wants to hear of it.

import { present } from "./dom.js";

/** @type {{ sight: Sight | null, choices: Choices | null }} */
export const table = { sight: null, choices: null };

// These are for code that only runs once the page has been live.
export const currentSight = () => present(table.sight);
export const currentStatus = () => currentSight().status;
export const choices = () => present(table.choices);

/** @typedef {{ sight: Sight, connect: Choices, view: string }} Events */
/** @type {{ [Name in keyof Events]: ((detail: Events[Name]) => unknown)[] }} */
const listeners = { sight: [], connect: [], view: [] };

/** @type {<Name extends keyof Events>(event: Name, listener: (detail: Events[Name]) => unknown) => void} */
export function on(event, listener) {
  listeners[event].push(listener);
}

/** @type {<Name extends keyof Events>(event: Name, detail: Events[Name]) => void} */
export function announce(event, detail) {
  for (const listener of listeners[event]) listener(detail);
}

// Calls `listener` with the sight whenever what `pick` takes from it has changed, and after each reconnection.
/** @type {(pick: (sight: Sight) => unknown, listener: (sight: Sight) => unknown) => void} */
export function onChange(pick, listener) {
  /** @type {string | null} */
  let last = null;
  on("connect", () => (last = null));
  on("sight", (sight) => {
    const picked = JSON.stringify(pick(sight));
    if (picked === last) return;
    last = picked;
    listener(sight);
  });
}
