// The three guidance screens, driven in Chromium against the built program.
import assert from "node:assert/strict";
import { once } from "node:events";
import { join } from "node:path";
import { ROOT, browserTest, see } from "./harness.js";

const EXAMPLE = ["--package", join(ROOT, "examples/guidance"), "--asks", join(ROOT, "examples/guidance/asks.md")];
const NODES = { color: "Choosing colors", motion: "Modal transitions", voice: "Writing copy" };
const SUITE = "## Ask 1 — first\nquick\nexpect: color\npoison: voice\n## Ask 2 — second\nslow\n";

const figure = (page, label) => page.locator(`section:visible [data-tile="${label}"] strong`).innerText();
const cell = (page, name) => page.getByRole("gridcell", { name });
const ended = (page, state) => page.getByRole("status").filter({ hasText: state }).waitFor();
const startSuite = (page) => page.getByRole("button", { name: /Run suite \(/ }).click();
const runSuite = (page) => startSuite(page).then(() => ended(page, "Finished"));

browserTest("the catalog screen lists nodes, flags faults, and opens pulls and the prompt", async (world) => {
  const page = await world.open("package", EXAMPLE);
  await see(page, "1 file did not load");
  await see(page, "it has no frontmatter");
  assert.deepEqual([await figure(page, "Nodes"), await figure(page, "Invisible")], ["14", "2"]);
  assert.match(
    await page.getByRole("row", { name: "foundation.color" }).innerText(),
    /foundation\s+Choosing.*\s+1 material/,
  );

  await page.keyboard.press("/");
  await page.keyboard.type("invisible");
  assert.deepEqual(await page.getByRole("rowheader").allInnerTexts(), ["foundation.icons", "pattern.deck-map"]);
  await page.getByRole("searchbox").fill("");

  const opener = page.getByRole("button", { name: "foundation.color", exact: true });
  await opener.press("Enter");
  await see(page.getByRole("dialog"), "--buoy: #c9491d");
  await page.keyboard.press("Escape");
  assert.ok(await opener.evaluate((button) => button === document.activeElement));

  await page.getByRole("button", { name: "View the exact prompt" }).click();
  await page.getByRole("textbox", { name: "Ask to show" }).fill("Paint the hull");
  await page.keyboard.press("Enter");
  await see(page, "Task: Paint the hull");
  const sent = await page.evaluate(() => fetch("/api/prompt?ask=Paint+the+hull").then((reply) => reply.json()));
  assert.deepEqual(await page.locator("dialog pre").allTextContents(), [sent.system, sent.user]);
});

browserTest("markup in a package, an ask, a reply or the tape stays text", async (world) => {
  const markup = "<Button>x</Button><img src=y onerror=alert(1)> end";
  world.writePackage({ "<i>id": markup, constructor: "Another" });
  world.write({
    "asks.md": `## Ask 1 — ${markup}\n${markup}\n`,
    ".ghost/.events": JSON.stringify({ ts: markup, event: "gather", run: markup, ask: markup, menu: [] }),
  });
  await world.mockModel(() => JSON.stringify([markup]));
  const page = await world.open("package", ["--asks", "asks.md"]);
  await see(page, markup);
  await page.keyboard.press("2");
  await runSuite(page);
  await see(page.locator(".notice"), markup);
  await cell(page, /^constructor.*picked in 0 of 8/).click();
  await see(page.locator("dialog pre"), markup);
  await page.keyboard.press("Escape");
  await page.getByRole("link", { name: "Replay" }).click();
  await page.getByRole("heading", { name: markup }).waitFor();
  assert.equal(await page.locator("main img, dialog img, i, button:text-is('x')").count(), 0);
});

browserTest("the suite draws its scores and a map whose cells differ by more than colour", async (world) => {
  const page = await world.open("bench", EXAMPLE);
  await see(page, "open files and prior turns");
  await runSuite(page);
  const run = await page.evaluate(() =>
    fetch("/api/bench", { method: "POST", body: '{"trials":8}' }).then((reply) => reply.json()),
  );
  for (const [label, key] of Object.entries({
    Consistency: "consistency",
    Precision: "precision",
    Recall: "recall",
    "Poison rate": "poisonRate",
  })) {
    assert.equal(await figure(page, label), run.summary[key].toFixed(2));
  }
  assert.equal(await figure(page, "Ever selected"), "12/14");
  assert.equal(await page.getByRole("gridcell").count(), 14 * 12);
  const look = (name) =>
    cell(page, name).evaluate((element) => {
      const [fill, mark] = ["::before", "::after"].map((part) => getComputedStyle(element, part));
      return [element.textContent, fill.backgroundImage.split("(")[0], mark.borderTopWidth, mark.content];
    });
  assert.deepEqual(await look("foundation.color, dark theme"), ["100", "none", "2px", '""']);
  assert.deepEqual(await look("pattern.checkout, database index"), ["88", "radial-gradient", "0px", '"×"']);
  assert.deepEqual(await look("foundation.type, dark theme"), ["", "none", "0px", "none"]);
  await see(page.getByRole("rowheader", { name: "foundation.type" }), "unmatched");
  assert.match(await page.getByRole("list", { name: "Legend" }).innerText(), /confident[^]*coin flip[^]*unmatched if/);
});

browserTest("a typed ask is run with the chosen selector and number of trials", async (world) => {
  world.writePackage(NODES);
  await world.mockModel(() => "[]");
  const page = await world.open("bench");
  await page.getByRole("combobox", { name: "Selector" }).selectOption("fake-lexical");
  await page.getByRole("spinbutton").fill("3");
  await page.getByRole("textbox", { name: "Expect" }).fill("motion, voice");
  await page.getByRole("textbox", { name: "Ask" }).fill("Open a modal");
  await page.keyboard.press("Enter");
  await cell(page, "motion, Open a modal: picked in 3 of 3 trials, expected").waitFor();
  assert.equal(await figure(page, "Recall"), "0.50");
});

browserTest("the map fills in live, and cancelling keeps it and hangs up on the model", async (world) => {
  world.writePackage(NODES);
  world.write({ "asks.md": SUITE });
  const hungUp = [];
  await world.mockModel((prompt, response) =>
    prompt.includes("Task: quick") ? '["color"]' : void hungUp.push(once(response, "close")),
  );
  const page = await world.open("bench", ["--asks", "asks.md"]);
  await startSuite(page);
  await cell(page, "color, first: picked in 8 of 8").waitFor();
  await cell(page, "color, second: no scored trial").waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  await ended(page, "Cancelled");
  await Promise.all(hungUp);
  assert.ok(hungUp.length > 0 && hungUp.length <= 4);
  assert.equal(await figure(page, "Recall"), "1.00");
  await see(page, "8 answered, 8 not run · 800 tokens in, 40 out");
});

browserTest("a cell opens the raw replies, with the unscored trials kept apart", async (world) => {
  world.writePackage(NODES);
  world.write({ "asks.md": SUITE });
  const replies = ["No idea", '<think>[hm]</think>["color", "made-up"]', null, "[]"];
  await world.mockModel(() => (replies.length ? replies.shift() : '["voice"]'));
  const page = await world.open("bench", ["--asks", "asks.md", "--concurrency", "1"]);
  await page.getByRole("spinbutton").fill("4");
  await runSuite(page);
  await see(page, "2 trials left out of the scores");
  await see(page, "made-up");
  await cell(page, "color, first: picked in 1 of 2").click();
  await see(page, "Trial 4");
  const trials = await page.locator(".trial").allInnerTexts();
  assert.match(trials[0], /unparsed[^]*No idea/);
  assert.match(trials[1], /answered\s+picked it[^]*<think>\[hm\]/);
  assert.match(trials[2], /failed[^]*no content/);
  assert.match(trials[3], /empty\s+did not pick it/);
  assert.ok(!(await page.content()).includes(world.env.CONTEXT_CONTROL_API_KEY));
});

browserTest("a run that fails never leaves the last run's scores showing", async (world) => {
  world.writePackage(NODES);
  world.write({ "asks.md": SUITE });
  await world.mockModel((_, response) => void response.writeHead(401).end("Bad key"));
  const page = await world.open("bench", ["--asks", "asks.md"]);
  const selector = page.getByRole("combobox", { name: "Selector" });
  await selector.selectOption("fake-lexical");
  await runSuite(page);
  await selector.selectOption("openai-compatible");
  await startSuite(page);
  await see(page.getByRole("alert"), "HTTP 401: Bad key");
  assert.equal(await figure(page, "Consistency"), "–");
  await world.stopServer();
  await startSuite(page);
  await see(page.getByRole("alert"), "winnow is not answering");
  assert.equal(await page.locator("section:visible .tile, .heatmap:visible").count(), 0);
});

browserTest("200 nodes by 300 asks stay usable: few elements, sticky labels, keys, sort and search", async (world) => {
  const pad = (number) => String(number).padStart(3, "0");
  world.writePackage(Object.fromEntries(Array.from({ length: 200 }, (_, i) => [`n${pad(i)}`, `word${pad(i)}`])));
  const ask = (i) =>
    `## Ask ${i + 1} — t${pad(i)}\nword${pad(Math.min(i, 199))}\nexpect: n${pad(i === 150 ? 7 : Math.min(i, 199))}\n`;
  world.write({ "asks.md": Array.from({ length: 300 }, (_, i) => ask(i)).join("") });
  const page = await world.open("bench", ["--asks", "asks.md"]);
  await runSuite(page);
  const grid = page.getByRole("grid");
  await grid.press("Control+End");
  const [frame, last, label, head] = await Promise.all(
    [
      grid,
      cell(page, "n199, t299: picked in 8"),
      page.getByRole("rowheader", { name: "n199" }),
      page.getByRole("columnheader", { name: "t299" }),
    ].map((part) => part.boundingBox()),
  );
  assert.deepEqual([label.x, label.y, head.x, head.y], [frame.x, last.y, last.x, frame.y]);
  assert.ok(last.x < frame.x + frame.width && last.y < frame.y + frame.height);
  assert.ok((await page.locator(".sheet .cell").count()) < 2000);
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await page.getByRole("dialog", { name: "n198 · t299" }).waitFor();
  await page.keyboard.press("Escape");

  await page.getByRole("combobox", { name: "Sort items" }).selectOption("Most missed");
  await page.getByRole("combobox", { name: "Sort asks" }).selectOption("Lowest recall");
  assert.match(
    await page.getByRole("gridcell").first().getAttribute("aria-label"),
    /^n007, t150: picked in 0 .*expected/,
  );
  await page.getByRole("searchbox", { name: "Search items" }).fill("word04");
  await page.getByRole("searchbox", { name: "Search asks" }).fill("T042");
  await see(page, "10 items × 1 ask");
  assert.equal(
    await page.locator(".sheet .solid").getAttribute("aria-label"),
    "n042, t042: picked in 8 of 8 trials, expected, 100%",
  );
  await page.getByRole("searchbox", { name: "Search asks" }).fill("nothing");
  await see(page, "Nothing to draw");
});

browserTest("the replay screen shows sessions, re-gathers and misses, by run", async (world) => {
  const page = await world.open("replay", EXAMPLE);
  await see(page, "re-gather");
  assert.deepEqual([await figure(page, "Sessions"), await figure(page, "Misses")], ["4", "1"]);
  await page.getByRole("combobox", { name: "Run" }).selectOption("refund");
  assert.match(
    await page.locator(".session").innerText(),
    /refund step[^]*pattern.checkout[^]*missed\s+pattern.disruptions\s+ghost suggested/,
  );
  await page.locator(".session").getByRole("button", { name: "pattern.checkout" }).click();
  await see(page.getByRole("dialog"), "Show the total on the pay button");
});

browserTest("each screen says what to do when it has nothing, and picks up an edit on return", async (world) => {
  const page = await world.open("package", ["--asks", "asks.md"]);
  await see(page, "Point winnow at a ghost package");
  world.writePackage({});
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await see(page, "This package has no nodes yet");
  await page.keyboard.press("3");
  await see(page, "No sessions yet");
  await page.keyboard.press("2");
  await see(page, "asks.md does not exist");
  world.write({ "asks.md": SUITE, ".ghost/.events": '{"ts":' });
  await page.evaluate(() => dispatchEvent(new Event("focus")));
  await see(page.getByRole("alert"), "asks.md:3: unknown node id 'color'");
  await page.keyboard.press("3");
  await see(page, ".events:1 it is torn");
});

browserTest("the theme follows the system until one is chosen, and is remembered", async (world) => {
  const page = await world.open("package", EXAMPLE, { colorScheme: "dark" });
  const isDark = () =>
    page.evaluate(() => Number(getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)[0]) < 128);
  assert.equal(await isDark(), true);
  await page.getByRole("button", { name: "Theme: auto" }).click();
  await page.reload();
  assert.equal(await isDark(), false);
});

browserTest("no screen scrolls sideways on a phone, or loses its labels", async (world) => {
  const page = await world.open("bench", EXAMPLE, { viewport: { width: 360, height: 740 } });
  await runSuite(page);
  await see(page, "Stored run");
  await see(page, "Compare with");
  for (const [screen, text] of Object.entries({ Bench: "Solid", Catalog: /^\d+ when used$/, Replay: "Most pulled" })) {
    await page.getByRole("link", { name: screen }).click();
    await see(page, text);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, screen);
  }
});
