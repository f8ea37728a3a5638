// What the level editor's tests share: its fields, and a level as the command line plays it.
import { query, skirmish } from "./browser.js";
import { field, settled } from "./studio.js";

export const FLOOR = Array(12).fill(".".repeat(24));

export async function type(page, name, text) {
  await field(page, name).fill(String(text));
  await page.keyboard.press("Enter");
  await settled(page);
}

// What a box or a menu reads: its value, or else the one that applies in its place.
export const shown = (page, name) =>
  field(page, name).evaluate(
    (box) => box.value || box.placeholder || box.selectedOptions[0].text.replace(/ \(.*/, ""),
  );

let runs = 0;

export function played(path, games = 2) {
  const database = `played${runs++}.db`;
  skirmish("run", path, "--games", games, "--jobs", 1, "--db", database);
  return {
    agents: query(database, "SELECT name, squad, brain, max_health FROM roster ORDER BY agent"),
    games: query(database, "SELECT winner, '' || hash AS hash FROM game_rows ORDER BY number"),
  };
}
