// The code and data screens, driven in Chromium against the built program.
import assert from "node:assert/strict";
import { join } from "node:path";
import { browserTest } from "./harness.js";

const MARKUP = "<img src=y onerror=alert(1)>";
const STEPS = Array.from({ length: 80 }, (_, n) => `    step_${n} = compute(${n})`).join("\n");
const FILES = {
  "app/upload.py": `def retry_upload(blob):\n    label = "${MARKUP}"\n${STEPS}\n\n\ndef sync():\n    retry_upload(1)\n`,
  "app/orders.json": JSON.stringify(
    Array.from({ length: 60 }, (_, id) => ({ id, note: id ? `note-${id}` : MARKUP })),
    null,
    2,
  ),
  "app/tiny.csv": "a,b\n1,2\n",
  "app/broken.json": '{"a": oops}',
  "private.json": "[]",
};

const figure = async (page, label) =>
  Number(await page.locator(`section:visible [data-tile="${label}"] strong`).innerText());
const see = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();

function open(world, screen) {
  world.write(FILES);
  return world.open(screen, ["--root", join(world.folder, "app")]);
}

browserTest("the code screen lists the uses of a literal", async (world) => {
  const page = await open(world, "");
  await page.getByRole("textbox", { name: "Task" }).fill("step_7");
  await see(page, "Uses of step_7");
  await see(page, /10:step_7 = compute\(7\)\s+1 match in 1 file/);
});

browserTest("the code screen shows the pack, its reasons and its costs, and follows the budget", async (world) => {
  const page = await open(world, "");
  await page.getByRole("textbox", { name: "Task" }).fill("retry_upload");
  await see(page, "name match");
  await see(page, MARKUP);
  await see(page, /called by.*sync/);
  const parts = await page
    .getByRole("list", { name: "Where the tokens went" })
    .locator("li > span:not(.bar)")
    .allInnerTexts();
  const whole = await figure(page, "Tokens");
  assert.equal(
    parts.reduce((sum, part) => sum + Number(part), 0),
    whole,
  );

  await page.getByRole("slider", { name: "Budget" }).fill("200");
  await see(page, "cut by the budget");
  assert.ok(whole > 200 && (await figure(page, "Tokens")) <= 200);
  await page.getByRole("button", { name: "View the exact text" }).click();
  await see(page.getByRole("dialog"), "## upload.py:1-82");
  await page.keyboard.press("Escape");

  await page.getByRole("textbox", { name: "Task" }).fill("zzyzx");
  await see(page, "No match");
});

browserTest("the data screen shows each format's cost and the sidecar beside its source", async (world) => {
  const page = await open(world, "data");
  await page.getByRole("button", { name: "orders.json" }).click();
  await see(page.getByRole("figure", { name: "Sidecar" }), MARKUP);
  assert.equal(
    await page.getByRole("figure", { name: "orders.json" }).locator("pre").textContent(),
    FILES["app/orders.json"],
  );
  const costs = await page
    .getByRole("list", { name: "Tokens in each format" })
    .locator("li > span:not(.bar)")
    .allInnerTexts();
  assert.equal(Number(costs[0]), await figure(page, "Sidecar"));
  assert.ok(costs.map(Number).includes(await figure(page, "Source")));

  await page.getByRole("button", { name: "tiny.csv" }).click();
  await see(page, "An agent reads this file as it is");
  await page.getByRole("button", { name: "broken.json" }).click();
  await see(page, "broken.json:1:7");
  await page.getByRole("searchbox").fill("../private.json");
  await page.keyboard.press("Enter");
  await see(page, "outside the server's roots");
});
