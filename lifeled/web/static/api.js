// The HTTP API. Commands go one at a time, so that they arrive in the order in which they were given.

import { token } from "./token.js";

// The server's own sentence may name a flag, which is no help with a phone, so it sends the page's fix too.
export class Refusal extends Error {
  /** @param {Complaint} complaint */
  constructor({ error = "", cause = error, page_fix: fix = "" }, status = 0) {
    super((fix ? `${cause}; ${fix}` : cause).replace(/[^.?]$/, "$&."));
    this.cause = cause;
    this.fix = fix;
    this.status = status;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @type {(key: string, path: string, options?: RequestInit) => Promise<Response>} */
export async function fetchAs(key, path, options = {}) {
  /** @type {HeadersInit} */
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  const response = await fetch(path, { ...options, headers }).catch(({ name }) => {
    throw name === "AbortError"
      ? new Refusal({ cause: "that got no answer, and was dropped", page_fix: "try it again" })
      : new Refusal({ cause: "there was no answer", page_fix: "check your network, and try again" });
  });
  if (response.ok) return response;
  const busy = { cause: "the server is busy", page_fix: "try again in a moment" };
  throw new Refusal(await response.json().catch(() => busy), response.status);
}

export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #waiting = 0;
  #connection = new AbortController();

  get isBusy() {
    return this.#waiting > 0;
  }

  // Runs `job` after all earlier ones.
  /** @type {<T>(job: (signal: AbortSignal) => Promise<T>) => Promise<T>} */
  inTurn(job) {
    const { signal } = this.#connection;
    this.#waiting += 1;
    const done = this.#last.then(() => job(signal)).finally(() => (this.#waiting -= 1));
    this.#last = done.catch((error) => error?.status === 503 && this.abandon());
    return done;
  }

  // What was pressed while the network or the table was down must not all happen when it comes back.
  abandon() {
    this.#connection.abort();
    this.#connection = new AbortController();
  }
}

const STREAM_LAG_MS = 1000; // at most, on a large matrix

export const commands = new Queue();
/** @type {{ status: Status | null, at: number }} */
let lastAnswer = { status: null, at: -Infinity };

/** @type {(path: string, options?: RequestInit) => Promise<Response>} */
export const request = (path, options) => fetchAs(token(), `api/${path}`, options);

/** @type {<Path extends keyof Routes>(path: Path, options?: RequestInit) => Promise<Routes[Path]>} */
export const get = async (path, options) => (await request(path, options)).json();

// `make` returns the body when its turn has come, so that it can hold all that has gathered meanwhile.
/** @type {(make: () => object, path?: string) => Promise<Answer>} */
export const post = (make, path = "command") =>
  commands.inTurn(async (signal) => {
    const made = make();
    const body = made instanceof ArrayBuffer ? made : JSON.stringify(made);
    const status = await (await request(path, { method: "POST", body, signal })).json();
    lastAnswer = { status, at: performance.now() };
    return status;
  });

/** @type {(name: string, details?: object) => Promise<Answer>} */
export const command = (name, details) => post(() => ({ command: name, ...details }));

// The status that a command has just answered with, which the stream may not have brought yet.
export const freshStatus = () =>
  performance.now() - lastAnswer.at < STREAM_LAG_MS ? lastAnswer.status : null;
