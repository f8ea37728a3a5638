// Agents' names in the studio.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, query, skirmish, withPage } from "./browser.js";
import { field, mapPixels, openFile, press, save, settled, startStudio } from "./studio.js";

const [studio, browser] = await Promise.all([startStudio("names"), launch()]);
after(() => Promise.all([studio.stop(), browser.close()]));

const agents = (x) => [4, 6, 8].map((y) => ({ type: "soldier", at: [x, y] }));
const LAYOUT = {
  map: Array(12).fill(".".repeat(24)),
  red: { base: [3, 2], agents: agents(3), ai: { default: "fsm", soldier2: "utility" } },
  blue: { base: [21, 2], agents: agents(21) },
};
studio.write("layout.json", LAYOUT);
studio.write("own.json", LAYOUT);
studio.write("variant.json", { extends: "layout" });

// Of red's agents, as the command line plays them.
function brains(level) {
  skirmish("run", `names/${level}.json`, "--games", 1, "--db", `${level}.db`);
  const rows = query(`${level}.db`, "SELECT agent, brain FROM agents WHERE squad = 'red'");
  return rows.map(({ agent, brain }) => `${agent} ${brain}`);
}

test("an agent keeps its brain when it or another is renamed, in a variant too", () =>
  withPage(browser, studio.url, async (page) => {
    await openFile(page, "own");
    const at = await mapPixels(page, 24, 12);
    await page.mouse.click(...at(3, 4));
    await field(page, "type").selectOption("tank");
    await settled(page);
    await page.mouse.click(...at(3, 6));
    await field(page, "name").fill("hero");
    await page.keyboard.press("Enter");
    await save(page);
    assert.deepEqual(brains("own"), ["red.tank1 fsm", "red.hero utility", "red.soldier1 fsm"]);

    await openFile(page, "variant");
    await field(page, "red brain").selectOption("rules");
    await settled(page);
    await page.mouse.click(...at(3, 4));
    await press(page, "Delete");
    await page.getByText("would rename or remove red.soldier2").waitFor();
    await save(page);
    assert.deepEqual(studio.json("variant.json"), {
      extends: "layout",
      red: { ai: { default: "rules" } },
    });
    assert.equal(brains("variant")[1], "red.soldier2 utility");
  }));

test("Ctrl+Z works in a menu, Play starts playing, and edits outlive the studio", async () => {
  const brief = await startStudio("brief");
  brief.write("level.json", LAYOUT);
  await withPage(browser, brief.url, async (page) => {
    await openFile(page, "level");
    await field(page, "blue brain").selectOption("fsm");
    await settled(page);
    await field(page, "blue brain").press("Control+z");
    await page.getByRole("status").getByText("saved").waitFor();
    await press(page, "Redo");
    await press(page, "Play");
    await page
      .frameLocator("iframe")
      .getByText(/^tick [1-9]/)
      .waitFor();
    await press(page, "Close");
    await settled(page);

    await brief.stop();
    await press(page, "Save");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      press(page, "Download it"),
    ]);
    assert.equal(JSON.parse(readFileSync(await download.path(), "utf8")).blue.ai, "fsm");
  }).finally(() => brief.child.kill());
});

test("a new file's name means what it seems to", async () => {
  studio.write("duel.json", LAYOUT);
  await withPage(browser, studio.url, async (page) => {
    await page.getByText("Shipped", { exact: true }).click();
    await press(page.locator("#files details"), "duel");
    await press(page, "Save a variant");
    await press(page, "Create");
    await page.locator("#top h1").getByText("duel-variant").waitFor();
    assert.match(skirmish("check", "names/duel-variant.json"), /1 against 1/);

    await press(page, "New brain");
    await page.getByRole("dialog").getByLabel("name").fill("careful (copy)");
    await press(page, "Create");
    await page.getByText("A brain's name can't hold").waitFor();
  });
});
