// What every screen has: an address, access for everyone, and a way on when the server is gone.
import assert from "node:assert/strict";
import axe from "axe-core";
import { DESKTOP, PHONE, see, sharingOnePage, visit } from "./harness.js";
import { writeCode, writeData, writeSavings, writeSkills } from "./shop.js";

const SUITE = ["--asks", ".claude/skills/asks.md"];
/** Each address, with a text that is there once it has been drawn. */
const SCREENS = {
  package: "like db-queries",
  "bench?run=2&against=1": "Change, with its",
  replay: /No (sessions|transcripts|asks)/,
  code: "This repository",
  "code?q=take a payment": "Where the tokens went",
  "code?q=shop/cart.py:8": "Called by",
  "code?q=charge(": "matches in",
  "code?q=check_card&as=impact": "Impact of",
  "code?q=POST /orders": "Trace from",
  "code?as=review": "Changed files",
  "data?file=data/orders.json": "Tokens in each format",
  "data?file=data/orders.json&view=query": "8 rows",
  savings: "Tokens by day",
};

const frameTest = sharingOnePage((world) => {
  for (const write of [writeCode, writeData, writeSkills]) write(world);
  writeSavings(world, [
    [0, 30_000, 10_000],
    [2, 10_000, 5_000],
    [20, 4_000, 1_000],
  ]);
  for (const host of ["claude-code", "codex"]) world.run("bench", ...SUITE, "--host", host, "--trials", "1");
  return world.open("package", SUITE);
});

const choice = (page, name) => page.getByRole("combobox", { name });
const hasValue = async (control, value) =>
  control
    .page()
    .waitForFunction(([element, wanted]) => element.value === wanted, [await control.elementHandle(), value]);

frameTest(
  "the host and the search outlast a reload, go along to the bench, and Back undoes the choice",
  async (page) => {
    const usual = await choice(page, "Menu as in").inputValue();
    await choice(page, "Menu as in").selectOption("codex");
    await see(page, "The codex menu");
    await page.getByRole("searchbox", { name: "Search items" }).fill("flaky");
    await page.reload();
    await see(page, "The codex menu");
    assert.equal(await page.locator(".nodes tbody tr").count(), 1);
    assert.equal(await page.getByRole("link", { name: "Bench" }).getAttribute("href"), "#bench?host=codex");
    await page.goBack();
    await hasValue(choice(page, "Menu as in"), usual);
    assert.equal(await page.locator(".nodes tbody tr").count(), 14);
  },
);

frameTest("the bench's run, comparison and order are in the address, and lexical calls nothing dead", async (page) => {
  await visit(page, "bench");
  await hasValue(choice(page, "Stored run"), "2");
  await choice(page, "Stored run").selectOption("1");
  await see(page, "claude-code menu");
  await choice(page, "Compare with").selectOption("2");
  await see(page, /Run 1 .* against Run 2/);
  await choice(page, "Sort items").selectOption("Least picked");
  await page.reload();
  await see(page, /Run 1 .* against Run 2/);
  assert.equal(await choice(page, "Sort items").inputValue(), "Least picked");
  await see(page.getByRole("rowheader", { name: "db-changes" }), "unmatched");
  assert.doesNotMatch(await page.locator("#screen-bench").innerText(), /\bdead\b/);
  await page.evaluate(() => history.go(-3));
  await see(page, "codex menu");
  assert.match(page.url(), /#bench\?run=2$/);
});

frameTest("the savings are plotted by day, for the period in the address", async (page) => {
  const days = page.getByRole("list", { name: "Tokens by day" }).locator("li");
  await visit(page, "savings");
  await see(page, "28,000");
  assert.equal(await days.count(), 30);
  assert.match(await days.last().getAttribute("title"), /20,000 of 30,000 tokens saved/);
  assert.match(await days.nth(27).getAttribute("style"), /--raw: 33\.3.*--saved: 16\.6/);
  await choice(page, "The last").selectOption("7");
  await see(page, "25,000");
  await page.goBack();
  await see(page, "28,000");
});

for (const [colorScheme, size] of Object.entries({ light: DESKTOP, dark: PHONE })) {
  frameTest(`axe finds nothing serious on any screen: ${colorScheme}, ${size.width} px`, async (page) => {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await page.evaluate(axe.source);
    const found = [];
    for (const [address, text] of Object.entries(SCREENS)) {
      await visit(page, address);
      await see(page, text);
      await page.waitForFunction(() => !document.querySelector("section:not([hidden]) [aria-busy=true]"));
      const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"] }));
      for (const { id, impact, nodes } of violations) {
        if (["serious", "critical"].includes(impact)) found.push(`${address}: ${id}: ${nodes[0].html}`);
      }
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth)) found.push(`${address}: wide`);
    }
    assert.deepEqual(found, []);
  });
}

const alert = (page) => page.getByRole("alert").filter({ visible: true }).first();
const retry = (page) => alert(page).getByRole("button", { name: "Retry" });

frameTest("a silent server gets a message and Retry, in place of the old answer", async (page, world) => {
  await visit(page, "code?q=refund");
  await see(page, "Give a payment back");
  await world.suspendServer();
  try {
    await page.getByRole("textbox", { name: "Search" }).fill("check_card");
    await see(alert(page), "suspended");
  } finally {
    world.server.kill("SIGCONT");
  }
  assert.doesNotMatch(await page.locator("#screen-code").innerText(), /Give a payment back|`/);
  await retry(page).click();
  await see(page, "Refuse a card");
});

frameTest("a server that is gone gets a message and Retry on every screen", async (page, world) => {
  const addresses = Object.keys(SCREENS).filter((address) => !/^(code\?|data.*view)/.test(address));
  await world.stopServer();
  for (const address of addresses) {
    await visit(page, address);
    await see(page.locator(`#screen-${address.split("?")[0]}`), "Is winnow serve still running?");
    await retry(page).waitFor();
  }
  await visit(page, "package");
  await see(page, "The catalog could not be read");
  assert.doesNotMatch(await page.locator("#screen-package").innerText(), /Point winnow/);
  await world.serve(SUITE);
  await retry(page).click();
  await see(page, SCREENS.package);
});
