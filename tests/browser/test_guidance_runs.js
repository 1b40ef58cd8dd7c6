// Runs that cost money: trying a wording, cancelling and resuming, and what is left of each after a reload.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { browserTest, see } from "./harness.js";

const FILE = ".claude/skills/paint/SKILL.md";
const WORDING = "Paints hulls";
const ASKS = 8;

const button = (scope, name) => scope.getByRole("button", { name }).filter({ visible: true }).first();
const ended = (page, state) => page.getByRole("status").filter({ hasText: state }).waitFor();
const comparison = (page) => page.getByRole("group", { name: "Comparison" });
const verdict = (page, name) => comparison(page).getByRole("heading", { name, exact: true }).waitFor();
const askOf = (prompt) => Number(prompt.match(/job (\d+)/)[1]);
const pickIfReworded = (prompt) => (prompt.includes(WORDING) ? '["paint"]' : "[]");

/** Opens the bench on one skill and a suite that expects it, with one trial of each ask. */
async function openBench(world, reply) {
  const asks = Array.from({ length: ASKS }, (_, i) => `## Ask ${i + 1}\njob ${i + 1}\nexpect: paint\n`);
  world.write({ [FILE]: "---\nname: paint\ndescription: Does things\n---\n", "asks.md": asks.join("") });
  await world.mockModel(reply);
  const page = await world.open("bench", ["--asks", "asks.md", "--retries", "0"]);
  await page.getByRole("spinbutton").fill("1");
  return page;
}

async function tryWording(page) {
  await page.getByRole("link", { name: "Catalog" }).click();
  // Until the bench has gone, its map has row headers of the same names.
  await page.getByRole("spinbutton").waitFor({ state: "hidden" });
  await page.getByRole("rowheader", { name: "paint" }).click();
  await button(page.getByRole("dialog"), "Reword paint").click();
  await page.getByRole("textbox", { name: "Description" }).fill(WORDING);
  await button(page, "Try this wording").click();
}

browserTest("a baseline with failed trials is run again, and a verdict names the asks that it lacks", async (world) => {
  let failing = 4;
  const page = await openBench(world, (prompt, response) =>
    askOf(prompt) <= failing ? void response.writeHead(500).end("Busy") : pickIfReworded(prompt),
  );
  await button(page, /Run suite \(/).click();
  await ended(page, "Finished");
  failing = 0;
  await tryWording(page);
  await verdict(page, "Better");
  assert.match(await comparison(page).innerText(), /8 got better[^]*Run 3 .* against Run 2/);
  assert.doesNotMatch(await comparison(page).innerText(), /leaves out/);
  await page.getByRole("combobox", { name: "Compare with" }).selectOption("1");
  await see(comparison(page), "This verdict leaves out 4 asks");
  assert.match(String(world.run("compare", "1", "3").stdout), /scored no trial: 4 asks/);
});

browserTest(
  "a wording on trial is marked, and can be written after a reload or a look at another run",
  async (world) => {
    let requests = 0;
    const page = await openBench(world, (prompt) => (requests++, pickIfReworded(prompt)));
    const warning = page.getByText("The scores below are not those of your files");
    await tryWording(page);
    await verdict(page, "Better");
    await page.reload();
    await verdict(page, "Better");
    await warning.waitFor();

    await tryWording(page);
    await see(comparison(page), /Run 3 .* against Run 1/);
    assert.equal(requests, 3 * ASKS, "the baseline outlasts the reload");

    await button(page, "Show run 1, without it").click();
    await warning.waitFor({ state: "detached" });
    assert.equal(await page.locator('[data-tile="Match"] strong').innerText(), "0.00");
    await page.getByRole("combobox", { name: "Stored run" }).selectOption("2");
    await button(page, "Write it to the file").click();
    await see(page, "Written to");
    assert.match(readFileSync(join(world.folder, FILE), "utf8"), /description: Paints hulls/);
    assert.equal(await warning.count(), 0);
    await page.reload();
    await verdict(page, "Better");
    assert.equal((await warning.count()) + (await button(page, "Write it to the file").count()), 0);
  },
);

browserTest(
  "a run outlasts a double click, holds off a wording, and resumes after a cancel and a reload",
  async (world) => {
    let limit = 3;
    const answered = [];
    const page = await openBench(world, (prompt) => {
      if (askOf(prompt) > limit) return undefined;
      answered.push(askOf(prompt));
      return "[]";
    });
    await button(page, /Run suite \(/).dblclick();
    await see(page, "3 empty, 5 not run");
    await tryWording(page);
    await see(page.getByRole("dialog"), "A run is under way");
    await page.keyboard.press("Escape");
    await page.getByRole("link", { name: "Bench" }).click();
    await button(page, "Cancel").click();
    await ended(page, "Cancelled");
    const offer = page.getByRole("group", { name: "Unfinished run" });
    assert.match(await offer.innerText(), /3 of 8 trials done\. The rest would send about [\d,]+ tokens in 5 requests/);
    await see(page, /The rest of the suite would send about [\d,]+ tokens in 5 requests/);

    limit = 5;
    await button(offer, "Resume").click();
    await see(page, "5 empty, 3 not run");
    await page.reload();
    await see(offer, "5 of 8 trials done");
    assert.equal(await page.getByRole("spinbutton").inputValue(), "1");
    limit = ASKS;
    await button(offer, "Resume").click();
    await ended(page, "Finished");
    assert.deepEqual(answered.sort(), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert.equal(await offer.count(), 0);
  },
);
