// The frame of the page: its screens, the theme and the keyboard shortcuts. A new screen is one row in SCREENS.
import { codeScreen } from "./code/pack.js";
import { dataScreen } from "./data/sidecar.js";
import { benchScreen } from "./guidance/bench.js";
import { packageScreen } from "./guidance/package.js";
import { replayScreen } from "./guidance/replay.js";
import { isMissing, request } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { closeDrawer } from "./lib/drawer.js";

const SCREENS = [
  { id: "package", title: "Package", create: packageScreen },
  { id: "bench", title: "Bench", create: benchScreen },
  { id: "replay", title: "Replay", create: replayScreen },
  { id: "code", title: "Code", create: codeScreen },
  { id: "data", title: "Data", create: dataScreen },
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

const THEMES = ["auto", "light", "dark"];
const THEME_KEY = "winnow.theme.v1";

function currentScreen() {
  return SCREENS.find((screen) => location.hash === `#${screen.id}`) ?? SCREENS[0];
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

/** A browser that blocks storage throws at the first touch; the theme then lasts until the page is closed. */
function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** @param {HTMLElement} button */
function setUpTheme(button) {
  let index = Math.max(THEMES.indexOf(storage()?.getItem(THEME_KEY) ?? ""), 0);
  const apply = () => {
    document.documentElement.dataset.theme = THEMES[index];
    button.textContent = `Theme: ${THEMES[index]}`;
  };
  button.addEventListener("click", () => {
    index = (index + 1) % THEMES.length;
    storage()?.setItem(THEME_KEY, THEMES[index]);
    apply();
  });
  apply();
}

/** @param {KeyboardEvent} event */
function takeShortcut(event) {
  const busy = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  if (busy || event.ctrlKey || event.metaKey || event.altKey) return;
  const screen = SCREENS[Number(event.key) - 1];
  if (screen) location.hash = screen.id;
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
addEventListener("hashchange", showScreen);
addEventListener("keydown", takeShortcut);
// Someone who comes back from an editor sees the edit.
addEventListener("focus", () => currentScreen().refresh());
if (!location.hash && (await hasOnlyCode())) history.replaceState(null, "", location.hash || "#code");
showScreen();
