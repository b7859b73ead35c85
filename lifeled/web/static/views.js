// The table and classroom views, the tabs, and full screen.

import { allButtons, byId, present, pressOnly } from "./dom.js";
import { announce, on } from "./table.js";
import { dismiss } from "./toast.js";
import { linkedToken, token } from "./token.js";

const views = allButtons("button[data-view]");
const tabs = allButtons("[role=tab]");

// A projector shows the address, so the token leaves it. On a phone it stays, since an icon on the home
// screen keeps nothing but the address.
function showAddress() {
  const isPhone = matchMedia("(pointer: coarse) and (max-width: 1000px)").matches;
  const forTable = isPhone && token() ? `#token=${token()}` : location.pathname;
  history.replaceState(null, "", document.body.dataset.view === "classroom" ? "#classroom" : forTable);
}

/** @param {string} view */
export function openView(view) {
  document.body.dataset.view = view;
  pressOnly(views, (button) => button.dataset.view === view);
  showAddress();
  dismiss();
  byId("side").scrollTop = 0;
  announce("view", view);
}

export const switchView = () => openView(document.body.dataset.view === "table" ? "classroom" : "table");
const openAddressedView = () => openView(location.hash === "#classroom" ? "classroom" : "table");

/** @param {HTMLElement} chosen */
function openTab(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", String(tab === chosen));
    tab.tabIndex = tab === chosen ? 0 : -1;
    byId(present(tab.getAttribute("aria-controls"))).hidden = tab !== chosen;
  }
}

for (const button of views) button.addEventListener("click", () => openView(present(button.dataset.view)));
addEventListener("hashchange", () => (linkedToken() ? location.reload() : openAddressedView()));
on("connect", showAddress);

tabs.forEach((tab, index) => {
  tab.addEventListener("click", () => openTab(tab));
  tab.addEventListener("keydown", ({ key }) => {
    const to = { ArrowLeft: index - 1, ArrowRight: (index + 1) % tabs.length, Home: 0, End: -1 }[key];
    if (to === undefined) return;
    tabs.at(to)?.focus();
    tabs.at(to)?.click();
  });
});

byId("full-screen").hidden = !document.fullscreenEnabled;
byId("full-screen").addEventListener("click", () => {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
});

openTab(tabs[0]);
openAddressedView();
