// The HTTP API. Commands go one at a time, so that they arrive in the order in which they were given.

import { forThePage } from "./advice.js";
import { token } from "./token.js";

export class Refusal extends Error {
  /** @param {string} message */
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => forThePage(error instanceof Error ? error.message : String(error));

const STREAM_LAG_MS = 1000; // at most, on a large matrix

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;
/** @type {{ status: Status | null, at: number }} */
let lastAnswer = { status: null, at: -Infinity };
let connection = new AbortController();

/** @type {(key: string, path: string, options?: RequestInit) => Promise<Response>} */
export async function fetchAs(key, path, options = {}) {
  /** @type {HeadersInit} */
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  /** @type {Response} */
  let response;
  try {
    response = await fetch(path, { ...options, headers });
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError")
      throw new Refusal("that got no answer, and was dropped; try it again.");
    throw new Refusal("there was no answer; check your network, and try again.");
  }
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new Refusal(answer.error ?? "the server is busy; try again in a moment.", response.status);
}

/** @type {(path: string, options?: RequestInit) => Promise<Response>} */
export const request = (path, options) => fetchAs(token(), `api/${path}`, options);

/** @type {<Path extends keyof Routes>(path: Path, options?: RequestInit) => Promise<Routes[Path]>} */
export const get = async (path, options) => (await request(path, options)).json();

// Runs `job` after all earlier ones. It is given the functions with which to send.
/** @type {<T>(job: (send: Send, post: Post) => Promise<T>) => Promise<T>} */
export function inTurn(job) {
  const { signal } = connection;
  /** @type {Post} */
  async function post(path, body) {
    const status = await (await request(path, { method: "POST", body, signal })).json();
    lastAnswer = { status, at: performance.now() };
    return status;
  }
  /** @type {Send} */
  const send = (command, details = {}) => post("command", JSON.stringify({ command, ...details }));
  waiting += 1;
  const done = queue.then(() => job(send, post)).finally(() => (waiting -= 1));
  queue = done.catch((error) => error?.status === 503 && abandonCommands());
  return done;
}

/** @type {Send} */
export const command = (name, details) => inTurn((send) => send(name, details));

// The status that a command has just answered with, which the stream may not have brought yet.
export const freshStatus = () =>
  performance.now() - lastAnswer.at < STREAM_LAG_MS ? lastAnswer.status : null;
export const isBusy = () => waiting > 0;

// What was pressed while the network or the table was down must not all happen when it comes back.
export function abandonCommands() {
  connection.abort();
  connection = new AbortController();
}
