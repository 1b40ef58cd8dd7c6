// The frame of the page: its screens and the keyboard shortcuts. A new screen is one row in SCREENS.
import { codeScreen } from "./code/screen.js";
import { dataScreen } from "./data/screen.js";
import { benchScreen } from "./guidance/bench.js";
import { packageScreen } from "./guidance/package.js";
import { replayScreen } from "./guidance/replay.js";
import { addressOf, followAddress, onChange, onNavigation, screenInAddress, stateOf } from "./lib/address.js";
import { isMissing, request } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { closeDrawer } from "./lib/drawer.js";
import { RETRY } from "./lib/parts.js";
import { setUpTheme } from "./lib/theme.js";
import { savingsScreen } from "./savings/screen.js";

const SCREENS = [
  { id: "package", title: "Catalog", create: packageScreen },
  { id: "bench", title: "Bench", create: benchScreen },
  { id: "replay", title: "Replay", create: replayScreen },
  { id: "code", title: "Code", create: codeScreen },
  { id: "data", title: "Data", create: dataScreen },
  { id: "savings", title: "Savings", create: savingsScreen },
].map(({ id, title, create }, index) => {
  const screen = create();
  return {
    id,
    title,
    refresh: screen.refresh,
    section: h("section", { id: `screen-${id}`, "aria-label": title, hidden: true }, screen.element),
    link: h("a", { href: `#${id}`, "aria-keyshortcuts": index + 1, title: `${title} (${index + 1})` }, title),
  };
});

function currentScreen() {
  return SCREENS.find((screen) => screen.id === screenInAddress()) ?? SCREENS[0];
}

function showScreen() {
  const current = currentScreen();
  for (const screen of SCREENS) {
    screen.section.hidden = screen !== current;
    screen.link.ariaCurrent = screen === current ? "page" : null;
  }
  document.title = `${current.title} · winnow`;
  closeDrawer();
  current.refresh();
}

function updateLinks() {
  for (const { id, link } of SCREENS) link.href = addressOf(id, stateOf(id));
}

/** An address that names no screen is given one, since only then can it hold a state. */
function navigate() {
  if (currentScreen().id !== screenInAddress()) history.replaceState(null, "", `#${currentScreen().id}`);
  followAddress();
}

/** @param {KeyboardEvent} event */
function takeShortcut(event) {
  const busy =
    event.target instanceof Element &&
    event.target.closest("input:not([type=radio], [type=range]), textarea, select, dialog");
  if (busy || event.ctrlKey || event.metaKey || event.altKey) return;
  const screen = SCREENS[Number(event.key) - 1];
  if (screen) screen.link.click();
  if (event.key === "/") {
    event.preventDefault();
    /** @type {HTMLElement | null} */ (currentScreen().section.querySelector("[type=search], .task textarea"))?.focus();
  }
}

/** A project may have no guidance, and should not be greeted with that. An empty folder has no code to show either. */
async function hasOnlyCode() {
  if (!(await request("/api/menu").then(() => false, isMissing))) return false;
  return request("/api/places").then(
    ({ empty, places }) => !empty && places.length > 0,
    () => false,
  );
}

document.querySelector("nav")?.append(...SCREENS.map((screen) => screen.link));
document.querySelector("main")?.append(...SCREENS.map((screen) => screen.section));
setUpTheme(/** @type {HTMLElement} */ (document.getElementById("theme")));
onNavigation(showScreen);
onChange(updateLinks);
addEventListener("hashchange", navigate);
addEventListener(RETRY, () => currentScreen().refresh());
addEventListener("keydown", takeShortcut);
// Someone who comes back from an editor sees the edit.
addEventListener("focus", () => currentScreen().refresh());
if (!location.hash && (await hasOnlyCode())) history.replaceState(null, "", location.hash || "#code");
navigate();
