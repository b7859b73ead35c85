// One message at a time, with a button if there is something to do about it.

import { command, messageOf } from "./api.js";
import { around, byId, find, sentence } from "./dom.js";

const toast = byId("toast");
const words = find("#toast p", HTMLElement);
const action = byId("toast-action");
let timer = 0;

/** @typedef {{ label: string, accept: () => unknown }} Offer */

export function dismiss() {
  toast.className = "";
  words.textContent = "";
}

// After another press, a refusal would seem to be about that one.
export const forgetRefusal = () => toast.classList.contains("refusal") && dismiss();

/** @type {(text: string, manner?: { offer?: Offer, isRefusal?: boolean }) => undefined} */
export function tell(text, { offer, isRefusal = false } = {}) {
  toast.className = isRefusal ? "shown refusal" : "shown";
  words.textContent = text;
  action.hidden = !offer;
  action.textContent = offer?.label ?? "";
  action.onclick = () => {
    dismiss();
    offer?.accept();
  };
  clearTimeout(timer);
  timer = setTimeout(dismiss, (offer || isRefusal ? 9000 : 3000) + 50 * text.length);
}

/** @param {unknown} error */
export const complain = (error) => tell(sentence(messageOf(error)), { isRefusal: true });

// Sends a command. Resolves with the status, or with nothing once a refusal has been shown.
/** @type {(name: string, details?: object) => Promise<Answer | undefined>} */
export const attempt = (name, details) =>
  command(name, details).then((answer) => {
    if (answer.undone) tell(`Took back ${answer.undone}.`);
    if (answer.remark) tell(answer.remark);
    return answer;
  }, complain);

byId("toast-close").addEventListener("click", dismiss);
addEventListener("click", (event) => around(event, "main button") && forgetRefusal(), { capture: true });
addEventListener("keydown", ({ key }) => key === "Escape" && dismiss());
