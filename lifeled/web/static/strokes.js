// A stroke reaches the table in pieces, so that LEDs light under the finger, and is undone as a whole.

import { freshStatus, inTurn } from "./api.js";
import { present } from "./dom.js";
import { choices, currentStatus } from "./table.js";
import { complain } from "./toast.js";

const REMEMBERED = 100;
/** @type {string[][]} */
const trails = []; // for each stroke, the board's fingerprint before it and after each of its pieces

/** @param {Status} status */
function fingerprint({ generation, population, rows }) {
  let hash = 0;
  for (const letter of rows.join("")) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0;
  return `${generation} ${population} ${hash}`;
}

/** @type {(status: Status, cell: Pair) => boolean} */
const isAlive = ({ rows }, [x, y]) => rows[y]?.[x] === "O";

export class Stroke {
  #erases = false;
  /** @type {Pair[]} */
  #unsent = [];
  /** @type {string[]} */
  #trail = [];
  /** @type {Status | null} */
  #status = null;
  #hasFailed = false;

  // On a paused board, a stroke that starts on a live cell erases. A running one is paused first.
  /** @param {Pair} cell @param {boolean} erases */
  constructor(cell, erases) {
    this.#inTurn(async (_, post) => {
      const known = freshStatus() ?? currentStatus();
      this.#erases = erases || (known.paused && isAlive(known, cell));
      const status = await post("touch", JSON.stringify({ command: "draw", ...this.#change([cell]) }));
      this.#note(present(status.before));
      this.#note(status);
    });
  }

  /** @param {Pair[]} cells */
  extend(cells) {
    if (!this.#unsent.length) this.#inTurn((send) => this.#sendPieces(send));
    this.#unsent.push(...cells);
  }

  /** @param {Send} send */
  async #sendPieces(send) {
    while (this.#unsent.length) {
      const piece = this.#unsent.splice(0, choices().max_drawn_cells);
      const changed = piece.filter((cell) => isAlive(present(this.#status), cell) === this.#erases);
      if (changed.length) this.#note(await send("draw", this.#change(changed)));
    }
  }

  /** @param {Pair[]} cells */
  #change(cells) {
    return { [this.#erases ? "erase" : "add"]: cells };
  }

  /** @param {Status} status */
  #note(status) {
    this.#status = status;
    if (this.#trail.push(fingerprint(status)) === 2 && trails.push(this.#trail) > REMEMBERED) trails.shift();
  }

  /** @param {(send: Send, post: Post) => Promise<void>} job */
  #inTurn(job) {
    inTurn(async (send, post) => this.#hasFailed || job(send, post)).catch((error) => {
      this.#hasFailed = true;
      complain(error);
    });
  }
}

// The table undoes one piece. If that lands inside this page's last stroke, the rest of it goes too.
export function undo() {
  inTurn(async (send) => {
    const trail = trails.at(-1) ?? [];
    const piecesLeft = async () => trail.slice(0, -1).lastIndexOf(fingerprint(await send("undo")));
    let left = await piecesLeft();
    if (left >= 0) trails.pop();
    while (left > 0) {
      trail.length = left + 1;
      left = await piecesLeft();
    }
  }).catch(complain);
}
