// The table's token. It comes after the # of the link, and the browser keeps it.

import { recall, remember } from "./remembered.js";

const KEY = "lifeled-token";

export const token = () => recall(KEY);
/** @param {string} accepted */
export const keepToken = (accepted) => remember(KEY, accepted);

export const linkedToken = () => (location.hash.startsWith("#token=") ? tokenIn(location.hash) : "");

/** @param {string} tokenOrLink */
export const tokenIn = (tokenOrLink) => tokenOrLink.replace(/^.*#token=/, "").replace(/[^\w-]/g, "");
