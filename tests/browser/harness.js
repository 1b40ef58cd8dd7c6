// The two kinds of browser test: one with a world of its own, and many that share a server and a page.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { DESKTOP, World, closeBrowser } from "./world.js";

export { DESKTOP, PHONE, ROOT } from "./world.js";

const TIMEOUT = { timeout: 120_000 };
const sharedWorlds = [];

after(async () => {
  try {
    for (const world of sharedWorlds) await world.close();
  } finally {
    await closeBrowser();
  }
});

export function browserTest(name, body) {
  test(name, TIMEOUT, async () => {
    const world = new World();
    try {
      await body(world);
    } catch (error) {
      await world.close().catch(() => {});
      throw error;
    }
    await world.close();
  });
}

/** Gives a function like browserTest, whose bodies get the page that `open` made, and then its world. */
export function sharingOnePage(open) {
  let world;
  let opening;
  return (name, body) =>
    test(name, TIMEOUT, async () => {
      if (!world) sharedWorlds.push((world = new World()));
      const page = await (opening ??= open(world));
      await page.setViewportSize(DESKTOP);
      await body(page, world);
      assert.deepEqual(world.faults.splice(0), []);
    });
}

export const see = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();

/** Goes to an address of the page, as a link does. */
export const visit = (page, address) => page.goto(new URL(`/#${address}`, page.url()).href);

export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
export const WITH_CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
