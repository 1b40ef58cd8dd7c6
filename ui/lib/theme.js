// The button that chooses between light, dark and the system's theme.

const THEMES = ["auto", "light", "dark"];
const THEME_KEY = "winnow.theme.v1";

/** A browser that blocks storage throws at the first touch; the theme then lasts until the page is closed. */
function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}

/** @param {HTMLElement} button */
export function setUpTheme(button) {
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
