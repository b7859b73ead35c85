// The token comes after the # of the link. It is kept, and taken out of the address, which a projector shows.

import { recall, remember } from "./remembered.js";

const KEY = "lifeled-token";
let offered = "";

export const token = () => recall(KEY);
/** @param {string} accepted */
export const keepToken = (accepted) => remember(KEY, accepted);

// One that has been typed or linked, and that the table has yet to judge.
export const offeredToken = () => offered;

/** @param {string} tokenOrLink */
export function offerToken(tokenOrLink) {
  offered = tokenOrLink
    .trim()
    .replace(/^.*#token=/, "")
    .replace(/[^\w-]/g, "");
}

function takeFromLink() {
  if (!location.hash.startsWith("#token=")) return;
  offerToken(location.hash);
  history.replaceState(null, "", location.pathname);
}

takeFromLink();
addEventListener("hashchange", takeFromLink);
