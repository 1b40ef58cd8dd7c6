// Starts the built program, a real Chromium and a mock model, each for the length of one test.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const BINARY = process.env.WINNOW ?? join(ROOT, "build/winnow");

function launch() {
  const candidates = ["chromium", "google-chrome", "chromium-browser"].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(executablePath, "install chromium, or name it in CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

class World {
  folder = mkdtempSync(join(tmpdir(), "winnow-browser-"));
  env = { PATH: process.env.PATH, HOME: this.folder };
  cleanUps = [];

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

  /** Serves the folder and opens a screen. The test fails if the page throws or asks anything of another origin. */
  async open(screen, args = [], options = {}) {
    const server = spawn(BINARY, ["serve", "--port", "0", "--ghost", "none", "--json", ...args], {
      cwd: this.folder,
      env: this.env,
      stdio: ["ignore", "pipe", "inherit"],
    });
    const exited = once(server, "exit");
    this.stopServer = async () => {
      if (!server.killed) server.kill();
      assert.deepEqual(await exited, [0, null]);
    };
    this.cleanUps.push(this.stopServer);
    const [banner] = await Promise.race([once(createInterface(server.stdout), "line"), exited]);
    const { url } = JSON.parse(banner);

    const browser = await launch();
    this.cleanUps.push(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(`${url}/`) || faults.push(request.url()));
    this.cleanUps.push(() => assert.deepEqual(faults, []));
    await page.goto(`${url}/#${screen}`);
    return page;
  }
}

export function browserTest(name, body) {
  test(name, { timeout: 120_000 }, async () => {
    const world = new World();
    const errors = [];
    const attempt = (step) =>
      Promise.resolve()
        .then(step)
        .catch((error) => errors.push(error));
    await attempt(() => body(world));
    for (const cleanUp of world.cleanUps.reverse()) await attempt(cleanUp);
    rmSync(world.folder, { recursive: true });
    if (errors.length) throw errors[0];
  });
}
