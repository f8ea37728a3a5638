// What the tests of the brain editor share: finding its parts, and playing the files that it writes.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { query, skirmish, withPage } from "./browser.js";
import { openFile, settled } from "./studio.js";

export const shipped = (name) => readFileSync(`scenarios/brains/${name}.json`, "utf8");
export const card = (page, place) => page.locator(`.world [data-node="${place}"]`);

// By the keyboard, which reaches cards that are out of view too.
export async function choose(page, place, key = "Space") {
  await settled(page);
  await card(page, place).press(key);
  await settled(page);
}

export async function type(box, text, key = "Enter") {
  await box.fill(text);
  await box.page().keyboard.press(key);
  await settled(box.page());
}

// Makes tests that start with these files written, and the first of them open.
export const testsIn = (studio, browser) => (title, files, use, options) =>
  test(title, () => {
    for (const [name, content] of Object.entries(files)) studio.write(`${name}.json`, content);
    const opened = (page) => openFile(page, Object.keys(files)[0]).then(() => use(page));
    return withPage(browser, studio.url, opened, options);
  });

// The hashes of two games in which the brain at this path plays red.
export function hashes(path, scenario = "arena") {
  const options = ["--games", 2, "--jobs", 1, "--log", "results", "--db", "hashes.db", "--json"];
  const { epoch } = JSON.parse(skirmish("run", scenario, "--red", path, ...options));
  const sql = `SELECT hash FROM games WHERE epoch = ${epoch} ORDER BY number`;
  const found = query("hashes.db", sql).map(({ hash }) => hash);
  assert.match(found.join(" "), /^[0-9a-f]{16} [0-9a-f]{16}$/);
  return found;
}
