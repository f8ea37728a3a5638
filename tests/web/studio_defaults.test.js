// Levels with a default objective or default props, and what panels show where nothing is set.
import assert from "node:assert/strict";
import { after } from "node:test";
import { launch, skirmish } from "./browser.js";
import { drag, field, mapPixels, openFile, press, save, settled, startStudio } from "./studio.js";
import { testsIn } from "./studio_brains.js";
import { FLOOR, shown, type } from "./studio_level.js";

const [studio, browser] = await Promise.all([startStudio("defaults"), launch()]);
after(() => Promise.all([studio.stop(), browser.close()]));
const withFiles = testsIn(studio, browser);
const saved = (page, name) => save(page).then(() => studio.json(`${name}.json`));

const squad = (x, kind = "soldier") => ({ base: [x, 2], agents: [{ type: kind, at: [x, 6] }] });
const PLAIN = { map: FLOOR, red: squad(3), blue: squad(21) };
const ZONE = { type: "eliminate", zone_radius: 3 };
const CRATES = [{ tags: ["crate"], at: [8, 9] }];
const ZONED = { ...PLAIN, default_objective: ZONE, default_props: CRATES };

async function paintWall(page) {
  const at = await mapPixels(page, 24, 12);
  await press(page, "Wall");
  await page.mouse.click(...at(6.5, 10.5));
  await settled(page);
}

withFiles("a level's defaults are shown and edited where they stand", { ZONED }, async (page) => {
  assert.equal(await shown(page, "zone_radius"), "3");
  await type(page, "zone_radius", 4);
  const at = await mapPixels(page, 24, 12);
  await drag(page, at(8, 9), at(10, 9));
  assert.deepEqual(await saved(page, "ZONED"), {
    ...PLAIN,
    default_objective: { ...ZONE, zone_radius: 4 },
    default_props: [{ tags: ["crate"], at: [10, 9] }],
  });
});

withFiles(
  "a variant keeps the zone and the props when a wall is painted, until it gets another objective",
  { variant: { extends: "zoned" }, zoned: ZONED },
  async (page) => {
    await paintWall(page);
    const level = await saved(page, "variant");
    assert.deepEqual([level.default_objective, level.default_props], [ZONE, CRATES]);
    await press(page, "Undo");
    await settled(page);
    await type(page, "win_at", 1);
    assert.deepEqual(await saved(page, "variant"), {
      extends: "zoned",
      default_objective: { ...ZONE, win_at: 1 },
    });
    await field(page, "type").selectOption("hold");
    assert.deepEqual(await saved(page, "variant"), { extends: "zoned", objective: "hold" });
    skirmish("check", "defaults/variant.json");
  },
);

withFiles("edits that move into a variant keep the defaults", { source: ZONED }, async (page) => {
  await paintWall(page);
  await press(page, "Save a variant");
  await press(page, "Create");
  await page.locator("#top h1").getByText("source-variant").waitFor();
  const level = studio.json("source-variant.json");
  assert.deepEqual([level.default_objective, level.default_props], [ZONE, CRATES]);
});

withFiles(
  "a variant with a map of its own shows no zone, and none is written into it",
  { other: { extends: "arena", map: FLOOR, red: squad(3), blue: squad(21) } },
  async (page) => {
    assert.equal(await field(page, "zone_radius").count(), 0);
    const at = await mapPixels(page, 24, 12);
    await drag(page, at(12, 2), at(12, 7));
    await paintWall(page);
    assert.deepEqual(Object.keys(await saved(page, "other")), ["extends", "map", "red", "blue"]);
  },
);

const CAVES = { ...PLAIN, map: { generate: "caves", size: [24, 12] } };
withFiles("the pathfinder and steering that play are shown", { PLAIN, CAVES }, async (page) => {
  const traits = async (name) => {
    await openFile(page, name);
    await page.getByRole("tab", { name: "Types" }).click();
    return [await shown(page, "pathfinder"), await shown(page, "steering")];
  };
  assert.deepEqual(await traits("PLAIN"), ["hierarchy", "separate"]);
  assert.deepEqual(await traits("CAVES"), ["jps", "separate"]);
});

const TYPED = { ...PLAIN, types: { sniper: { extends: "soldier", range: 12 } } };
withFiles(
  "renaming a type warns of the files that name it",
  { typed: TYPED, user: { extends: "typed", red: squad(3, "sniper") } },
  async (page) => {
    await page.getByRole("tab", { name: "Types" }).click();
    await press(page.locator("#panel"), "sniper");
    await press(page, "Rename type");
    await page.getByRole("dialog").getByLabel("name").fill("marksman");
    await press(page.getByRole("dialog"), "Rename");
    await page.getByText('"sniper" is still named in user.json').waitFor();
  },
);
