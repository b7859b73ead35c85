// A stroke reaches the table in pieces, so that LEDs light under the finger. They share the name of
// one gesture, which the table undoes as a whole.

import { freshStatus, inTurn } from "./api.js";
import { present } from "./dom.js";
import { choices, currentStatus } from "./table.js";
import { complain } from "./toast.js";

/** @type {(status: Status, cell: Pair) => boolean} */
const isAlive = ({ rows }, [x, y]) => rows[y]?.[x] === "O";
/** @type {(status: Status, cell: Pair) => boolean} */
export const isFading = ({ states }, [x, y]) => (states?.[y]?.[x] ?? 0) > 1;

export class Stroke {
  #gesture = `stroke ${Math.random()}`;
  #erases = false;
  /** @type {Pair[]} */
  #unsent = [];
  /** @type {Status | null} */
  #status = null;
  #hasFailed = false;

  // On a paused board, a stroke that starts on a live cell erases. A running one is paused first.
  /** @param {Pair} cell @param {boolean} erases */
  constructor(cell, erases) {
    this.#inTurn(async (_, post) => {
      const known = freshStatus() ?? currentStatus();
      this.#erases = erases || (known.paused && isAlive(known, cell));
      this.#status = await post("touch", JSON.stringify({ command: "draw", ...this.#change([cell]) }));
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
      const status = present(this.#status);
      const changed = piece.filter(
        (cell) => isFading(status, cell) || isAlive(status, cell) === this.#erases,
      );
      if (changed.length) this.#status = await send("draw", this.#change(changed));
    }
  }

  /** @param {Pair[]} cells */
  #change(cells) {
    return { [this.#erases ? "erase" : "add"]: cells, gesture: this.#gesture };
  }

  /** @param {(send: Send, post: Post) => Promise<void>} job */
  #inTurn(job) {
    inTurn(async (send, post) => this.#hasFailed || job(send, post)).catch((error) => {
      this.#hasFailed = true;
      complain(error);
    });
  }
}
