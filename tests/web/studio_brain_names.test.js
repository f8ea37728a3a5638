// Named expressions, typed parameters, labels, facts and policies in the brain editor.
import assert from "node:assert/strict";
import { resolve } from "node:path";
import { after } from "node:test";
import { launch, run, skirmish } from "./browser.js";
import { field, fields, openFile, press, save, settled, startStudio } from "./studio.js";
import { choose, hashes, shipped, testsIn, type } from "./studio_brains.js";

const [studio, browser] = await Promise.all([startStudio("named"), launch()]);
after(() => Promise.all([studio.stop(), browser.close()]));
const withFiles = testsIn(studio, browser);
const saved = (page, name) => save(page).then(() => studio.json(`${name}.json`));
const called = (page, name) => fields(page, "called").filter({ hasText: name }).first();

const HUNTER = {
  params: {
    low: { value: 160, type: "whole" },
    rally: { value: "far", choices: ["far", "base"] },
  },
  define: { far: "enemy_base", weak: "it.health < low", prey: "nearest(enemy and weak)" },
  method: "utility",
  options: [
    {
      for_each: "enemy",
      score: 2,
      sequence: [{ if: "weak and exists(prey)" }, { do: "attack(it)" }],
    },
    { score: 1, sequence: [{ do: "move_to(rally)" }] },
  ],
};

withFiles("branches split off with named expressions and choices", { HUNTER }, async (page) => {
  const expected = hashes("named/HUNTER.json");
  for (const place of ["options[0]", "options[1]"]) {
    await choose(page, place);
    await press(page, "Make a subtree");
  }
  const brain = await saved(page, "HUNTER");
  assert.deepEqual(brain.define, { far: "enemy_base" });
  assert.deepEqual(brain.subtrees.part2.params.rally, HUNTER.params.rally);
  assert.deepEqual(hashes("named/HUNTER.json"), expected);
  assert.doesNotMatch(skirmish("check", "named/HUNTER.json"), /warning/);
});

withFiles(
  "names are renamed and completed, and a parameter's users are told of",
  { hunter: HUNTER, user: { use: "hunter", with: { low: 50 } } },
  async (page) => {
    await type(called(page, "weak"), "frail");
    await type(called(page, "far"), "away");
    await type(called(page, "low"), "limit");
    await page.getByText('"low" is still named in user.json').waitFor();
    await type(fields(page, "choices").last(), "away, point(3, 4)");
    await choose(page, "options[1]");
    await type(field(page, "if"), "");
    await field(page, "if").pressSequentially("not exists(pre");
    await page.keyboard.press("Tab");
    await page.keyboard.type(")");
    const { params, define, options } = await saved(page, "hunter");
    assert.deepEqual(params.rally, { value: "away", choices: ["away", "point(3, 4)"] });
    assert.deepEqual(Object.values(define), [
      "enemy_base",
      "it.health < limit",
      "nearest(enemy and frail)",
    ]);
    assert.equal(options[1].if, "not exists(prey)");
    skirmish("check", "named/hunter.json");
  },
);

const OTHER = { params: { low: 5 }, define: { weak: "it.health < low" } };
withFiles(
  "a pasted name that reads another parameter is no longer the same",
  {
    from: HUNTER,
    into: {
      ...OTHER,
      method: "utility",
      options: [{ score: "count(enemy and weak)", do: "idle" }],
    },
  },
  async (page) => {
    await choose(page, "options[0]");
    await press(page, "Copy");
    await openFile(page, "into");
    await press(page, "Paste");
    assert.deepEqual((await saved(page, "into")).define, {
      weak: "it.health < low",
      weak2: "it.health < low2",
      prey: "nearest(enemy and weak2)",
    });
  },
);

withFiles(
  "a plain parameter becomes a switch",
  { plain: { params: { bold: 1 }, if: "bold", do: "wander" } },
  async (page) => {
    await press(page, "More settings");
    await settled(page);
    await type(field(page, "value"), "true");
    await field(page, "type").selectOption("switch");
    assert.deepEqual((await saved(page, "plain")).params, {
      bold: { value: true, type: "switch" },
    });
  },
);

const DECIDER = JSON.parse(shipped("decider"));
DECIDER.root.first_valid[0].if = "carrying and not state.busy.fleeing or state.busy and false";
withFiles("a decider's labels are renamed with their references", { DECIDER }, async (page) => {
  const expected = hashes("named/DECIDER.json");
  await choose(page, "");
  await type(field(page, "states"), "work.fighting, work.helping, work.running, work.carrying");
  const brain = await saved(page, "DECIDER");
  assert.equal(
    brain.root.first_valid[0].if,
    "carrying and not state.work.running or state.work and false",
  );
  assert.deepEqual(hashes("named/DECIDER.json"), expected);
});

const PLANNER = {
  method: "goap",
  facts: { ally_hurt: false },
  goals: { rest: { wants: { ally_hurt: true } } },
  actions: { wait: { do: "wait(1)", gives: { ally_hurt: true } } },
};
withFiles(
  "a planner's action is pasted with its facts",
  { goap: shipped("goap"), PLANNER },
  async (page) => {
    await choose(page, "actions.heal");
    await press(page, "Copy");
    await openFile(page, "PLANNER");
    await press(page, "Paste");
    const { params, facts, actions } = await saved(page, "PLANNER");
    assert.deepEqual(actions.heal.gives, { ally_hurt2: false });
    assert.equal(facts.ally_hurt2, JSON.parse(shipped("goap")).facts.ally_hurt);
    assert.deepEqual(Object.keys(params), ["heal_below"]);
    skirmish("check", "named/PLANNER.json");
  },
);

const POLICY = {
  params: { soon: 2 },
  method: "neural",
  weights: "policy",
  spaces: {
    observations: ["time"],
    actions: [{ do: "wander", if: "time < soon" }, { do: "idle" }],
  },
};
run(
  "python3",
  "-B",
  resolve("tests/cli/support/weights.py"),
  "named/policy.safetensors",
  1,
  "weight=2x1",
);
withFiles("a policy finds its weights, and its actions are edited", { POLICY }, async (page) => {
  assert.equal(await page.locator("#problems").innerText(), "");
  await type(called(page, "soon"), "early");
  await choose(page, "");
  await type(fields(page, "do").last(), "explore");
  assert.deepEqual((await saved(page, "POLICY")).spaces.actions, [
    { do: "wander", if: "time < early" },
    { do: "explore" },
  ]);
  await type(field(page, "weights"), "missing");
  assert.match(await page.locator("#problems").innerText(), /no weights "missing"/);
});
