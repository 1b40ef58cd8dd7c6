// Retakes the pictures of the page in docs/images/, from this repository and its examples: make pictures
import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import UPNG from "upng-js";
import { ROOT, World, closeBrowser } from "../tests/browser/world.js";

const WIDTH = 1280;
/** With a palette, a picture is a third of the size. */
const COLOURS = 256;
const BETTER =
  "Change the database schema with a migration. Add, rename, alter, backfill or drop a column, or roll back.";

/** Takes the picture once `text` is there. */
async function take(page, name, height, text) {
  await page.setViewportSize({ width: WIDTH, height });
  await page.getByText(text).filter({ visible: true }).first().waitFor();
  await page.evaluate("document.activeElement.blur(), scrollTo(0, 0)");
  await page.mouse.move(0, 0);
  const scratchPaths = page.getByText("winnow-browser-").filter({ visible: true });
  assert.equal(await scratchPaths.count(), 0, `${name} shows a machine's path`);
  const pixels = UPNG.toRGBA8(UPNG.decode(await page.screenshot({ animations: "disabled" })));
  writeFileSync(join(ROOT, "docs/images", name), Buffer.from(UPNG.encode(pixels, WIDTH, height, COLOURS)));
}

async function codeAndData(world) {
  world.moveHomeOut();
  for (const path of ["src", "examples/data", "deps/package-lock.json", "package-lock.json"]) {
    cpSync(join(ROOT, path), join(world.folder, path), { recursive: true });
  }
  const page = await world.open("code?q=how is a file replaced atomically&budget=1200");
  await take(page, "code.png", 860, "Where the tokens went");
  await page.goto(`${world.url}/#code?q=roots_check&as=impact`);
  await take(page, "impact.png", 700, "Impact of");
  await page.goto(`${world.url}/#data?file=deps/package-lock.json`);
  await take(page, "data.png", 760, "Tokens in each format");
}

async function guidance(world) {
  cpSync(join(ROOT, "examples/skills"), join(world.folder, ".claude/skills"), { recursive: true });
  const page = await world.open("bench", ["--asks", ".claude/skills/asks.md"]);
  await page.getByRole("button", { name: /Run suite \(/ }).click();
  await take(page, "bench.png", 1000, "Finished");
  await page.getByRole("button", { name: "Reword db-changes" }).first().click();
  await page.getByRole("textbox", { name: "Description" }).fill(BETTER);
  await page.getByRole("button", { name: "Try this wording" }).click();
  await page.getByRole("heading", { name: "Better" }).waitFor();
  await take(page, "compare.png", 1000, "Finished");
}

try {
  for (const pictures of [codeAndData, guidance]) {
    const world = new World();
    await pictures(world).finally(() => world.close());
  }
} finally {
  await closeBrowser();
}
