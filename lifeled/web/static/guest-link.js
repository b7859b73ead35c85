// A guest's line to the server. The link's code lets them join, and joining gives them a key of their own.

import { fetchAs, Queue, Refusal } from "./api.js";
import { recall, remember } from "./remembered.js";
import { SILENCE_MS } from "./socket.js";

const KEY = "lifeled-guest";
export const commands = new Queue();

export const guestKey = () => recall(KEY);
export const forgetKey = () => remember(KEY, "");
// Chat programs add punctuation to a link, and phones add capitals.
export const linkCode = () => location.hash.toLowerCase().replace(/[^a-z\d]/g, "");

const inTime = () => ({ signal: AbortSignal.timeout?.(SILENCE_MS) });

// A claim asks to carry on as the guest who has this name already.
/** @type {(command: "join" | "claim", name: string) => Promise<void>} */
export async function join(command, name) {
  const body = JSON.stringify({ command, name });
  remember(KEY, (await (await fetchAs(linkCode(), "guest/join", { method: "POST", body })).json()).key);
}

/** @returns {Promise<Standing | null>} */
export async function ownStanding() {
  return guestKey() ? (await (await fetchAs(guestKey(), "guest/me", inTime())).json()).standing : null;
}

export async function isLinkInUse() {
  try {
    return Boolean(await fetchAs(linkCode(), "guest/join", inTime()));
  } catch (error) {
    if (error instanceof Refusal && error.status === 401) return false;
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
