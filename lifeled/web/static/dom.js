// Small helpers. Text only ever enters the page as text, never as markup.

/** @type {<T extends Element>(selector: string, type: new () => T) => T} */
export function find(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new TypeError(`the page has no ${type.name} at ${selector}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => find(`#${id}`, HTMLElement);
/** @param {string} id */
export const inputById = (id) => find(`#${id}`, HTMLInputElement);
/** @type {<T extends Element>(selector: string, type: new () => T) => T[]} */
export const all = (selector, type) =>
  [...document.querySelectorAll(selector)].flatMap((each) => (each instanceof type ? [each] : []));
/** @param {string} selector */
export const allButtons = (selector) => all(selector, HTMLButtonElement);

// Returns a value that cannot be missing unless the page has a bug.
/** @type {<T>(value: T | null | undefined) => T} */
export function present(value) {
  if (value === null || value === undefined) throw new TypeError("a value that the page needs is missing");
  return value;
}

/** @param {number} number */
export const counted = (number) => number.toLocaleString("en-US");
/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

// An error that starts with a file's name must keep its spelling.
/** @param {string} text */
export const sentence = (text) => (/^[a-z]+ /.test(text) ? capitalized(text) : text);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Writing the same text again would drop a selection, and make a screen reader repeat it.
/** @type {(target: Element, text: string) => void} */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @type {(buttons: HTMLButtonElement[], isPressed: (button: HTMLButtonElement) => boolean) => void} */
export function pressOnly(buttons, isPressed) {
  for (const button of buttons) button.setAttribute("aria-pressed", String(isPressed(button)));
}

/** @type {(form: HTMLElement, action: () => unknown) => void} */
export function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

// Returns the action, deaf while it is under way and for a moment after, so that a double tap acts once.
/** @type {<T extends unknown[]>(action: (...details: T) => Promise<unknown>) => (...details: T) => void} */
export function debounced(action) {
  let isDeaf = false;
  return (...details) => {
    if (isDeaf) return;
    isDeaf = true;
    action(...details).finally(() => setTimeout(() => (isDeaf = false), 500));
  };
}

// Returns the element of this kind in which the event happened, if there is one.
/** @type {(event: Event, selector: string) => HTMLElement | null} */
export const around = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);

/** @param {Event} event */
export const isTyping = (event) =>
  Boolean(around(event, "textarea, select, input:not([type=range], [type=checkbox])"));

/** @type {(name: string, content: Blob) => void} */
export function saveFile(name, content) {
  // A browser may add .txt to the name of what it knows to be plain text.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {HTMLCanvasElement} canvas */
export const contextOf = (canvas) => present(canvas.getContext("2d"));

// Returns a cleared context with a pixel for each of the screen's.
/** @param {HTMLCanvasElement} canvas */
export function sharpContext(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  return contextOf(canvas);
}

/** @type {(context: Context, x: number, y: number, side: number, radius: number) => void} */
export function roundedSquare(context, x, y, side, radius) {
  context.beginPath();
  if (context.roundRect) context.roundRect(x, y, side, side, radius);
  else context.rect(x, y, side, side);
}
