// Saving, files that change outside the studio, and Play and Test, through the page.
import assert from "node:assert/strict";
import { chmodSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { launch, run, withPage } from "./browser.js";
import { field, mapPixels, openFile, press, save, settled, startStudio } from "./studio.js";
import { card, choose, testsIn, type } from "./studio_brains.js";

const [studio, browser] = await Promise.all([startStudio("files"), launch()]);
after(() => Promise.all([studio.stop(), browser.close()]));
const withFiles = testsIn(studio, browser);
const [IDLE, WANDER] = [{ do: "idle" }, { do: "wander" }];
const button = (page, name) => page.getByRole("button", { name, exact: true });
const status = (page, text) => page.getByRole("status").getByText(text, { exact: true }).waitFor();
const comeBack = (page) => page.evaluate(() => dispatchEvent(new Event("focus")));

async function makeItWander(page) {
  await choose(page, "");
  await type(field(page, "do"), "wander");
}

withFiles(
  "one click saves what is being typed, and two clicks do no more",
  { typed: IDLE },
  async (page) => {
    await choose(page, "");
    await field(page, "do").fill("wander");
    await status(page, "edited");
    await save(page);
    assert.deepEqual(studio.json("typed.json"), WANDER);
    await type(field(page, "do"), "explore");
    await button(page, "Save").dblclick();
    await status(page, "saved");
    await button(page, "Play").dblclick();
    const game = page.frameLocator("iframe");
    await game
      .getByText(/game 1\b/i)
      .first()
      .waitFor();
    await press(page, "Another game");
    await game
      .getByText(/game 2\b/i)
      .first()
      .waitFor();
    assert.equal(await page.locator("dialog").count(), 1);
    await game
      .locator("body")
      .press("Escape")
      .catch(() => undefined); // the frame goes with the key
    await page.locator("dialog").waitFor({ state: "detached" });
  },
);

withFiles(
  "edits outlast a conflict with a broken file",
  { clash: IDLE, other: IDLE },
  async (page) => {
    await makeItWander(page);
    studio.write("clash.json", '{"do": ');
    await press(page, "Save");
    await press(page, "Drop mine and load it");
    await page.getByText("Your edits are kept").waitFor();
    await page.keyboard.press("Escape");
    await openFile(page, "other");
    await openFile(page, "clash");
    await status(page, "edited; broken on disk");
    assert.match(await card(page, "").textContent(), /wander/);
    studio.write("clash.json", { do: "explore" });
    await press(page, "Save");
    await press(page, "Drop mine and load it");
    await card(page, "").getByText("explore").waitFor();
    await status(page, "saved");
  },
);

withFiles(
  "a file is followed as it is changed, renamed and deleted outside",
  { moving: IDLE },
  async (page) => {
    studio.write("moving.json", { do: "explore" });
    await card(page, "").getByText("explore").waitFor();
    await makeItWander(page);
    renameSync(join(studio.folder, "moving.json"), join(studio.folder, "moved.json"));
    await comeBack(page);
    await page.locator("#top h1").getByText("moved").waitFor();
    rmSync(join(studio.folder, "moved.json"));
    await comeBack(page);
    await status(page, "edited; gone from the disk");
    await openFile(page, "moved");
    await save(page);
    assert.deepEqual(studio.json("moved.json"), WANDER);
  },
);

withFiles(
  "a copy takes the edits, and warns of a name that others use",
  { first: IDLE, borrower: { use: "advance" } },
  async (page) => {
    await makeItWander(page);
    await press(page, "Save a copy");
    await page.getByRole("dialog").getByLabel("name").fill("advance");
    await press(page, "Create");
    await page.getByText("this can change borrower.json").waitFor();
    await page.getByRole("dialog").getByLabel("name").fill("second");
    await press(page, "Create");
    await page.locator("#top h1").getByText("second").waitFor();
    await openFile(page, "first");
    await status(page, "saved");
    assert.match(await card(page, "").textContent(), /idle/);
    assert.deepEqual(studio.json("second.json"), WANDER);
    assert.ok(!readdirSync(studio.folder).includes("advance.json"));
  },
);

withFiles("a refused edit to a shipped file leaves its box", { any: IDLE }, async (page) => {
  await page.getByText("Shipped", { exact: true }).click();
  await openFile(page, "advance");
  await type(field(page, "value"), "7");
  await page.getByText("A shipped file can't be changed").waitFor();
  await page.waitForFunction(() => document.querySelector('[aria-label="value"]').value === "1");
});

withFiles(
  "Test's result belongs to its setup, and its button is in view in a narrow window",
  { tried: IDLE },
  async (page) => {
    for (const name of ["Test", "Play", "Fit"]) {
      const { x, width } = await button(page, name).boundingBox();
      assert.ok(x + width <= 900, name);
    }
    const finding = { games: 4, saved: 0, edited: 0, alike: true };
    const asked = [];
    await page.route("**/api/test", (route) => asked.push(route));
    const answer = async () => {
      while (!asked.length) await settled(page);
      await asked.pop().fulfill({ json: finding });
    };
    await press(page, "Test");
    await page.getByText("Playing both versions").waitFor();
    await page.getByLabel("side").selectOption("blue");
    await answer();
    await settled(page);
    assert.ok(await page.locator("#result").isHidden());
    await press(page, "Test");
    await answer();
    await page.getByText("Score as blue in arena").waitFor();
    await page.getByLabel("opponent").selectOption({ label: "fsm (shipped)" });
    assert.ok(await page.locator("#result").isHidden());
  },
  { viewport: { width: 900, height: 700 } },
);

// The program reports a limit on files' size as it does a full disk: the write fails part-way.
const FAILURES = {
  "a read-only file": [
    /Permission denied/,
    ({ folder }) => chmodSync(join(folder, "kept.json"), 0o444),
  ],
  "a full disk": [/too large/, ({ child }) => run("prlimit", "--pid", child.pid, "--fsize=4")],
};
for (const [what, [message, spoil]] of Object.entries(FAILURES)) {
  test(`saving to ${what} spoils nothing, and offers the file`, async (context) => {
    // Root may write to any file, unless it gives up that right.
    const plainUser = process.getuid() ? [] : ["setpriv", "--bounding-set=-dac_override"];
    const own = await startStudio(what, plainUser);
    context.after(own.stop);
    own.write("kept.json", IDLE);
    await withPage(browser, own.url, async (page) => {
      await openFile(page, "kept");
      await makeItWander(page);
      spoil(own);
      await press(page, "Save");
      await page.getByRole("dialog").getByText(message).waitFor();
      const [download] = await Promise.all([
        page.waitForEvent("download"),
        press(page, "Download it"),
      ]);
      const chunks = await (await download.createReadStream()).toArray();
      assert.deepEqual(JSON.parse(chunks.join("")), WANDER);
      await status(page, "edited");
    });
    assert.deepEqual([readdirSync(own.folder), own.json("kept.json")], [["kept.json"], IDLE]);
  });
}

const CRATE = { extends: "duel", props: [{ tags: ["crate"], at: [3, 4] }] };
withFiles(
  "a level under a shipped name is warned of, and then made",
  { crated: CRATE },
  async (page) => {
    await press(page, "New level");
    await page.getByRole("dialog").getByLabel("name").fill("duel");
    await button(page, "Create").dblclick({ delay: 100 });
    await page.getByText("this can change crated.json").waitFor();
    assert.ok(!readdirSync(studio.folder).includes("duel.json"));
    await press(page, "Create");
    await page.locator("#top h1").getByText("duel").waitFor();
  },
);

const SQUAD = { base: [2, 2], agents: [{ type: "soldier" }] };
const YARD = { map: Array(12).fill(".".repeat(24)), red: SQUAD, blue: { ...SQUAD, base: [20, 2] } };
withFiles(
  "a lone point is edited as x and y",
  { yard: { ...YARD, props: [{ tags: ["crate"], at: [10, 8] }] } },
  async (page) => {
    await page.mouse.click(...(await mapPixels(page, 24, 12))(10, 8));
    await type(field(page, "x"), "7");
    await type(field(page, "y"), "");
    await save(page);
    assert.deepEqual(studio.json("yard.json").props[0].at, [7, 8]);
  },
);
