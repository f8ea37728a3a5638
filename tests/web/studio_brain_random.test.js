// Seeded random edits to brains through the page. What is shown is what is played, undo gives back
// the bytes, an edit that should keep behaviour keeps the games, and nothing typed is lost unasked.
// STUDIO_SEED picks other edits.
import assert from "node:assert/strict";
import { after } from "node:test";
import { launch } from "./browser.js";
import { field, fields, openFile, press, save, settled, startStudio } from "./studio.js";
import { choose, hashes, shipped, testsIn, type } from "./studio_brains.js";

const [studio, browser] = await Promise.all([startStudio("random"), launch()]);
after(() => Promise.all([studio.stop(), browser.close()]));
const withFiles = testsIn(studio, browser);

let state = Number(process.env.STUDIO_SEED ?? 1);
function below(count) {
  state = (state * 48271) % 2147483647;
  return state % count;
}
const pick = (list) => list[below(list.length)];
const shuffled = (list) =>
  list.reduce((mixed, item, i) => mixed.toSpliced(below(i + 1), 0, item), []);
const freshWord = () => `w${below(1e6)}`;
const cards = (page, read) => page.locator(".world .card").evaluateAll(read);
const actions = (text) => text.match(/"do": "[^"]*"/g) ?? [];

async function chooseAny(page) {
  await settled(page);
  const places = await cards(page, (all) => all.map((made) => made.dataset.node));
  await choose(page, pick(places.length > 1 ? places.slice(1) : places));
}

async function pressIfOffered(page, name) {
  const offered = page.getByRole("button", { name, exact: true, disabled: false }).first();
  if (await offered.count()) await offered.click();
}

async function renameAny(page) {
  const count = await fields(page, "called").count();
  if (count)
    await type(fields(page, "called").nth(below(count)), freshWord(), pick(["Enter", "Tab"]));
}

// Each edit may give a text that the file must hold afterwards.
const KEEPING = {
  async renameParameter(page) {
    await choose(page, "");
    await renameAny(page);
  },
  async renameInNode(page) {
    await chooseAny(page);
    await renameAny(page);
  },
  async splitOff(page) {
    await chooseAny(page);
    await pressIfOffered(page, "Make a subtree");
  },
  async wrap(page) {
    await chooseAny(page);
    await press(page, "Wrap in");
    await press(page.getByRole("dialog"), "sequence");
  },
  async typeNote(page) {
    const word = freshWord();
    await choose(page, "");
    await fields(page, "note").last().fill(word);
    await pick([
      () => page.keyboard.press("Tab"),
      () => page.keyboard.press("Control+s"),
      () => chooseAny(page),
      () => undefined, // straight to Save
    ])();
    return word;
  },
};

const CHANGING = {
  async remove(page) {
    await chooseAny(page);
    await page.keyboard.press("Delete");
  },
  async reorder(page) {
    await chooseAny(page);
    await page.keyboard.press(pick(["ArrowUp", "ArrowDown"]));
  },
  async duplicate(page) {
    await chooseAny(page);
    await page.keyboard.press("Control+c");
    await page.keyboard.press("Control+v");
  },
  async typeCondition(page) {
    const condition = `time < ${below(1e6)}`;
    await chooseAny(page);
    await field(page, "if").fill(condition);
    return condition;
  },
  async changeKind(page, before) {
    await chooseAny(page);
    await press(page, "Change kind");
    await press(page.getByRole("dialog"), pick(["selector", "test", "fsm", "utility", "repeat"]));
    if (await page.getByText("There is no room for these").count()) {
      await page.keyboard.press("Escape");
    }
    await save(page);
    const now = actions(studio.text("edited.json"));
    assert.deepEqual(
      actions(before).filter((action) => !now.includes(action)),
      [],
    );
  },
};

const EMPTY = { sequence: [] };
for (const name of ["bt", "fsm", "utility"]) {
  const original = shipped(name);
  withFiles(`random edits to ${name}`, { edited: original, empty: EMPTY }, async (page) => {
    const expected = hashes(name);
    const apply = async (edit) => {
      const typed = await edit(page, studio.text("edited.json"));
      await save(page);
      if (typed) assert.ok(studio.text("edited.json").includes(typed), edit.name);
    };

    for (const edit of shuffled(Object.values(KEEPING))) {
      await apply(edit);
      assert.deepEqual(hashes("random/edited.json"), expected, edit.name);
    }
    await choose(page, "");
    await press(page, "Copy");
    await openFile(page, "empty");
    await press(page, "Paste");
    await save(page);
    assert.deepEqual(hashes("random/empty.json"), expected, "moved to another file");
    await openFile(page, "edited");

    for (const edit of shuffled(Object.values(CHANGING))) await apply(edit);
    // The engine is given the text that is saved, and a page that opens that text shows the same.
    await CHANGING.typeCondition(page);
    const [played] = await Promise.all([
      page.waitForRequest("**/api/play"),
      page.route("**/api/play", (route) => route.abort()).then(() => press(page, "Play")),
    ]);
    await save(page);
    await settled(page);
    const text = studio.text("edited.json");
    assert.equal(played.postDataJSON().drafts["edited.json"], text);
    const shown = () => cards(page, (all) => all.map((made) => made.textContent));
    const onScreen = await shown();
    studio.write("twin.json", text);
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await openFile(page, "twin");
    assert.deepEqual(await shown(), onScreen);

    await openFile(page, "edited");
    for (let step = 0; step < 20; step++) await page.keyboard.press("Control+z");
    await save(page);
    assert.equal(studio.text("edited.json"), original);
  });
}
