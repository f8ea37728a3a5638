// Seeded random edits of a level through the page, held to four properties: what is shown is played,
// what is typed is kept, renames keep the games, and undo gives back the bytes.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, withPage } from "./browser.js";
import { drag, field, mapPixels, openFile, press, save, settled, startStudio } from "./studio.js";
import { played, shown, type } from "./studio_level.js";

const SEEDS = (process.env.SEEDS ?? "1 3").split(" ").map(Number);
const STEPS = 9;
const LEVEL = `{
\t"note": "Spelled as the studio would not.",  "time_limit": 1.0e1,
\t"map": ${JSON.stringify(Array(12).fill(".G".repeat(12)))},
\t"objective": "capture_the_flag",
\t"types": {"sniper": {"range": 12.50, "max_health": 80}},
\t"red": {"base": [2, 1], "respawn": 2,
\t  "agents": [{"type": "sniper", "at": [2.5, 4.5], "max_health": 50}, {"type": "soldier", "at": [2.5, 7.5]},
\t             {"type": "sniper", "at": [2.5, 10.5]}],
\t  "ai": {"default": "fsm", "sniper2": "rules"}, "set": {"sniper.max_health": 300}},
\t"blue": {"base": [22, 1],
\t  "agents": [{"type": "soldier", "at": [21.5, 4.5]}, {"type": "soldier", "at": [21.5, 7.5]},
\t             {"type": "tank", "at": [21.5, 10.5]}],
\t  "ai": {"tank": "utility", "set": {"soldier2": {"max_health": 120}}}}
}
`;

const [studio, browser] = await Promise.all([startStudio("random"), launch()]);
after(() => Promise.all([studio.stop(), browser.close()]));

function picker(seed) {
  let state = Math.imul(seed, 0x9e3779b9);
  return (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[Math.floor((state / 2 ** 32) * choices.length)];
  };
}

async function editAtRandom(page, name, pick) {
  const at = await mapPixels(page, 24, 12);
  const file = `${name}.json`;
  const status = page.locator("#top").getByRole("status");
  const play = async () => {
    await settled(page);
    if ((await status.innerText()) !== "saved") await save(page);
    return played(`random/${file}`);
  };
  // In the order of the engine's roster.
  const spots = () =>
    ["red", "blue"].flatMap((side) => studio.json(file)[side].agents.map((agent) => agent.at));
  const freeSpot = () => {
    const all = [2.5, 5.5, 8.5, 15.5, 18.5, 21.5].flatMap((x) =>
      [4.5, 7.5, 10.5].map((y) => [x, y]),
    );
    return pick(all.filter(([x, y]) => !spots().some(([a, b]) => Math.hypot(x - a, y - b) < 2.5)));
  };
  const tool = (label) => press(page.locator(".palette"), label);
  const select = async (index) => {
    await tool("Select");
    await page.mouse.click(...at(...spots()[index]));
  };
  const fill = async (label, text) => {
    await page.getByRole("dialog").getByLabel("name").fill(text);
    await press(page.getByRole("dialog"), label);
  };
  const withoutName = (agents) => agents.map(({ brain, max_health }) => [brain, max_health]);
  let [last, ownType, count] = [await play(), "sniper", 0];

  // Each gets an agent's index, and may return what must hold for the level after it.
  const edits = {
    async typeHealth(index) {
      const health = 130 + ++count;
      await select(index);
      await field(page, "max_health").fill(`${health}`);
      await pick([
        () => page.keyboard.press("Enter"),
        () => page.keyboard.press("Tab"),
        () => page.mouse.click(...at(12, 11.5)),
        () => tool("Wall"),
      ])();
      const wanted = last.agents.map((agent, i) => (i === index ? health : agent.max_health));
      return ({ agents }) =>
        assert.deepEqual(
          agents.map((agent) => agent.max_health),
          wanted,
        );
    },
    async chooseBrain(index) {
      const brain = pick(["bt", "fsm", "rules"]);
      await select(index);
      await field(page, "brain").selectOption(brain);
      const wanted = last.agents.map((agent, i) => (i === index ? brain : agent.brain));
      return ({ agents }) =>
        assert.deepEqual(
          agents.map((agent) => agent.brain),
          wanted,
        );
    },
    async renameAgent(index) {
      await select(index);
      await type(page, "name", `hero${++count}`);
      return ({ games }) => assert.deepEqual(games, last.games);
    },
    async renameType() {
      await tool("Select");
      await page.getByRole("tab", { name: "Types" }).click();
      await press(page.locator("#panel"), ownType);
      await press(page, "Rename type");
      await fill("Rename", (ownType = `kind${++count}x`));
      return ({ games }) => assert.deepEqual(games, last.games);
    },
    async retype(index) {
      await select(index);
      await field(page, "type").selectOption(pick(["soldier", "scout", ownType]));
    },
    async move(index) {
      await tool("Select");
      await drag(page, at(...spots()[index]), at(...freeSpot()));
      return ({ agents }) => assert.deepEqual(agents, last.agents);
    },
    async remove(index) {
      const { squad } = last.agents[index];
      if (last.agents.filter((agent) => agent.squad === squad).length < 2) return;
      await select(index);
      await page.keyboard.press("Delete");
      return ({ agents }) =>
        assert.deepEqual(withoutName(agents), withoutName(last.agents.toSpliced(index, 1)));
    },
    async place() {
      await tool(pick(["red", "blue"]));
      await tool(pick(["tank", ownType]));
      await page.mouse.dblclick(...at(...freeSpot()));
      return ({ agents }) => assert.equal(agents.length, last.agents.length + 1);
    },
    async furnish() {
      await tool(pick(["Wall", "Cover", "Prop", "Flag"]));
      await page.mouse.click(...at(pick([10.5, 11.5, 12.5, 13.5]), pick([0.5, 1.5, 2.5])));
      return ({ agents }) => assert.deepEqual(agents, last.agents);
    },
    async mirror() {
      // Agents on both sides of the middle could land on each other's images.
      const reds = studio.json(file).red.agents;
      if (reds.some((agent) => agent.at[0] > 12)) return;
      await tool("Mirror");
      await press(page.getByRole("dialog"), "Mirror");
      return ({ agents }) => {
        const [red, blue] = [agents.slice(0, reds.length), agents.slice(reds.length)];
        assert.deepEqual(...[red, blue].map((side) => side.map((agent) => agent.max_health)));
      };
    },
  };

  const done = [];
  for (let step = 0; step < STEPS; step++) {
    done.push(pick(Object.keys(edits)));
    try {
      const check = await edits[done.at(-1)](pick([...last.agents.keys()]));
      const now = await play();
      check?.(now);
      last = now;
      const index = pick([...now.agents.keys()]);
      await select(index);
      const { name: title, brain, max_health } = now.agents[index];
      await page.locator("#panel h2").getByText(title, { exact: true }).waitFor();
      assert.deepEqual(
        [await shown(page, "brain"), await shown(page, "max_health")],
        [brain, `${max_health}`],
      );
    } catch (cause) {
      throw new Error(`after ${done.join(", ")}: ${cause.message}\n${studio.text(file)}`, {
        cause,
      });
    }
  }
  assert.notEqual(studio.text(file), LEVEL);
  for (let step = 0; step < STEPS; step++) await page.keyboard.press("Control+z");
  await play();
  assert.equal(studio.text(file), LEVEL);
}

for (const seed of SEEDS) {
  studio.write(`level${seed}.json`, LEVEL);
  test(`random edits of a level, seed ${seed}`, () =>
    withPage(browser, studio.url, async (page) => {
      await openFile(page, `level${seed}`);
      await editAtRandom(page, `level${seed}`, picker(seed));
    }));
}
