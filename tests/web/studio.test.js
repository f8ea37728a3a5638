// The studio, in a browser.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, skirmish, withPage } from "./browser.js";
import {
  drag,
  field,
  mapPixels,
  openFile,
  press,
  save,
  settled,
  startStudio,
  within,
} from "./studio.js";

const [studio, browser] = await Promise.all([startStudio("designs"), launch()]);
after(() => Promise.all([studio.stop(), browser.close()]));
// A reload before the folder has been read would break off that request, and count as a fault.
const started = (use) => (page) =>
  page.waitForSelector("#folder:not(:empty)").then(() => use(page));
const inStudio = (name, use) => test(name, () => withPage(browser, studio.url, started(use)));
const card = (page, place) => page.locator(`.world [data-node="${place}"]`);
const pick = (page, name) =>
  page.locator("#completion").getByRole("option", { name, exact: true }).first().click();

inStudio(
  "a level and a brain are built by clicks alone, and run from the command line",
  async (page) => {
    await press(page, "New brain");
    await press(page, "Create");
    await press(page, "Add node");
    await press(page.getByRole("dialog"), "do");
    await settled(page);
    await field(page, "do").click({ clickCount: 3 });
    await pick(page, "face");
    await pick(page, "enemy_base");
    await page.locator("#top h1").click();
    await settled(page);
    await field(page, "if").click();
    await pick(page, "time");
    for (const key of "<2") await press(page.locator("#completion"), key);
    await page.locator("#top h1").click();
    await settled(page);
    await drag(
      page,
      await within(card(page, "root.reactive_selector[3]")),
      await within(card(page, "root.reactive_selector[0]"), 0.5, 0.05),
    );
    await save(page);
    assert.deepEqual(studio.json("brain.json").root.reactive_selector[0], {
      do: "face(enemy_base)",
      if: "time < 2",
    });

    await press(page, "New level");
    await press(page, "Create");
    await field(page, "red brain").selectOption("brain");
    const at = await mapPixels(page, 32, 20);
    await press(page, "Wall");
    await drag(page, at(10.5, 2.5), at(10.5, 6.5));
    await press(page, "Water");
    await drag(page, at(1.5, 1.5), at(5.5, 1.5));
    await press(page, "Undo");
    await press(page, "tank");
    await page.mouse.click(...at(7.5, 15.5));
    await settled(page);
    await press(page, "Select");
    await drag(page, at(7.5, 15.5), at(8.5, 16.5));
    const [x, y] = at(9, 16.5);
    await drag(page, [x + 25, y - 7], at(8.5, 19));
    await press(page, "Mirror");
    await press(page.getByRole("dialog"), "Mirror");
    await save(page);

    const { map, red, blue } = studio.json("level.json");
    assert.deepEqual([map[1], map[2].indexOf("#"), map[13].indexOf("#")], [".".repeat(32), 10, 21]);
    assert.deepEqual(red.agents[1], { type: "tank", at: [8.5, 16.5], facing: 90 });
    assert.deepEqual(blue.agents[1], { type: "tank", at: [23.5, 3.5], facing: 270 });
    skirmish("run", "designs/level.json", "--games", 1);
    assert.match(skirmish("log", 1, "--agent", "red.tank1"), /face/);

    await press(page, "Play");
    await page.frameLocator("iframe").locator("canvas").first().waitFor();
  },
);

inStudio(
  "one agent's stat and brain go into a variant, and follow it when another is deleted",
  async (page) => {
    const squad = (x) => ({
      base: [x, 2],
      agents: [4, 6, 8].map((y) => ({ type: "soldier", at: [x, y] })),
    });
    const layout = {
      objective: "hold",
      map: Array(12).fill(".".repeat(24)),
      red: squad(3),
      blue: squad(21),
    };
    studio.write("layout.json", layout);
    await page.reload();
    await openFile(page, "layout");
    const at = await mapPixels(page, 24, 12);
    await page.mouse.click(...at(3, 8));
    await field(page, "brain").selectOption("fsm");
    await settled(page);
    await field(page, "speed").fill("1.5");
    await page.keyboard.press("Enter");
    await drag(page, at(1, 3.5), at(5, 7));
    await press(page, "Delete");
    await drag(page, at(12, 2), at(12, 7));
    await press(page, "Save a variant");
    await press(page, "Create");
    await page.locator("#top h1").getByText("layout-variant").waitFor();
    assert.deepEqual(studio.json("layout.json"), layout);
    assert.deepEqual(studio.json("layout-variant.json"), {
      extends: "layout",
      props: [{ tags: ["zone"], at: [12, 7], radius: 4 }],
      red: { agents: [{ type: "soldier", at: [3, 8], speed: 1.5 }], ai: { soldier1: "fsm" } },
    });
    skirmish("check", "designs/layout-variant.json");
  },
);

inStudio("hostile names stay text, errors land on their node, and states connect", async (page) => {
  const name = "</script><b>x";
  const file = "<img src=x onerror=alert(1)>";
  studio.write(`${file}.json`, {
    method: "fsm",
    initial: name,
    states: { [name]: { do: "atack(base)" }, rest: { do: "idle" } },
  });
  await page.reload();
  await openFile(page, file);
  const first = card(page, `states.${name}`);
  assert.equal(await first.locator("header b").textContent(), name);
  assert.match(await first.locator(".bad").textContent(), /did you mean "attack"/);
  assert.equal(await page.locator("img, b b").count(), 0);
  await drag(page, await within(card(page, "states.rest"), 1), await within(first));
  await settled(page);
  await first.click();
  await field(page, "called").fill("fight");
  await page.keyboard.press("Enter");
  await save(page);
  const { initial, states } = studio.json(`${file}.json`);
  assert.deepEqual([initial, states.rest.next], ["fight", [{ on: "end", to: "fight" }]]);

  await press(page, "Undo");
  studio.write(`${file}.json`, { do: "wander" });
  await press(page, "Save");
  await page.getByText("has changed on disk").waitFor();
  assert.deepEqual(studio.json(`${file}.json`), { do: "wander" });
});

inStudio("curves are dragged, rules are a table, and nodes are edited together", async (page) => {
  const rules = { method: "rules", rules: [{ if: "ammo > 0", do: "wander" }], score: 0.1 };
  const option = { do: "attack(nearest_enemy)", considerations: [{ input: "health / 100" }] };
  studio.write("mixed.json", { method: "utility", options: [option, rules] });
  await page.reload();
  await openFile(page, "mixed");
  await card(page, "options[0]").click();
  await settled(page);
  await page.locator('.curve polyline[points*=","]').waitFor();
  await drag(
    page,
    await within(page.getByLabel("to handle")),
    await within(page.locator(".curve")),
  );
  await settled(page);
  await press(page, "Copy");
  await press(page, "Paste");
  await settled(page);
  await card(page, "options[0]").click({ modifiers: ["Shift"] });
  await field(page, "if").fill("under_f");
  for (let i = 0; i < 2; i++) await page.keyboard.press("Enter");
  await settled(page);
  await card(page, "options[2]").click();
  await press(page, "Add a rule");
  await press(page.locator(".rules tr").nth(2), "Move up");
  await save(page);
  const edited = {
    ...option,
    considerations: [{ input: "health / 100", to: 0.5 }],
    if: "under_fire",
  };
  assert.deepEqual(studio.json("mixed.json").options, [
    edited,
    edited,
    { ...rules, rules: [{ do: "idle" }, ...rules.rules] },
  ]);
});
