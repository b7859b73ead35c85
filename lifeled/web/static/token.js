// The token comes after the # of the link. It is kept, and taken out of the address, which a projector shows.

const KEY = "lifeled-token";
let current = "";

export const token = () => current;

/** @param {string} tokenOrLink */
export function setToken(tokenOrLink) {
  current = tokenOrLink
    .trim()
    .replace(/^.*#token=/, "")
    .replace(/[^\w-]/g, "");
  try {
    localStorage.setItem(KEY, current);
  } catch {
    // Without storage it lasts as long as the page.
  }
}

function takeFromLink() {
  if (!location.hash.startsWith("#token=")) return;
  setToken(location.hash);
  history.replaceState(null, "", location.pathname);
}

try {
  current = localStorage.getItem(KEY) ?? "";
} catch {
  // The link must then bring it each time.
}
takeFromLink();
addEventListener("hashchange", takeFromLink);
