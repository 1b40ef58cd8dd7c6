// The data screen, driven in Chromium against the built program.
import assert from "node:assert/strict";
import { join } from "node:path";
import { WITH_CLIPBOARD, clipboard, see, sharingOnePage, visit } from "./harness.js";
import { MARKUP, ORDERS, writeData } from "./shop.js";

const dataTest = sharingOnePage((world) => {
  writeData(world);
  world.write({ "private.json": "[]" });
  return world.open("data", ["--root", join(world.folder, "data")], WITH_CLIPBOARD);
});

const numberIn = (text) => Number(text.replaceAll(",", ""));
const figure = async (page, label) => numberIn(await page.locator(`[data-tile="${label}"] strong`).innerText());
const isOpen = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();
const rows = (page) => page.getByRole("region", { name: "Rows" });

async function type(page, path) {
  await page.getByRole("searchbox").fill(path);
  await page.keyboard.press("Enter");
}

dataTest("each format's cost is shown, and the sidecar beside its source", async (page) => {
  await page.getByRole("button", { name: "orders.json" }).click();
  await see(page.getByRole("figure", { name: "Sidecar" }), MARKUP);
  assert.equal(await page.getByRole("figure", { name: "orders.json" }).locator("pre").textContent(), ORDERS);
  const list = page.getByRole("list", { name: "Tokens in each format" });
  const costs = (await list.locator("li > span:not(.bar)").allInnerTexts()).map(numberIn);
  assert.equal(costs[0], await figure(page, "Sidecar"));
  assert.ok(costs.includes(await figure(page, "Source")));
  await page.getByRole("button", { name: "all_sales.csv" }).click();
  await see(page, "An agent reads this file as it is");
});

dataTest("a typed path opens that file, and not one whose name holds it", async (page) => {
  await type(page, "sales.csv");
  await isOpen(page, "sales.csv");
  await type(page, "ales.csv");
  await see(page.getByRole("alert"), "/ales.csv");
  await type(page, "ord");
  await isOpen(page, "orders.json");
});

dataTest("a file that is broken, outside the roots or full of secrets gets its reason", async (page) => {
  await type(page, "broken.json");
  await see(page, "broken.json:1:7");
  await type(page, "../private.json");
  await see(page, "outside the server's roots");
  await type(page, "credentials.json");
  await see(page, "is a file of secrets");
  assert.doesNotMatch(await page.content(), /hunter2/);
});

dataTest("the arrow keys move through the list, which is one stop for Tab", async (page) => {
  await visit(page, "data?find=s.");
  await page.getByRole("searchbox").focus();
  const steps = { ArrowDown: "all_sales.csv", End: "sales.csv", ArrowUp: "orders.json", Home: "all_sales.csv" };
  for (const [key, name] of Object.entries(steps)) {
    await page.keyboard.press(key);
    await isOpen(page, name);
  }
  await page.keyboard.press("Tab");
  assert.equal(await page.locator(".files :focus").count(), 0);
});

dataTest("a big file is previewed and queried, and Back and a reload keep the query", async (page) => {
  await visit(page, "data?file=big.csv");
  await see(page, "5,200 rows");
  const city = page.getByRole("region", { name: "Fields" }).getByRole("row", { name: "city" });
  assert.match(await city.innerText(), /string\s+2\s+Lyon to Oslo\s+Oslo ×3,900\s+Lyon ×1,300/);
  const sql = page.getByRole("textbox", { name: "SQL" });
  await sql.fill("SELECT city, count(*) AS n FROM data GROUP BY 1");
  await sql.press("Enter");
  await see(rows(page), "3900");
  await sql.fill("SELECT town FROM data");
  await sql.press("Enter");
  await see(page.getByRole("alert"), "no such column: town");
  assert.equal(await rows(page).count(), 0);
  await page.goBack();
  await see(rows(page), "3900");
  await page.reload();
  await page.getByRole("button", { name: "Copy the rows" }).click();
  await see(page, "Copied");
  assert.equal(await clipboard(page), "city\tn\nLyon\t1300\nOslo\t3900\n");
});

dataTest("numbers are shown as the file has them", async (page) => {
  await visit(page, "data?file=sales.csv&view=query");
  await see(rows(page), "1.10");
  await see(rows(page), "9007199254740993");
  await see(page.getByRole("region", { name: "Fields" }), "9007199254740993");
});
