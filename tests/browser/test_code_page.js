// The code screen, driven in Chromium against the built program.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { guessView } from "../../ui/code/guess.js";
import { DESKTOP, PHONE, WITH_CLIPBOARD, clipboard, see, sharingOnePage, visit } from "./harness.js";
import { MARKUP, writeCode } from "./shop.js";

const TABS_MAX = 40;

const codeTest = sharingOnePage((world) => {
  writeCode(world);
  return world.open("code", [], WITH_CLIPBOARD);
});

const box = (page) => page.getByRole("textbox", { name: "Search" });
const answer = (page) => page.locator("#screen-code .answer:not([aria-busy])");
const title = (page, name) => answer(page).getByRole("heading", { name, exact: true }).first().waitFor();
const listed = (page, list, name) => answer(page).getByRole("list", { name: list }).getByRole("link", { name });
const costBar = (page) => page.getByRole("group", { name: "What an agent reads" });
const tokens = async (page) => Number((await costBar(page).locator("strong").innerText()).replace(/\D/g, ""));

const MOUSE = {
  focusBox: (page) => box(page).click(),
  use: (_page, target) => target.click(),
};
const KEYBOARD = {
  focusBox: (page) => page.keyboard.press("/"),
  async use(page, target, key = "Tab") {
    const element = await target.elementHandle();
    for (let presses = 0; !(await element.evaluate((wanted) => wanted === document.activeElement)); presses++) {
      assert.ok(presses < TABS_MAX, "the Tab key reaches it");
      await page.keyboard.press(key);
    }
    await page.keyboard.press("Enter");
  },
};

async function askFollowBackReloadCopy(page, world, hands) {
  await visit(page, "code");
  await title(page, "This repository");
  await hands.focusBox(page);
  await page.keyboard.insertText("take a payment");
  await page.keyboard.press("Enter");
  await title(page, "charge");

  await hands.use(page, answer(page).getByRole("link", { name: /^checkout shop/ }));
  await title(page, "checkout");
  await hands.use(page, answer(page).locator(".source").getByRole("link", { name: "charge" }));
  await title(page, "charge");
  await hands.use(page, listed(page, "Calls", /^check_card/));
  await title(page, "check_card");

  await page.goBack();
  await title(page, "charge");
  assert.match(await page.evaluate(() => document.activeElement.textContent), /^check_card/);
  await page.reload();
  await title(page, "charge");
  assert.equal(await box(page).inputValue(), "shop/pay.py:16");

  await page.evaluate(() => scrollTo(0, 900));
  const copy = costBar(page).getByRole("button", { name: "Copy" });
  const { width, height } = page.viewportSize();
  for (const part of [copy, costBar(page).locator("strong")]) {
    const place = await part.boundingBox();
    assert.ok(place.y >= 0 && place.y < height && place.x + place.width <= width, "it stays in sight");
  }
  assert.ok(await page.evaluate(() => scrollY === 900 && document.documentElement.scrollWidth <= innerWidth));
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await hands.use(page, copy, "Shift+Tab");
  await see(page, "Copied");
  world.printed ??= String(world.run("read", "shop/pay.py:16", "--budget", "6000").stdout);
  assert.match(world.printed, /def charge/);
  assert.equal(await clipboard(page), world.printed);
  await page.evaluate(() => document.activeElement.blur());
}

for (const [by, hands] of Object.entries({ mouse: MOUSE, keyboard: KEYBOARD })) {
  for (const size of [DESKTOP, PHONE]) {
    for (const colorScheme of ["light", "dark"]) {
      codeTest(
        `ask, three links, Back, reload and copy: ${by}, ${size.width} px, ${colorScheme}`,
        async (page, world) => {
          await page.setViewportSize(size);
          await page.emulateMedia({ colorScheme });
          await askFollowBackReloadCopy(page, world, hands);
        },
      );
    }
  }
}

test("the box tells a task from a pattern from a name", () => {
  const examples = {
    task: ["who retries an upload?", "why does send(blob) fail on a big file", "Traceback:\n  a.py", "/api/orders"],
    pattern: ["retry|backoff", "send(", "def \\w+_test", '"two words"', "/a.c/", "^import", "limit = 5"],
    name: ["send", "Uploader.send", "std::vec", "empty?", "src/up.py:10-40", "app/(shop)/[id]/page.tsx:3", "größe"],
    trace: ["POST /api/orders", "submit -> charge", "POST /api/orders -> charge"],
    review: ["HEAD~2"],
    map: ["", "src/storage/"],
  };
  for (const [view, texts] of Object.entries(examples)) {
    for (const text of texts) assert.equal(guessView(text), view, text);
  }
});

codeTest("the box says how it took a text, and takes it otherwise when told", async (page) => {
  await visit(page, "code?q=check_card");
  await title(page, "check_card");
  await see(page, "Taken as a name");
  await page.getByRole("radio", { name: "Pattern" }).check();
  await see(answer(page), "2 matches in 1 file");
  await answer(page).getByRole("link", { name: "Line 19" }).click();
  await title(page, "charge");
  assert.equal((await page.locator(".marked").textContent()).trim(), "check_card(card)");

  await visit(page, "code?q=expired");
  await see(page, "Taken as a task");
  await visit(page, "code?q=charge(card)");
  await see(answer(page), "2 matches in 2 files");
  assert.equal((await page.locator("mark").allTextContents()).join(""), "charge(card)".repeat(2));
  await visit(page, "code?q=charge(&as=pattern");
  await see(page.getByRole("alert"), "parenthesis");
});

codeTest("source is highlighted and stays text, and a file of secrets is not shown", async (page) => {
  await visit(page, "code?q=charge");
  await title(page, "charge");
  assert.equal(await page.locator(".token-keyword").first().textContent(), "def");
  assert.equal(await page.locator(".token-string").nth(1).textContent(), `"${MARKUP}"`);
  assert.equal(await page.locator("main img").count(), 0);
  await visit(page, "code?q=credentials.json");
  await see(page.getByRole("alert"), "secrets");
  await visit(page, "code?q=password&as=pattern");
  await see(answer(page), "it may hold secrets");
  assert.doesNotMatch(await page.content(), /hunter2/);
});

codeTest("a pack shows its reasons and costs, follows the budget, and links what it left out", async (page) => {
  await visit(page, "code?q=take a payment");
  await title(page, "charge");
  const parts = page.getByRole("list", { name: "Where the tokens went" }).locator("li > span:not(.bar)");
  const sum = (await parts.allInnerTexts()).reduce((total, part) => total + Number(part), 0);
  assert.equal(sum, await tokens(page));

  await visit(page, "code?q=charge&as=task");
  await see(answer(page), "name match");
  const whole = await tokens(page);
  await page.getByRole("slider", { name: "Budget" }).fill("200");
  await see(answer(page), "cut by the budget");
  assert.ok(whole > 200 && (await tokens(page)) <= 200);
  assert.match(page.url(), /budget=200/);
  await page.getByRole("button", { name: "View the exact text" }).click();
  await see(page.getByRole("dialog"), "## shop/pay.py:16-100");
  await page.keyboard.press("Escape");
  await listed(page, "Left out", "test_charge").click();
  await title(page, "test_charge");

  await visit(page, "code?q=step_7&as=task");
  await title(page, "Uses of step_7");
  await answer(page).getByRole("link", { name: "Line 27" }).last().click();
  await see(page.locator(".marked"), "step_7");
  await visit(page, "code?q=zzyzx");
  await title(page, "No match");
});

codeTest("implementations are links, and an impact and a trace are graphs", async (page) => {
  const boxes = (name) => answer(page).getByRole("list", { name }).locator(".box > b").allInnerTexts();
  await visit(page, "code?q=Gateway.send");
  await listed(page, "Overridden by", "Bank.send").click();
  await title(page, "Bank.send");

  await visit(page, "code?q=Gateway.send&as=impact");
  await see(answer(page), /override · pay.py:7/);

  await visit(page, "code?q=check_card");
  await title(page, "check_card");
  await answer(page).getByRole("link", { name: "Impact" }).click();
  await title(page, "Impact of check_card");
  assert.deepEqual(await boxes("What leads to it"), ["charge", "checkout", "test_charge"]);

  await visit(page, "code?q=POST /orders -> check_card");
  await see(answer(page), "Trace from");
  assert.deepEqual(await boxes("What it leads to"), ["submit", "checkout", "charge", "check_card"]);
  await page.locator(".box.goal").click();
  await title(page, "check_card");
});

codeTest("a review shows its diff, and a map leads into a folder", async (page) => {
  await visit(page, "code?q=charge");
  await page.getByRole("radio", { name: "Review" }).check();
  await see(answer(page), "calls changed code");
  assert.deepEqual(await page.locator(".removed, .added").allTextContents(), [
    "    return card\n",
    "    return card or None\n",
  ]);
  assert.equal(await page.locator(".added .gutter").getAttribute("data-line"), "13");

  await page.getByRole("radio", { name: "Map" }).check();
  await listed(page, "Folders", /^shop/).click();
  await title(page, "shop/");
  await answer(page).getByRole("link", { name: "refund", exact: true }).click();
  await title(page, "refund");
});

codeTest("a view that a link set does not hold for new text, and a chosen one does", async (page) => {
  await visit(page, "code?q=check_card");
  await answer(page).getByRole("link", { name: "Impact" }).click();
  await title(page, "Impact of check_card");
  await box(page).fill("give a payment back");
  await see(page, "Taken as a task");
  await page.getByRole("radio", { name: "Impact" }).check();
  await box(page).fill("checkout");
  await title(page, "Impact of checkout");
});

codeTest("a mistyped name and a shared one lead to what may be meant", async (page) => {
  await visit(page, "code?q=Bank.sendd");
  await listed(page, "The nearest names", /^Bank.send/).click();
  await title(page, "Bank.send");
  await visit(page, "code?q=send&as=trace");
  await answer(page).getByRole("link", { name: "1 other definition" }).click();
  await see(answer(page), "Gateway.send");
  await see(answer(page), "Bank.send");
});

codeTest("a data file that a review has no room for is reviewed alone, and opens on Data", async (page, world) => {
  world.write({ "sales.csv": `id,kind\n${Array.from({ length: 4000 }, (_, n) => `${n},${n % 2}\n`).join("")}` });
  await visit(page, "code?as=review");
  await see(answer(page), "4,001 changed lines");
  assert.doesNotMatch(await answer(page).innerText(), /--path|--budget/);
  await answer(page).getByRole("link", { name: "Review it alone" }).click();
  await see(answer(page), "Review every file");
  assert.doesNotMatch(await answer(page).innerText(), /pay\.py/);
  await answer(page).getByRole("link", { name: "Open the file" }).click();
  const toData = answer(page).getByRole("link", { name: "Open on Data" });
  await toData.waitFor();
  assert.equal(await answer(page).getByRole("link", { name: "Impact" }).count(), 0);
  await toData.click();
  await page.getByRole("radio", { name: "Preview and query" }).check();
  assert.deepEqual((await page.locator(".common").allTextContents()).sort(), ["0 ×2,000", "1 ×2,000"]);
  rmSync(join(world.folder, "sales.csv"));
});

codeTest("a box keeps its line's number, and namesakes in a pack have their places", async (page, world) => {
  const long = `shop/${"very_".repeat(15)}long.py`;
  world.write({ [long]: 'def refund(card):\n    """Give a payment back."""\n    return card\n' });
  await visit(page, `code?q=${long}:1&as=trace`);
  const number = await page.locator(".root .line").boundingBox();
  const frame = await page.locator(".root .box").boundingBox();
  assert.ok(frame.width > 300 && number.width > 0 && number.x + number.width < frame.x + frame.width);
  await visit(page, "code?q=refund&as=task");
  await listed(page, "Where the tokens went", /^refund in shop.\s?refund/).waitFor();
  rmSync(join(world.folder, long));
});

codeTest("an answer that comes late does not replace a newer one, or stay under a newer question", async (page) => {
  await visit(page, "code?q=refund");
  await title(page, "refund");
  // The page is kept from hanging up, so that the late answer really arrives.
  await page.evaluate(() => {
    const realFetch = fetch;
    globalThis.fetch = async (path, options) => {
      if (path !== "/api/pack") return realFetch(path, options);
      globalThis.fetch = (later, rest) => realFetch(later, { ...rest, signal: undefined });
      const response = await fetch(path, options);
      await new Promise((resolve) => (globalThis.release = resolve));
      return response;
    };
  });
  await box(page).fill("take a payment");
  await see(page, "Searching…");
  assert.ok(await costBar(page).getByRole("button", { name: "Copy" }).isDisabled());
  await page.waitForFunction(() => globalThis.release);
  await box(page).fill("checkout");
  await title(page, "checkout");
  const lastPart = page.waitForResponse("**/api/read");
  await page.evaluate(() => globalThis.release());
  await (await lastPart).finished();
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 100)));
  assert.equal(await answer(page).getByRole("heading").first().innerText(), "checkout");
  await page.goBack();
  await title(page, "refund");
});
