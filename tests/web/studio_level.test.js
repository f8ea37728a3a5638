// The level editor, on the edits that could damage a level or show what isn't played.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, skirmish, withPage } from "./browser.js";
import { drag, field, mapPixels, openFile, press, save, settled, startStudio } from "./studio.js";
import { FLOOR, played, shown, type } from "./studio_level.js";

const [studio, browser] = await Promise.all([startStudio("levels"), launch()]);
after(() => Promise.all([studio.stop(), browser.close()]));

const squad = (x) => ({
  base: [x, 2],
  agents: [5, 7].map((y) => ({ type: "soldier", at: [x, y] })),
});
const PLAIN = { map: FLOOR, time_limit: 20, red: squad(3), blue: squad(21) };
const inDialog = (page, name) => press(page.getByRole("dialog"), name);
const problems = (page) => page.locator("#problems").innerText();

// `use` gets the page, the pixels of a point on the map, and a function that saves and reads the file.
function onLevel(title, name, level, use) {
  studio.write(`${name}.json`, level);
  const edit = async (page) => {
    await openFile(page, name);
    const saved = () => save(page).then(() => studio.json(`${name}.json`));
    await use(page, await mapPixels(page, 24, 12), saved);
  };
  test(title, () =>
    withPage(browser, studio.url, edit, { viewport: { width: 1280, height: 800 } }),
  );
}

onLevel(
  "default flags are dragged by the pole, typed, and kept when another is placed",
  "flags",
  { ...PLAIN, objective: "capture_the_flag" },
  async (page, at, saved) => {
    const flag = (side, place) => ({ tags: ["flag"], squad: side, at: place, radius: 1.5 });
    await drag(page, at(3, 2), at(6, 4));
    await type(page, "x", 8);
    let level = await saved();
    assert.deepEqual(
      [level.props, level.red],
      [[flag("red", [8, 4]), flag("blue", [21, 2])], PLAIN.red],
    );

    for (let i = 0; i < 2; i++) await press(page, "Undo");
    await press(page, "Flag");
    await page.mouse.dblclick(...at(5.5, 9.5));
    await press(page, "Select");
    await drag(page, at(20.4, 2.3), at(19.4, 3.3));
    level = await saved();
    assert.deepEqual(level.props, [flag("red", [5.5, 9.5]), flag("blue", [21, 2])]);
    assert.deepEqual(level.blue.base, [20, 3]);
  },
);

const CAVES = { ...PLAIN, map: { generate: "caves", size: [24, 12], seed: 1, clearing: 1 } };
studio.write("sound.json", CAVES);
onLevel(
  "a generated map is painted alike with and without an error elsewhere",
  "caves",
  { ...CAVES, objective: "gather" },
  async (page, at, saved) => {
    assert.match(await problems(page), /needs a mine/);
    await press(page, "Water");
    await page.mouse.click(...at(12.5, 6.5));
    const { map } = await saved();
    await openFile(page, "sound");
    await press(page, "Water");
    await page.mouse.click(...at(12.5, 6.5));
    await save(page);
    assert.deepEqual(map, studio.json("sound.json").map);
    assert.match(map.join(""), /#.*~/);
  },
);

const RAGGED = FLOOR.with(0, "..@@").with(9, `T${".".repeat(23)}`);
onLevel(
  "a map with a short row is kept by painting, and mended by resizing",
  "ragged",
  { ...PLAIN, map: RAGGED },
  async (page, at, saved) => {
    await press(page, "Wall");
    await page.mouse.click(...at(2.5, 9.5));
    const painted = RAGGED.with(9, `T.#${".".repeat(21)}`);
    assert.deepEqual((await saved()).map, painted);
    await press(page, "Resize the map");
    await inDialog(page, "Resize");
    assert.deepEqual((await saved()).map, painted.with(0, "..@@".padEnd(24, ".")));
  },
);

onLevel(
  "a map that can't be read is never painted over",
  "lost",
  { ...PLAIN, map: "nowhere.map" },
  async (page, at) => {
    await press(page, "Wall");
    await page.mouse.click(...at(12, 6));
    await page.getByText("this would replace it").waitFor();
    await type(page, "map", "arena");
    await page.getByText("48 by 32").waitFor();
  },
);

const FAULTS = [
  { extends: "nothing" },
  { map: 5, props: 5, doors: "x", types: [], objective: 7, neutral: "x" },
  { map: [5, "..", null], props: [5, { at: "x" }, { at: [[1]] }], doors: [{ size: "x" }, 5] },
  { map: { generate: "maze", size: [8, 8] }, props: [{ tags: "x", at: [900, 900] }] },
  { map: {}, blue: { base: "x", ai: 5, set: 5, agents: [5, { count: "x" }, { type: "nobody" }] } },
  { blue: { base: [21, 2], agents: [{ type: "tank", count: -1 }] } },
];
FAULTS.forEach((fault, i) => studio.write(`faulty${i}.json`, { ...PLAIN, ...fault }));
onLevel("a level's agents are shown whatever its errors", "plain", PLAIN, async (page) => {
  for (const i of FAULTS.keys()) {
    await openFile(page, `faulty${i}`);
    assert.notEqual(await problems(page), "");
    await page.getByText("red squad of 2").waitFor();
    await page.keyboard.press("Control+a");
    await page.locator("#panel h2", { hasText: /^\d agents$/ }).waitFor();
    assert.equal(await field(page, "speed").count(), 1);
  }
});

onLevel(
  "mirroring makes a lopsided level valid and even, and a second time changes nothing",
  "lopsided",
  {
    ...PLAIN,
    red: { ...squad(3), respawn: 2, lives: 2, set: { "all.damage": 30, soldier2: { at: [4, 9] } } },
    blue: {
      base: [21, 2],
      agents: [{ type: "tank", name: "anvil" }],
      ai: { anvil: "fsm" },
      set: { "anvil.speed": 1 },
    },
    neutral: {
      base: [8, 10],
      hostile_to: ["blue"],
      agents: [
        { type: "scout", count: 2 },
        { type: "tank", at: [18, 9] },
      ],
      ai: { scout2: "fsm", tank: "rules" },
    },
    props: [{ name: "kit", at: [6, 1], touch: { heal: 50, affects: ["red"] } }],
    triggers: [{ if: "time > 3", affects: ["blue"], damage: 20 }],
  },
  async (page, _, saved) => {
    await press(page, "Mirror");
    await inDialog(page, "Mirror");
    const { blue, neutral, props, triggers } = await saved();
    assert.deepEqual(blue, {
      base: [21, 10],
      agents: [7, 5].map((y) => ({ type: "soldier", at: [21, y] })),
      ai: "bt",
      ...{ respawn: 2, lives: 2, set: { "all.damage": 30, soldier2: { at: [20, 3] } } },
    });
    assert.deepEqual([neutral.base, neutral.agents.length], [[12, 6], 4]);
    assert.deepEqual(neutral.ai, { scout2: "fsm", scout4: "fsm" });
    assert.deepEqual(props[1], {
      at: [18, 11],
      touch: { heal: 50, affects: ["blue"] },
      tags: ["kit"],
    });
    assert.deepEqual(triggers[1].affects, ["red"]);
    const winners = played("levels/lopsided.json", 200).games.map(({ winner }) => winner);
    const [reds, blues] = [0, 1].map((side) => winners.filter((one) => one === side).length);
    assert.ok(
      reds > 20 && Math.abs(reds - blues) < 3 * Math.sqrt(reds + blues),
      `${reds}:${blues}`,
    );

    const once = studio.json("lopsided.json");
    await settled(page);
    await press(page, "Mirror");
    await inDialog(page, "Mirror");
    await type(page, "time_limit", 21);
    assert.deepEqual(await saved(), { ...once, time_limit: 21 });
  },
);

studio.write("hunter.json", { do: "attack(nearest(enemy and brute))" });
onLevel(
  "types are made after an undo, renamed with all that names them, and deleted",
  "types",
  {
    ...PLAIN,
    types: { sniper: { extends: "scout", range: 15 }, brute: { extends: "sniper" } },
    red: {
      base: [3, 2],
      agents: [{ type: "sniper", count: 2 }],
      ai: { sniper: "fsm", switches: [{ who: "sniper2", if: "time > 1", to: "hunter" }] },
      set: { "sniper1.speed": 1 },
    },
    triggers: [{ if: "total(sniper) > 1", affects: ["not sniper"], damage: 5 }],
  },
  async (page, _, saved) => {
    const before = played("levels/types.json").games;
    const panel = page.locator("#panel");
    const rename = async (from, to) => {
      await press(panel, from);
      await press(page, "Rename type");
      await page.getByRole("dialog").getByLabel("name").fill(to);
      await inDialog(page, "Rename");
    };
    await page.getByRole("tab", { name: "Types" }).click();
    for (const name of ["New type", "Create", "Undo", "New type", "Create"])
      await press(page, name);
    assert.deepEqual((await saved()).types.custom, { extends: "soldier" });
    await press(page, "Delete type");
    await rename("sniper", "archer");
    assert.doesNotMatch(JSON.stringify(await saved()), /sniper|custom/);
    assert.deepEqual(played("levels/types.json").games, before);

    await rename("brute", "ogre");
    await page.getByText(/would break .*hunter/).waitFor();
    await press(page, "Close");
    await press(panel, "archer");
    await press(page, "Delete type");
    await inDialog(page, "Delete");
    await page.getByText(/would break .*triggers/).waitFor();
  },
);

studio.write("parent.json", {
  ...PLAIN,
  objective: { type: "hold", win_at: 7 },
  variables: { night: 1 },
  red: { ...squad(3), ai: "fsm,soldier2=rules", set: { "all.max_health": 300 }, respawn: 3 },
  neutral: { base: [12, 10], agents: [{ type: "tank", at: [12, 7] }] },
});
onLevel(
  "a variant shows what it inherits, and its edits take effect or are refused",
  "child",
  { extends: "parent", objective: { type: "assault" }, variables: { rain: 2 } },
  async (page, at, saved) => {
    assert.equal(await shown(page, "red brain"), "fsm");
    assert.equal(await shown(page, "win_at"), "10");
    const names = page.locator("#panel").getByLabel("called");
    const called = await names.evaluateAll((boxes) => boxes.map((box) => box.value));
    assert.deepEqual(called, ["night", "rain", "all.max_health"]);
    await names.first().fill("dusk");
    await page.keyboard.press("Enter");
    await page.getByText("variables.night comes from").waitFor();
    await type(page, "respawn", "");
    await page.getByText("red.respawn comes from").waitFor();
    await page.mouse.click(...at(3, 7));
    assert.deepEqual(
      [await shown(page, "brain"), await shown(page, "max_health")],
      ["rules", "300"],
    );
    await type(page, "max_health", 50);
    await page.mouse.click(...at(12, 10));
    await press(page, "Delete");
    await saved();
    const { agents } = played("levels/child.json");
    assert.deepEqual(
      agents.map(({ max_health }) => max_health),
      [300, 50, 100, 100],
    );
  },
);

studio.write("uneven.json", { ...PLAIN, blue: { ...squad(21), respawn: 3 } });
onLevel(
  "a variant is mirrored only if that makes it even",
  "evened",
  { extends: "uneven", red: { ai: { soldier2: "fsm" }, set: { "all.max_health": 70 } } },
  async (page, _, saved) => {
    await press(page, "Mirror");
    await inDialog(page, "Mirror");
    await page.getByText("blue.respawn comes from").waitFor();
    await press(page, "Close");
    await page
      .locator("#panel section", { hasText: "red squad" })
      .getByText("more settings")
      .click();
    await type(page, "respawn", 5);
    await press(page, "Mirror");
    await inDialog(page, "Mirror");
    assert.equal((await saved()).blue.respawn, 5);
    const agents = played("levels/evened.json").agents.map(
      (one) => `${one.brain} ${one.max_health}`,
    );
    assert.deepEqual(agents, ["bt 70", "fsm 70", "bt 70", "fsm 70"]);
  },
);

onLevel(
  "a double click places one agent, and a formation keeps its shape at the edge",
  "edge",
  PLAIN,
  async (page, at, saved) => {
    await press(page, "tank");
    await page.mouse.dblclick(...at(1.5, 9.5));
    await press(page, "Select");
    await drag(page, at(0.2, 4), at(5, 11));
    for (let i = 0; i < 4; i++) await page.keyboard.press("ArrowLeft");
    const places = (await saved()).red.agents.map((agent) => agent.at);
    assert.deepEqual(places, [
      [2, 5],
      [2, 7],
      [0.5, 9.5],
    ]);
    skirmish("check", "levels/edge.json");
  },
);
