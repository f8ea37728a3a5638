// What the browser tests share: the program, a scratch folder, and pages in headless Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

const { chromium } = createRequire(new URL("../../web/", import.meta.url))("playwright-core");

export const SKIRMISH = resolve(process.env.SKIRMISH ?? "build/skirmish");

export const scratch = mkdtempSync(join(tmpdir(), "skirmish-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

// Runs in the scratch folder, and gives standard output.
export function run(program, ...args) {
  return execFileSync(program, args.map(String), { cwd: scratch, encoding: "utf8", stdio: "pipe" });
}

export const skirmish = (...args) => run(SKIRMISH, ...args);

export function launch() {
  return chromium.launch({
    executablePath: run("sh", "-c", 'command -v "${CHROMIUM:-chromium}"').trim(),
    args: ["--disable-gpu", "--disable-quic"],
  });
}

// Hands the page to `use`, and then fails if the page met an error or asked for anything elsewhere.
export async function withPage(browser, url, use, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, ...options });
  const faults = [];
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => {
    const { protocol, host } = new URL(request.url());
    if (/^(http|ws)/.test(protocol) && host !== new URL(url).host) faults.push(request.url());
  });
  try {
    await page.goto(url);
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

export function query(database, sql) {
  return JSON.parse(run("sqlite3", "-json", database, sql) || "[]");
}
