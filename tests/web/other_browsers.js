// `make check-browsers`: the replay page and the studio in Firefox and WebKit.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { query, scratch, skirmish } from "./browser.js";
import { startStudio } from "./studio.js";
import { firefox, KEYS, webkit } from "./webdriver.js";

skirmish("run", "flags", "--red", "bt", "--blue", "utility", "--games", 1, "--db", "game.db");
skirmish("replay", 1, "--db", "game.db", "--html", "game.html");
const REPLAY = `file://${scratch}/game.html`;
const [DEATH] = query("game.db", "SELECT * FROM events WHERE event = 'death' ORDER BY tick");
const ENDING = skirmish(
  "replay",
  1,
  "--db",
  "game.db",
  "--tick",
  query("game.db", "SELECT ticks FROM games")[0].ticks,
)
  .split("\n")[2]
  .replace(/^.*?: /, "");

const LEVEL = {
  map: Array(11).fill(".".repeat(21)),
  time_limit: 5,
  red: { base: [1, 5], agents: [{ type: "soldier", at: [10.5, 5.5] }] },
  blue: { base: [20, 5], agents: [{ type: "soldier" }] },
};
const BRAIN = {
  method: "bt",
  root: { selector: [{ name: "roam", if: "health < 30", do: "wander" }] },
};

const hasPaint = (selector) =>
  [...document.querySelectorAll(selector)].some((canvas) =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
  );

for (const launch of [firefox, webkit]) {
  describe(launch.name, () => {
    let browser;
    before(async () => (browser = await launch()));
    after(() => browser.close());

    // Errors are collected in the document, which a driver's script shares with the page.
    async function visit(url, use) {
      await browser.open("about:blank");
      await browser.open(url);
      await browser.evaluate(() => {
        const { dataset } = document.documentElement;
        addEventListener("error", ({ message }) => (dataset.fault = message));
        addEventListener("unhandledrejection", ({ reason }) => (dataset.fault = String(reason)));
      });
      await use();
      assert.equal(await browser.evaluate(() => document.documentElement.dataset.fault ?? ""), "");
    }

    async function inStudio(name, content, use) {
      const studio = await startStudio(`${launch.name}-${name}`);
      studio.write(`${name}.json`, content);
      const save = async () => {
        await browser.click("#top button:enabled", "Save");
        await browser.waitFor(() =>
          /^saved/.test(document.querySelector("#top [role=status]").textContent),
        );
        return studio.json(`${name}.json`);
      };
      await visit(studio.url, async () => {
        await browser.click("#files button", name);
        await browser.find('body[aria-busy="false"] #top h1', name);
        await use(save);
      }).finally(studio.stop);
    }

    test("the replay page draws, steps, plays and ends", () =>
      visit(`${REPLAY}#tick=20`, async () => {
        await browser.find("#tick", "tick 20 ");
        await browser.waitFor(hasPaint, "#figures");
        await browser.waitFor(hasPaint, "#chart");
        await browser.click(".member", "blue.soldier1");
        await browser.find("#graph .badge");
        await browser.find("#steps .running");
        await browser.press(KEYS.right);
        await browser.find("#tick", "tick 21 ");
        await browser.click("#play");
        await browser.waitFor(() => document.getElementById("slider").valueAsNumber > 25);
        await browser.press("e");
        await browser.find("#ending", ENDING);
        await browser.click("#marks .death");
        await browser.waitFor(() => document.getElementById("ending").hidden);
      }));

    test("Copy link, from a file, copies a link to the moment", () =>
      visit(`${REPLAY}#tick=${DEATH.tick + 1}&agent=${DEATH.agent}`, async () => {
        await browser.click("#death button", DEATH.target);
        await browser.find("#graph .badge");
        await browser.click("#link");
        await browser.find("#link", "Copied");
        await browser.evaluate(() =>
          document.body.appendChild(document.createElement("textarea")).focus(),
        );
        await browser.press(`${KEYS.control}v`);
        const link = `${REPLAY}#tick=${DEATH.tick}&agent=${DEATH.target}`;
        assert.equal(await browser.waitFor(() => document.querySelector("textarea").value), link);
        await browser.waitFor((wanted) => location.href === wanted, link);
      }));

    test("the studio moves an agent, saves, and plays the level", () =>
      inStudio("field", LEVEL, async (save) => {
        await browser.waitFor(hasPaint, "#stage canvas");
        await browser.click('[aria-label="Map"]', "", [0, 40], [0, 90]);
        const [x, y] = (await save()).red.agents[0].at;
        assert.ok(x === 10.5 && y > 6, `at ${x}, ${y}`);
        await browser.click("button", "Play");
        await browser.find("iframe");
        await browser.enterFrame();
        await browser.find("#ending", "after");
      }));

    test("the studio edits a brain's condition", () =>
      inStudio("roamer", BRAIN, async (save) => {
        await browser.click(".world .card", "roam");
        await browser.waitFor(() => {
          const fields = [...document.querySelectorAll("#panel :is(input, textarea)")];
          const field = fields.find(({ value }) => value === "health < 30");
          field.focus();
          field.setSelectionRange(9, 11);
          return true;
        });
        await browser.press("4", "5");
        assert.equal((await save()).root.selector[0].if, "health < 45");
      }));
  });
}
