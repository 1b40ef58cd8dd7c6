// What a new user meets: an empty folder, a long menu, a phone, and transcripts that are many and growing.
import assert from "node:assert/strict";
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { browserTest, see, visit } from "./harness.js";

const TRANSCRIPT = ".claude/projects/p/s.jsonl";

const comeBack = (page) => page.evaluate(() => dispatchEvent(new Event("focus")));
const screenName = (page) => page.locator("nav [aria-current]").innerText();

function writeSkills(world, count) {
  for (let i = 100; i < 100 + count; i++) {
    world.write({ [`.claude/skills/s${i}/SKILL.md`]: `---\nname: s${i}\ndescription: About word${i}\n---\n` });
  }
}

function askLine(world, content, second) {
  const timestamp = new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString();
  return `${JSON.stringify({ type: "user", message: { content }, sessionId: "s", cwd: world.folder, timestamp })}\n`;
}

browserTest(
  "an empty folder says where guidance was looked for and offers the example; code opens on Code",
  async (world) => {
    const page = await world.open("");
    const places = await page.getByRole("group", { name: "Where winnow looked" }).innerText();
    for (const place of [world.folder, ".ghost", ".claude/skills", ".cursor/rules"])
      assert.ok(places.includes(place), place);
    const command = await page.getByRole("group", { name: "Try the example" }).locator("pre").innerText();
    const [, example, asks] = command
      .match(/^winnow serve --package (.+) --asks (.+)$/)
      .map((word) => word.replaceAll("'", ""));
    assert.ok(existsSync(asks));
    assert.equal(world.run("bench", "--package", example, "--asks", asks).status, 0);

    world.write({ "main.py": "print(1)\n" });
    await page.goto(world.url);
    assert.equal(await screenName(page), "Code");
  },
);

browserTest(
  "among 150 skills on a phone, the selector and one ask's pick can be read, and none is a node",
  async (world) => {
    writeSkills(world, 150);
    await world.mockModel(() => '["s240"]');
    const page = await world.open("bench", [], { viewport: { width: 390, height: 667 } });
    const selector = page.getByRole("combobox", { name: "Selector" });
    await selector.selectOption("openai-compatible");
    const [width, needed] = await selector.evaluate((select) => {
      const copy = document.body.appendChild(select.cloneNode(true));
      const widths = [select.offsetWidth, copy.offsetWidth];
      copy.remove();
      return widths;
    });
    assert.ok(width >= needed, `${width} px of ${needed}`);

    await page.getByRole("textbox", { name: "Ask" }).fill("Something");
    await page.getByRole("textbox", { name: "Expect" }).fill("s999");
    await page.keyboard.press("Enter");
    await see(page.getByRole("alert"), "unknown item id 's999'");
    await page.getByRole("textbox", { name: "Expect" }).fill("s230");
    await page.getByRole("button", { name: "Run ask" }).click();
    await page.getByRole("status").filter({ hasText: "Finished" }).waitFor();
    const pick = page.getByRole("group", { name: "Picked", exact: true }).getByText("s240 in 8 of 8 trials");
    const { y, height } = await pick.boundingBox();
    assert.ok(y > 0 && y + height <= 667, `at ${y}`);
    assert.deepEqual((await page.getByRole("rowheader").allInnerTexts()).slice(0, 3), ["s230", "s240", "s100"]);

    for (const [screen, text] of Object.entries({ Catalog: "About word100", Replay: "No sessions yet" })) {
      await page.getByRole("link", { name: screen }).click();
      await see(page, text);
    }
    assert.doesNotMatch(await page.locator("main").textContent(), /node/i);
  },
);

browserTest("a ghost package does not hide the transcripts", async (world) => {
  world.writePackage({ color: "Choosing colors" });
  world.write({ [TRANSCRIPT]: askLine(world, "Asked of Claude Code", 0) });
  const page = await world.open("replay");
  await see(page, "Asked of Claude Code");
  assert.equal(await page.getByRole("row", { name: "color" }).count(), 0);

  const gather = { ts: "2026-01-01T10:00:00Z", event: "gather", ask: "Asked of ghost", menu: [] };
  world.write({ ".ghost/.events": `${JSON.stringify(gather)}\n` });
  await page.reload();
  await see(page, "Asked of Claude Code");
  await visit(page, "replay");
  await see(page, "Asked of ghost");
  await page.getByRole("combobox", { name: "Read from" }).selectOption("Transcripts");
  await see(page, "Asked of Claude Code");
  assert.match(String(world.run("replay", "--no-tape").stdout), /Asked of Claude Code/);
});

browserTest("the search of transcripts reaches the oldest ask, and stays as a transcript grows", async (world) => {
  const later = Array.from({ length: 600 }, (_, i) => askLine(world, `Chore ${i}`, i + 1));
  world.write({ [TRANSCRIPT]: askLine(world, "The first Überweisung", 0) + later.join("") });
  const page = await world.open("replay");
  await see(page, "500 of 601 asks");
  await page.getByRole("searchbox").fill("überweisung");
  await see(page, "The first Überweisung");

  appendFileSync(join(world.folder, TRANSCRIPT), askLine(world, "Another Überweisung", 700));
  await comeBack(page);
  await see(page, "2 of 602 asks");
  await page.keyboard.type(" another");
  await see(page, "1 of 602 asks");
  assert.deepEqual(await page.locator(".session h3").allInnerTexts(), ["Another Überweisung"]);
});
