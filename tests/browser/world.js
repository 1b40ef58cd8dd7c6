// A scratch folder, with the built program serving it, a page in a real Chromium, and a mock model.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = process.env.WINNOW ?? join(ROOT, "build/winnow");
export const DESKTOP = { width: 1280, height: 900 };
export const PHONE = { width: 390, height: 844 };

function launch() {
  const candidates = ["chromium", "google-chrome", "chromium-browser"].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(executablePath, "install chromium, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic", "--disable-lcd-text"] });
}

/** One for the whole process. Each page has a context, and so a storage, of its own. */
let browser;

export async function closeBrowser() {
  await (await browser)?.close();
}

export class World {
  scratch = realpathSync(mkdtempSync(join(tmpdir(), "winnow-browser-")));
  folder = join(this.scratch, "project");
  env = { PATH: process.env.PATH, HOME: this.folder };
  cleanUps = [];
  faults = [];

  constructor() {
    mkdirSync(this.folder);
  }

  /** The folder starts as the home too, and a home is never taken for a project of code. */
  moveHomeOut() {
    this.env.HOME = join(this.scratch, "home");
    mkdirSync(this.env.HOME);
  }

  write(files) {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.folder, name)), { recursive: true });
      writeFileSync(join(this.folder, name), text);
    }
  }

  /** A package from each node's `for` line, or null for none. */
  writePackage(nodes) {
    this.write({ ".ghost/manifest.yml": "schema: ghost.package/v1\nid: test\n" });
    for (const [id, line] of Object.entries(nodes)) {
      this.write({ [`.ghost/${id}.md`]: `---\n${line ? `for: ${JSON.stringify(line)}\n` : ""}---\nBody of ${id}.\n` });
    }
  }

  /** `reply(prompt, response)` gives the model's words, or nothing if it deals with the response itself. */
  async mockModel(reply) {
    const server = createServer(async (request, response) => {
      let body = "";
      for await (const chunk of request) body += chunk;
      const content = await reply(JSON.parse(body).messages[1].content, response);
      const usage = { prompt_tokens: 100, completion_tokens: 5 };
      if (content !== undefined) response.end(JSON.stringify({ choices: [{ message: { content } }], usage }));
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    this.cleanUps.push(() => {
      server.close();
      server.closeAllConnections();
    });
    this.env.CONTEXT_CONTROL_BASE_URL = `http://127.0.0.1:${server.address().port}/v1`;
    this.env.CONTEXT_CONTROL_API_KEY = "sk-browser-secret";
    this.env.CONTEXT_CONTROL_MODEL = "mock-model";
  }

  /** Runs a command in the folder, to its end. */
  run(...args) {
    return spawnSync(BINARY, args, { cwd: this.folder, env: this.env });
  }

  git(...args) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const { status, stderr } = spawnSync("git", [...identity, ...args], { cwd: this.folder, env: this.env });
    assert.equal(status, 0, String(stderr));
  }

  /** Its threads run on for a moment after the signal, long enough to answer a request. */
  async suspendServer() {
    this.server.kill("SIGSTOP");
    const state = () => execFileSync("ps", ["-o", "state=", "-p", String(this.server.pid)], { encoding: "utf8" });
    while (!state().startsWith("T")) await setTimeout(10);
  }

  /** Serves the folder, at the address that it had before if it was stopped. */
  async serve(args = []) {
    const port = this.url ? new URL(this.url).port : "0";
    const server = spawn(BINARY, ["serve", "--port", port, "--ghost", "none", "--json", ...args], {
      cwd: this.folder,
      env: this.env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(server, "exit");
    this.server = server;
    this.stopServer = async () => {
      server.kill("SIGCONT");
      server.kill();
      assert.deepEqual(await exited, [0, null]);
    };
    this.cleanUps.push(this.stopServer);
    const [banner] = await Promise.race([once(createInterface(server.stdout), "line"), exited]);
    this.url = JSON.parse(banner).url;
  }

  /** Puts the server and the page in a time zone where it is about noon, so that no day ends during a test. */
  moveToNoon() {
    const hoursBehind = new Date().getUTCHours() - 12;
    const offset = hoursBehind < 0 ? `${hoursBehind}` : `+${hoursBehind}`;
    this.env.TZ = `NOON${offset}`;
    this.timezoneId = `Etc/GMT${offset}`;
  }

  /** Serves the folder and opens a screen. The test fails if the page throws or asks anything of another origin. */
  async open(screen, args = [], options = {}) {
    this.url = undefined;
    await this.serve(args);
    const { url } = this;
    browser ??= launch();
    const page = await (await browser).newPage({ viewport: DESKTOP, timezoneId: this.timezoneId, ...options });
    this.cleanUps.push(() => page.close());
    const { faults } = this;
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(`${url}/`) || faults.push(request.url()));
    await page.goto(`${url}/#${screen}`);
    return page;
  }

  async close() {
    const errors = [];
    for (const cleanUp of this.cleanUps.reverse()) {
      await Promise.resolve()
        .then(cleanUp)
        .catch((error) => errors.push(error));
    }
    rmSync(this.scratch, { recursive: true });
    if (errors.length) throw errors[0];
    assert.deepEqual(this.faults, []);
  }
}
