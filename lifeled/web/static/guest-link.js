// A guest's line to the server. The link's code lets them join, and joining gives them a key of their own.

import { fetchAs, Queue, Refusal } from "./api.js";
import { recall, remember } from "./remembered.js";
import { SILENCE_MS } from "./socket.js";

const KEY = "lifeled-guest";
export const commands = new Queue();

export const guestKey = () => recall(KEY);
// Chat programs add punctuation to a link, and phones add capitals.
export const linkCode = () => location.hash.toLowerCase().replace(/[^a-z\d]/g, "");

/** @param {string} name */
export async function join(name) {
  const body = JSON.stringify({ command: "join", name });
  remember(KEY, (await (await fetchAs(linkCode(), "guest/join", { method: "POST", body })).json()).key);
}

// Resolves with the guest's name, or with nothing if the server does not know them.
/** @returns {Promise<string | undefined>} */
export async function ownName() {
  try {
    const answer = await fetchAs(guestKey(), "guest/me", { signal: AbortSignal.timeout?.(SILENCE_MS) });
    return (await answer.json()).name;
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) return undefined;
    throw error;
  }
}

/** @type {(request: object, signal?: AbortSignal) => Promise<any>} */
export async function ask(request, signal) {
  const body = JSON.stringify(request);
  return (await fetchAs(guestKey(), "guest/command", { method: "POST", body, signal })).json();
}

// Sends what `make` returns once all earlier commands have been answered.
/** @param {() => object} make */
export const sendInTurn = (make) => commands.inTurn((signal) => ask(make(), signal));
