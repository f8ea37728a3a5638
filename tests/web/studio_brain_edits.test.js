// Edits to brains through the page, one kind at a time.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { after } from "node:test";
import { launch, skirmish } from "./browser.js";
import {
  drag,
  field,
  fields,
  openFile,
  press,
  save,
  settled,
  startStudio,
  within,
} from "./studio.js";
import { card, choose, hashes, shipped, testsIn, type } from "./studio_brains.js";

const [studio, browser] = await Promise.all([startStudio("brains"), launch()]);
after(() => Promise.all([studio.stop(), browser.close()]));
const withFiles = testsIn(studio, browser);
const saved = (page, name) => save(page).then(() => studio.json(`${name}.json`));
const IDLE = { do: "idle" };

async function changeKind(page, kind) {
  await press(page, "Change kind");
  await press(page.getByRole("dialog"), kind);
}

// The levels of the brains that need their tags and variables, or are slow with a whole squad.
const HOMES = {
  burglar: "burglary",
  dog: "farm",
  hen: "farm",
  snake: "farm",
  ghost: "ghosts",
  runner: "ghosts",
  search: "duel",
  troll: "lair",
  "troll-bt": "lair",
};
const SHIPPED = readdirSync("scenarios/brains")
  .filter((file) => file.endsWith(".json"))
  .map((file) => file.slice(0, -".json".length));

function assertSameGames(name, variants) {
  const expected = hashes(name, HOMES[name]);
  for (const [label, text] of variants) {
    studio.write(".variant.json", text);
    assert.deepEqual(hashes("brains/.variant.json", HOMES[name]), expected, `${name}: ${label}`);
  }
}

withFiles(
  "every branch of every shipped brain splits off and plays the same",
  { any: IDLE },
  async (page) => {
    let count = 0;
    for (const name of SHIPPED) {
      const variants = await page.evaluate(async (text) => {
        const { Doc } = await import("#studio/files/doc.js");
        const { flatten, readTree } = await import("#studio/brain/nodes.js");
        const { canSplitOff, splitOff } = await import("#studio/brain/subtrees.js");
        const fresh = () => new Doc("split.json", "brain", text, "");
        const nodes = flatten(readTree(fresh().root)).filter(canSplitOff);
        const split = (doc, { id }) => {
          splitOff(
            doc,
            flatten(readTree(doc.root)).find((node) => node.id === id),
          );
          return doc;
        };
        // Each branch alone, and then every node at once, from the leaves up.
        const branches = nodes.filter((node) => node.children.length > 0);
        return [
          ...branches.map((node) => [node.id, split(fresh(), node).text]),
          ["all", nodes.reduceRight(split, fresh()).text],
        ];
      }, shipped(name));
      assertSameGames(name, variants);
      count += variants.length;
    }
    assert.notDeepEqual(hashes("bt"), hashes("fsm"));
    assert.ok(count > 50, `${count}`);
  },
);

withFiles(
  "every shipped brain plays the same with all its names changed, and pasted elsewhere",
  { any: IDLE },
  async (page) => {
    for (const name of SHIPPED) {
      const variants = await page.evaluate(async (text) => {
        const { Doc } = await import("#studio/files/doc.js");
        const { items, renamed } = await import("#studio/files/json.js");
        const { flatten, readTree } = await import("#studio/brain/nodes.js");
        const { paste } = await import("#studio/brain/paste.js");
        const { redirectReferences } = await import("#studio/brain/references.js");
        const doc = new Doc("renamed.json", "brain", text, "");
        const nodes = flatten(readTree(doc.root));
        // When to think is a setting of the whole file, and no part of a branch.
        const empty = JSON.stringify({ think: JSON.parse(text).think, sequence: [] });
        const copy = new Doc("pasted.json", "brain", empty, "");
        const parent = readTree(copy.root);
        paste(copy, { path: doc.path, nodes: [nodes[0]] }, { parent, slot: parent.kind.keys[0] });

        const keys = [
          "params",
          "define",
          "variables",
          "squad_variables",
          "messages",
          "facts",
          "inputs",
          "outputs",
          "states",
          "subtrees",
        ];
        const rename = (table) => {
          for (const [key] of doc.get(table) instanceof Map ? items(doc.get(table)) : []) {
            if (/puts$/.test(table.at(-1))) rename([...table, key, "sets"]);
            redirectReferences(doc, [...table, key], `my_${key}`);
            doc.set(table, renamed(doc.get(table), key, `my_${key}`));
          }
        };
        for (const { path } of nodes.reverse()) keys.forEach((key) => rename([...path, key]));
        return [doc, copy].map((made) => [made.path, made.text]);
      }, shipped(name));
      assertSameGames(name, variants);
    }
  },
);

const CHASE =
  "distance(it) < 12 and count(enemy and it.health > prey.health) < 3 and state_time < 9";
const HUNTER = {
  method: "fsm",
  initial: "hunt",
  states: {
    hunt: {
      method: "utility",
      options: [
        {
          for_each: "enemy",
          as: "prey",
          score: "200 - it.health",
          test: CHASE,
          then: { do: "attack(it)" },
          else: { do: "flee(prey)" },
        },
        { score: 0.1, do: "move_to(enemy_base)" },
      ],
    },
  },
};
withFiles(
  "a subtree is handed the candidate and the state's clock",
  { hunter: HUNTER },
  async (page) => {
    const expected = hashes("brains/hunter.json");
    await choose(page, "states.hunt.options[0]");
    await type(field(page, "as"), "mark");
    await press(page, "Make a subtree");
    const { states, subtrees } = await saved(page, "hunter");
    assert.deepEqual(states.hunt.options[0].with, {
      target: "it",
      mark: "mark",
      state_time: "state_time",
    });
    assert.match(subtrees.part.test, /^distance\(target\).* it\.health > mark\.health/);
    assert.deepEqual(hashes("brains/hunter.json"), expected);
  },
);

const CAUTIOUS = {
  params: { near: 8 },
  variables: { post: "nothing" },
  subtrees: {
    avoid: { params: { gap: 5 }, if: "distance(nearest_enemy) < gap", do: "flee(nearest_enemy)" },
  },
  reactive_selector: [
    {
      name: "advance",
      reactive_selector: [
        {
          if: "not exists(post)",
          sequence: [{ set: { post: "position(self)" } }, { do: "wait(0.1)" }],
        },
        { use: "avoid", with: { gap: "near / 2" } },
        { if: "distance(nearest_enemy) < near", do: "move_to(post)" },
        { use: "advance" },
      ],
    },
  ],
};

withFiles(
  "references follow a new name, and a subtree hides no brain",
  { names: CAUTIOUS },
  async (page) => {
    const expected = hashes("brains/names.json");
    await type(fields(page, "called").nth(0), "nearest_enemy");
    await page.getByText('"nearest_enemy" means something else').waitFor();
    assert.equal(await fields(page, "called").nth(0).inputValue(), "near");
    await type(fields(page, "called").nth(0), "close");
    await type(fields(page, "called").nth(1), "home");
    await press(page.locator("#panel"), "avoid");
    await type(field(page, "called"), "space");
    await choose(page, "subtrees.avoid");
    await type(field(page, "called"), "shun");
    await press(page, "Whole brain");
    await choose(page, "reactive_selector[0]");
    await press(page, "Make a subtree");
    const brain = await saved(page, "names");
    assert.deepEqual(Object.keys(brain.subtrees), ["shun", "advance2"]);
    assert.deepEqual(brain.subtrees.advance2.reactive_selector[1], {
      use: "shun",
      with: { space: "close / 2" },
    });
    assert.deepEqual(brain.variables, { home: "nothing" });
    assert.deepEqual(hashes("brains/names.json"), expected);
  },
);

const TARGET = {
  params: { near: 1 },
  subtrees: { avoid: IDLE },
  reactive_selector: [{ if: "near > 5", use: "avoid" }],
};
withFiles(
  "a pasted branch brings what it needs, under free names",
  { from: CAUTIOUS, into: TARGET },
  async (page) => {
    await choose(page, "reactive_selector[0]");
    await press(page, "Copy");
    await openFile(page, "into");
    await press(page, "Paste");
    const brain = await saved(page, "into");
    assert.deepEqual(brain.params, { near: 1, near2: 8 });
    assert.deepEqual(Object.keys(brain.subtrees), ["avoid", "avoid2"]);
    assert.deepEqual(hashes("brains/into.json"), hashes("brains/from.json"));
  },
);

const linked = (to) => ({ do: "wander", next: [{ on: "end", to }] });
const MACHINE = { method: "fsm", initial: "a", states: { a: linked("b"), b: linked("a") } };
withFiles(
  "states are pasted with their links, named, and connected",
  { machine: MACHINE },
  async (page) => {
    await choose(page, "states.a");
    await choose(page, "states.b", "Shift+Space");
    await press(page, "Copy");
    await press(page, "Paste");
    await choose(page, "states.a2");
    await field(page, "called").fill("rest");
    await field(page, "if").click();
    await page.keyboard.type("time > 1 ");
    await page.keyboard.press("Enter");
    await settled(page);
    await card(page, "states.b").hover();
    await drag(
      page,
      await within(card(page, "states.b"), 1),
      await within(card(page, "states.rest")),
    );
    await settled(page);
    await type(fields(page, "if").last(), "enemies > 0");
    assert.deepEqual((await saved(page, "machine")).states, {
      a: linked("b"),
      b: {
        do: "wander",
        next: [
          { on: "end", to: "a" },
          { to: "rest", if: "enemies > 0" },
        ],
      },
      rest: { ...linked("b2"), if: "time > 1" },
      b2: linked("rest"),
    });
  },
);

const [FLEE, FIGHT] = [{ do: "flee(nearest_enemy)" }, { do: "attack(nearest_enemy)" }];
const TEST = { test: "under_fire", then: FLEE, else: FIGHT };
withFiles(
  "another kind keeps the children and the condition, or asks",
  { kinds: TEST },
  async (page) => {
    await choose(page, "");
    await changeKind(page, "test");
    await changeKind(page, "if then else");
    assert.deepEqual(await saved(page, "kinds"), {
      if_then_else: [{ if: "under_fire" }, FLEE, FIGHT],
    });
    await changeKind(page, "test");
    assert.deepEqual(await saved(page, "kinds"), TEST);
    await changeKind(page, "selector");
    await page.getByRole("dialog").getByText('test: "under_fire"').waitFor();
    await press(page, "Change and drop them");
    await changeKind(page, "fsm");
    assert.deepEqual(Object.values((await saved(page, "kinds")).states), [FLEE, FIGHT]);
    skirmish("check", "brains/kinds.json");
  },
);

const RULES = { method: "rules", rules: [FLEE, FIGHT, IDLE, { do: "wander" }] };
withFiles("Delete takes the rule that was moved", { table: RULES }, async (page) => {
  await press(page, "Select rule 3");
  await press(page.locator(".rules tr").nth(3), "Move up");
  await settled(page);
  await page.keyboard.press("Delete");
  await settled(page);
  await press(page, "Select rule 3");
  await press(page.locator(".rules tr").nth(3), "Move up");
  await press(page.locator(".tools"), "Delete");
  assert.deepEqual((await saved(page, "table")).rules, [FLEE, FIGHT]);
});

const TYPOS = { if: "helth < 30", do: "atack(nearest_enemy)" };
withFiles(
  "a word is mended in its middle, and a click offers every action",
  { typos: TYPOS },
  async (page) => {
    await choose(page, "");
    for (const [name, caret, letter, key] of [
      ["if", 2, "a", "Tab"],
      ["do", 1, "t", "Enter"],
    ]) {
      await field(page, name).click();
      await field(page, name).evaluate((box, at) => box.setSelectionRange(at, at), caret);
      await page.keyboard.type(letter);
      await page.keyboard.press(key);
      await settled(page);
      if (key === "Tab")
        assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "do");
    }
    assert.deepEqual(await saved(page, "typos"), { if: "health < 30", ...FIGHT });
    await field(page, "do").click({ position: { x: 20, y: 10 } });
    await page.getByRole("option", { name: "flee", exact: true }).click();
    assert.deepEqual(await saved(page, "typos"), { if: "health < 30", ...FLEE });
  },
);

const CURVED = {
  method: "utility",
  options: [
    {
      ...FIGHT,
      considerations: [
        {
          input: "ammo",
          curve: "piecewise",
          points: [
            [0, 0],
            [0.4, 0.5],
            [0.6, 1],
          ],
        },
        { input: "health", curve: "logistic", midpoint: 20, steepness: -0.021 },
      ],
    },
  ],
};
withFiles(
  "a curve has a round axis, and its points keep their order",
  { curved: CURVED },
  async (page) => {
    await choose(page, "options[0]");
    await page.locator('.curve polyline[points*=","]').first().waitFor();
    assert.deepEqual(await page.locator(".curve").last().locator("text").allTextContents(), [
      "-94",
      "25",
      "1",
    ]);
    const curve = page.locator(".curve").first();
    await drag(
      page,
      await within(page.getByLabel("point 2 handle")),
      await within(curve, 0.9, 0.3),
    );
    const [, middle, last] = (await saved(page, "curved")).options[0].considerations[0].points;
    assert.ok(middle[0] < last[0] && middle[1] > 0.5, `${middle}`);
  },
);

const LONG = { params: { spare: 1 }, selector: [...Array(40).fill(FIGHT), { do: "atack" }] };
withFiles(
  "a problem is brought into view, in the file that has it",
  { user: { use: "long" }, long: LONG },
  async (page) => {
    await page.locator("#problems button.bad").click();
    await page.locator("#top h1").getByText("long").waitFor();
    await page.locator('.card.selected[data-node="selector[40]"]').waitFor();
    await page.waitForFunction(() => {
      const { x, y, width, height } = document
        .querySelector(".card.selected")
        .getBoundingClientRect();
      return (
        height > 30 &&
        document.elementFromPoint(x + width / 2, y + height / 2)?.closest(".selected")
      );
    });
    await type(field(page, "do"), "idle");
    assert.match(await card(page, "").textContent(), /params\.spare: .*never used/);
  },
);

withFiles(
  "a new parameter is named and filled in without a pause",
  { fresh: IDLE },
  async (page) => {
    await press(page, "Add params");
    await field(page, "called").fill("caution");
    await page.locator("#panel .item textarea").nth(1).click({ clickCount: 3 });
    await page.keyboard.type("0.5");
    assert.deepEqual((await saved(page, "fresh")).params, { caution: { value: 0.5 } });
  },
);
