// The walk of docs/guides/guidance.md, and the rest of what the page does with skills and transcripts.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, browserTest, see } from "./harness.js";

const FILE = ".claude/skills/db-changes/SKILL.md";
const BETTER =
  "Change the database schema with a migration. Add, rename, alter, backfill or drop a column, or roll back.";
const SUITE = ["--asks", ".claude/skills/asks.md"];

const group = (page, name) => page.getByRole("group", { name });
const press = (scope, name) => scope.getByRole("button", { name }).filter({ visible: true }).first().click();
const copySkills = (world) =>
  cpSync(join(ROOT, "examples/skills"), join(world.folder, ".claude/skills"), { recursive: true });
const read = (world, name) => readFileSync(join(world.folder, name), "utf8");

async function tryWording(page, scope, text) {
  await press(scope, "Reword db-changes");
  await page.getByRole("textbox", { name: "Description" }).fill(text);
  await press(page, "Try this wording");
}

browserTest(
  "a look-alike is found, reworded, shown to be better and written, and the gate then fails on the old wording",
  async (world) => {
    copySkills(world);
    const old = read(world, FILE);
    const page = await world.open("package", SUITE);
    await see(group(page, "Findings"), /% like db-queries/);

    await page.getByRole("link", { name: "Bench" }).click();
    await press(page, /Run suite \(24/);
    const mistake = group(page, "Picked in place of").getByRole("listitem").first();
    assert.match(
      await mistake.innerText(),
      /Expected\s+db-changes[^]*its schema and SQL[^]*instead\s+db-queries[^]*slow SQL[^]*6 asks/,
    );
    assert.match(
      await group(page, "Each item").getByRole("row").nth(1).innerText(),
      /db-changes\s+never matched by words\s+0\.00/,
    );
    await see(page, "lexical only matches words");
    await press(mistake, "Reword db-changes");
    await see(page.getByRole("dialog"), "Rename the email column");
    assert.doesNotMatch(await page.getByRole("dialog").innerText(), /fax numbers/, "a held-out ask is not offered");
    await page.keyboard.press("Escape");

    await tryWording(page, mistake, BETTER);
    const comparison = group(page, "Comparison");
    await comparison.getByRole("heading", { name: "Better" }).waitFor();
    assert.match(
      await comparison.innerText(),
      /8 got better and 1 worse[^]*Run 2 .* against Run 1[^]*3\. drop\s+\+1\.00\s+db-changes\s+db-queries/,
    );
    await see(comparison, "lexical only matches words");
    assert.equal(read(world, FILE), old);
    await press(page, "Write it to the file");
    await see(page, "Written to");
    assert.equal(read(world, FILE), old.replace(/(?<=description: ).*/, BETTER));

    assert.equal(world.run("bench", ...SUITE, "--save", "baseline.jsonl", "--min", "match=0.8").status, 0);
    world.write({ [FILE]: old });
    assert.equal(world.run("bench", ...SUITE, "--baseline", "baseline.jsonl").status, 3);

    await page.reload();
    await page.getByRole("status").filter({ hasText: "Stored" }).waitFor();
    await page.getByRole("combobox", { name: "Compare with" }).selectOption("3");
    await comparison.getByRole("heading", { name: "Worse" }).waitFor();
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "HTML")]);
    assert.equal(download.suggestedFilename(), "winnow-run-4.html");
    assert.match(readFileSync(await download.path(), "utf8"), /<h2>Picked in place of/);
  },
);

browserTest(
  "a wording is tried from the findings with a model, whose cost is told first and whose baseline is paid for once",
  async (world) => {
    copySkills(world);
    let requests = 0;
    await world.mockModel(() => (requests++, "[]"));
    const page = await world.open("bench", SUITE);
    await page.getByRole("spinbutton").fill("1");
    await page.getByRole("checkbox", { name: "Shuffle" }).check();
    await see(page, /would send about [\d,]+ tokens in 24 requests/);
    assert.equal(requests, 0);
    await page.getByRole("link", { name: "Catalog" }).click();
    const markup = "<img src=x onerror=alert(1)> words";
    await tryWording(page, group(page, "Findings"), "First words");
    await group(page, "Comparison").getByRole("heading", { name: "No change" }).waitFor();
    await tryWording(page, group(page, "Comparison"), markup);
    await see(group(page, "Comparison"), markup);
    await see(page, "Menu order");
    await see(page.getByRole("rowheader", { name: "db-changes" }), "dead");
    assert.equal(requests, 3 * 24);
    world.write({ [FILE]: "---\ndescription: Edited meanwhile\n---\n" });
    await press(page, "Write it to the file");
    await see(page.getByRole("alert"), "has changed meanwhile");
  },
);

browserTest("choosing a host shows its budget and what it cuts", async (world) => {
  for (const name of ["first", "second"]) {
    world.write({
      [`.claude/skills/${name}/SKILL.md`]: `---\nname: ${name}\ndescription: ${`${name} `.repeat(170)}\n---\n`,
    });
  }
  world.write({ ".claude/settings.json": '{"model": "claude-sonnet-4-5"}' });
  const page = await world.open("package", [], { viewport: { width: 360, height: 740 } });
  await page.getByRole("combobox", { name: "Menu as in" }).selectOption("claude-code");
  await see(page, "Of 8,000 characters for skills");
  await see(page.getByRole("row", { name: "second" }), "name-only: the budget is spent");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await press(page, "View the exact prompt");
  await see(page.getByRole("dialog"), /first - second # Task|\n- second\n/);
  await page.keyboard.press("Escape");
  await page.getByRole("combobox", { name: "Menu as in" }).selectOption("codex");
  await see(page.getByRole("alert"), "nothing where Codex looks");
  await page.getByRole("combobox", { name: "Menu as in" }).selectOption("plain");
  await see(page, "2 on the menu");
});

browserTest("a real session shows what was never used and its menu, and is saved as an ask", async (world) => {
  copySkills(world);
  const lines = [
    { type: "user", message: { content: "Drop the <b>fax</b> column" } },
    { type: "attachment", attachment: { type: "skill_listing", content: "- db-changes\n- db-queries: Slow SQL" } },
    { type: "assistant", message: { content: [{ type: "tool_use", name: "Skill", input: { skill: "db-queries" } }] } },
  ].map((line) => JSON.stringify({ ...line, sessionId: "s", cwd: world.folder, timestamp: "2026-01-01T10:00:00Z" }));
  world.write({ ".claude/projects/p/s.jsonl": lines.join("\n") });
  const page = await world.open("replay", SUITE);
  assert.match(await page.getByRole("row", { name: "db-changes" }).innerText(), /never used\s+1\s+1\s+0\s+0\s+0\.00/);
  await press(page, "menu of 2");
  await see(page.getByRole("dialog"), "db-queries: Slow SQL");
  await page.keyboard.press("Escape");
  await press(page, "Save as an ask");
  assert.equal(await page.getByRole("textbox", { name: "Expect" }).inputValue(), "db-queries");
  await page.getByRole("textbox", { name: "Expect" }).fill("db-changes");
  await press(page, "Add to the suite");
  await see(page, "Saved as ask 25");
  assert.ok(read(world, SUITE[1]).endsWith("## Ask 25\n\nDrop the <b>fax</b> column\n\nexpect: db-changes\n"));
});

browserTest("an ask that used a skill from outside the catalog is not offered as expecting none", async (world) => {
  copySkills(world);
  const lines = [
    { type: "user", message: { content: "Ship it" } },
    { type: "assistant", message: { content: [{ type: "tool_use", name: "Skill", input: { skill: "elsewhere" } }] } },
  ].map((line) => JSON.stringify({ ...line, sessionId: "s", cwd: world.folder, timestamp: "2026-01-01T10:00:00Z" }));
  world.write({ ".claude/projects/p/s.jsonl": lines.join("\n") });
  const page = await world.open("replay", SUITE);
  await press(page, "Save as an ask");
  assert.equal(await page.getByRole("textbox", { name: "Expect" }).inputValue(), "");
});
