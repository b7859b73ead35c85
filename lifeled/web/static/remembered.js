// What this browser keeps between visits. Where storage is refused, it lasts as long as the page.

/** @type {Map<string, string>} */
const unstored = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return unstored.get(name) ?? localStorage.getItem(name) ?? "";
  } catch {
    return "";
  }
}

/** @type {(name: string, value: string) => void} */
export function remember(name, value) {
  try {
    localStorage.setItem(name, value);
  } catch {
    unstored.set(name, value);
  }
}
