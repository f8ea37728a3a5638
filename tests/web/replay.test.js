// The replay page, against the database and the commands that print the same facts.
import assert from "node:assert/strict";
import { copyFileSync, writeFileSync } from "node:fs";
import { after, test } from "node:test";
import { launch, query, run, scratch, SKIRMISH, skirmish, withPage } from "./browser.js";

const browser = await launch();
after(() => browser.close());

const json = (...args) => JSON.parse(skirmish(...args, "--json"));
const save = (name, value) => writeFileSync(`${scratch}/${name}`, JSON.stringify(value));

// Plays one game into NAME.db, and writes NAME.html.
function record(name, ...args) {
  skirmish("run", ...args, "--games", 1, "--db", `${name}.db`);
  skirmish("replay", 1, "--db", `${name}.db`, "--html", `${name}.html`);
}

function open(file, use, options) {
  return withPage(
    browser,
    `file://${scratch}/${file}`,
    async (page) => {
      await page.evaluate(async () => Object.assign(window, await import("#replay/main.js")));
      await drawn(page);
      await use(page);
    },
    options,
  );
}

const drawn = (page) => page.evaluate(() => new Promise(requestAnimationFrame));
const shownTick = async (page) => {
  await drawn(page);
  return Number((await page.textContent("#tick")).match(/\d+/)[0]);
};

async function scrub(page, tick) {
  await page.fill("#slider", String(tick));
  await drawn(page);
}

async function select(page, name) {
  await page.keyboard.press("Escape");
  await page.locator(".member > :nth-child(2)", { hasText: name }).click();
  await page.waitForFunction(() => player.agentTraces || !player.game.data.traces);
  await drawn(page);
}

// Red, green, blue and opacity of what is drawn over the ground at each place.
function pixels(page, places) {
  return page.evaluate((all) => {
    const { x: left, y: top, scale } = mapView.camera;
    const pen = document.getElementById("figures").getContext("2d");
    return all.map(({ x, y }) => [
      ...pen.getImageData(left + x * scale, top + y * scale, 1, 1).data,
    ]);
  }, places);
}

async function comparePositions(page, database) {
  const starts = query(database, "SELECT tick, agent, x, y FROM actions ORDER BY tick, agent");
  const ticks = [...new Set(starts.map(({ tick }) => tick))];
  assert.ok(ticks.length > 20);
  for (const tick of [0.9, 0, 0.5, 0.2].map((share) => ticks[Math.floor(share * ticks.length)])) {
    await scrub(page, tick);
    const stored = starts.filter((start) => start.tick === tick);
    assert.ok((await pixels(page, stored)).every(([, , , opacity]) => opacity === 255));
    await select(page, stored[0].agent);
    const place = `${stored[0].x.toFixed(2)}, ${stored[0].y.toFixed(2)}`;
    assert.equal(await page.textContent("#position"), place);
  }
  const everywhere = await page.evaluate((rows) => {
    const names = player.game.agents.map(({ name }) => name);
    return rows.map(({ tick, agent }) => {
      const { x, y } = player.game.pose(names.indexOf(agent), tick);
      return { tick, agent, x, y };
    });
  }, starts);
  assert.deepEqual(everywhere, starts);
}

save("stay.json", { do: "idle" });
save("swap.json", { default: "bt", switches: [{ who: "tank", if: "time >= 3", to: "fsm" }] });
record("arena", "arena", "--red", "swap.json", "--blue", "utility");
const [{ ticks: LAST_TICK }] = query("arena.db", "SELECT ticks FROM games");
const [HIT] = query("arena.db", "SELECT * FROM events WHERE event = 'hit' AND agent LIKE 'blue%'");

test("scrubbing shows everyone where the database has them", () =>
  open("arena.html", async (page) => {
    await comparePositions(page, "arena.db");
    await scrub(page, LAST_TICK);
    const [{ winner }] = query("arena.db", "SELECT winner FROM games");
    assert.match(await page.innerText("#ending"), new RegExp(winner));
    const { agents } = json("replay", 1, "--db", "arena.db", "--tick", LAST_TICK);
    const poses = await page.evaluate(() =>
      player.game.agents.map((_, i) => player.game.pose(i, player.tick)),
    );
    assert.deepEqual(
      poses.map(({ x, y, facing, hitPoints, ammo }) => [x, y, facing, hitPoints, ammo]),
      agents.map(({ x, y, facing, health, ammo }) => [x, y, facing, health, ammo]),
    );
  }));

test("keys, buttons and the mouse move through time and over the map", () =>
  open("arena.html#tick=20", async (page) => {
    const keys = {
      ArrowRight: 21,
      "]": 71,
      ArrowLeft: 70,
      "[": 20,
      e: LAST_TICK,
      ".": LAST_TICK,
      r: 0,
    };
    for (const [key, tick] of Object.entries(keys)) {
      await page.keyboard.press(key);
      assert.equal(await shownTick(page), tick, key);
    }
    await page.getByLabel("Step forward").click();
    assert.equal(await shownTick(page), 1);
    await page.selectOption("#speed", "16×");
    await page.keyboard.press("]");
    await page.keyboard.press(" ");
    await page.waitForFunction(() => player.tick > 60);
    await page.getByLabel("Pause").click();
    assert.equal(await shownTick(page), await shownTick(page));

    const view = () => page.evaluate(() => mapView.camera.view);
    const whole = await view();
    await page.mouse.move(400, 300);
    await page.mouse.wheel(0, -300);
    await page.waitForFunction((width) => mapView.camera.view.width < width, whole.width);
    const near = await view();
    await page.mouse.down();
    await page.mouse.move(300, 300);
    await page.mouse.up();
    assert.ok((await view()).x > near.x);
    await page.keyboard.press("0");
    assert.ok(Math.abs((await view()).x - whole.x) < 1e-9);
  }));

test("the timeline, the log and the address lead to their ticks", () =>
  open("arena.html", async (page) => {
    const events = (where) =>
      query("arena.db", `SELECT * FROM events WHERE ${where} ORDER BY tick`);
    await page.locator("#marks .switch").click();
    assert.equal(await shownTick(page), events("event = 'switch'")[0].tick);
    await page.locator("#marks .death").last().dispatchEvent("click");
    assert.ok(
      events("event = 'death'")
        .map(({ tick }) => tick)
        .includes(await shownTick(page)),
    );

    const hits = events(`event = 'hit' AND '${HIT.agent}' IN (agent, target)`);
    await page.keyboard.press("r");
    await page.selectOption("#log-agent", HIT.agent);
    await page.selectOption("#log-kind", "hit");
    assert.equal(await page.textContent("#log-count"), `${hits.length} lines`);
    await page.locator(".line").nth(1).click();
    assert.equal(await shownTick(page), hits[1].tick);

    await page.keyboard.press("n");
    await page.waitForURL(`**/arena.html#tick=${hits[1].tick}&agent=red.soldier1`);
  }));

test("a selected agent shows what explain says that it knew and weighed", () =>
  open(`arena.html#tick=${HIT.tick}&agent=${HIT.agent}`, async (page) => {
    const { known, steps, node } = json("explain", 1, HIT.agent, HIT.tick, "--db", "arena.db");
    await page.locator("#graph .badge").first().waitFor();
    for (const how of ["seen", "heard", "told", "remembered"]) {
      const shown = await page.$$eval(`[data-source=${how}] span`, (all) =>
        all.map((name) => name.title.split(",")[0]),
      );
      const expected = known.filter((one) => one.how === how).map(({ agent }) => agent);
      assert.deepEqual(shown.sort(), expected.sort(), how);
    }
    const marks = await page.$$eval("#graph .node", (all) =>
      all.map((one) => [one.id, [one.dataset.state, one.querySelector(".badge")?.textContent]]),
    );
    const mark = (id) => Object.fromEntries(marks)[`n${id}`];
    const scores = steps.filter(({ label }) => label === "score");
    const failed = steps.filter(({ label, value }) => label === "if" && value === false);
    assert.ok(scores.length && failed.length);
    scores.forEach(({ id, value }) => assert.ok(Math.abs(mark(id)[1] - value) < 0.001));
    failed.forEach(({ id }) => assert.deepEqual(mark(id), ["failure", "false"]));
    assert.equal(mark(steps.find((step) => step.node === node).id)[0], "running");
    assert.equal(mark(0)[0], "running");
  }));

test("walls and shut doors cut the view cone, and the route goes round them", () => {
  const walled = (y) => (y >= 3 && y <= 5 ? "......#......." : "..............");
  const watcher = { type: "soldier", at: [2.5, 4.5], facing: 0, view_angle: 90, view_distance: 9 };
  save("go.json", { do: "move_to(point(12.5, 3.5))" });
  save("wall.json", {
    map: Array.from({ length: 9 }, (_, y) => walled(y)),
    time_limit: 3,
    doors: [{ name: "gate", at: [6, 4], open: false, toggles: [2] }],
    red: { base: [1, 1], ai: "stay", agents: [watcher] },
    blue: { base: [1, 8], ai: "go", agents: [{ type: "scout", at: [4.5, 3.5] }] },
  });
  record("wall", "wall.json");
  return open("wall.html#tick=1", async (page) => {
    const before = { x: 5.2, y: 5.5 };
    const behindDoor = { x: 9.5, y: 4.5 };
    const [behindBack, tooFar] = [
      { x: 0.5, y: 6.5 },
      { x: 13.5, y: 4.5 },
    ];
    const lit = async () =>
      (await pixels(page, [before, behindDoor, behindBack, tooFar])).map((pixel) => pixel[3] > 0);
    await select(page, "red.soldier1");
    assert.deepEqual(await lit(), [true, false, false, false]);
    await scrub(page, 21);
    assert.deepEqual(await lit(), [true, true, false, false]);

    await scrub(page, 1);
    await select(page, "blue.scout1");
    const route = json("explain", 1, "blue.scout1", 1, "--db", "wall.db").route;
    assert.ok(route.length > 1);
    const corners = await pixels(
      page,
      route.map(([x, y]) => ({ x, y })),
    );
    assert.ok(corners.every(([, , , opacity]) => opacity === 255));
  });
});

test("props, holders, scores and neutrals are as stored, whichever engine played", () => {
  save("camp.json", { do: "occupy(objective)" });
  save("hill.json", {
    map: Array(12).fill(".".repeat(24)),
    time_limit: 6,
    objective: "hold",
    props: [
      { tags: ["zone"], at: [8, 6], radius: 3 },
      { tags: ["medkit"], at: [18, 2], appear: 3 },
    ],
    red: { base: [1, 6], ai: "camp", agents: [{ type: "scout" }] },
    blue: { base: [23, 11], ai: "stay", agents: [{ type: "healer" }] },
    neutral: { base: [14, 10], ai: "stay", agents: [{ type: "supplier" }] },
  });
  record("hill", "hill.json");
  query("hill.db", "UPDATE epoch_rows SET engine = '0123456789abcdef', definition = '{}'");
  skirmish("replay", 1, "--db", "hill.db", "--html", "hill.html");
  return open("hill.html", async (page) => {
    const look = async () => {
      const [zone, outside, medkit] = await pixels(page, [
        { x: 9, y: 3.7 },
        { x: 12, y: 6 },
        { x: 18, y: 2 },
      ]);
      return {
        zone: zone[3] > 0,
        red: zone[1] < 150,
        outside: outside[3] > 0,
        medkit: medkit[3] > 0,
      };
    };
    assert.deepEqual(await look(), { zone: true, red: false, outside: false, medkit: false });
    await scrub(page, 60);
    assert.deepEqual(await look(), { zone: true, red: true, outside: false, medkit: true });
    const [{ red_score: score }] = query("hill.db", "SELECT red_score FROM games");
    assert.ok(score > 0);
    assert.equal(
      await page.textContent("#red-side .progress"),
      `${Number(score.toFixed(1))} of 60 s`,
    );
    assert.match(await page.innerText("#log"), /red.scout1\s+hold\s+zone1/);
    assert.match(await page.innerText("#roster"), /neutral.supplier1/);
  });
});

test("a game of another engine has its traces, if it still goes as stored", async () => {
  copyFileSync(`${scratch}/arena.db`, `${scratch}/old.db`);
  query("old.db", "UPDATE epoch_rows SET engine = '0123456789abcdef'");
  skirmish("replay", 1, "--db", "old.db", "--html", "same.html");
  await open("same.html", async (page) => assert.ok(await page.isHidden("#absence")));
  query("old.db", `UPDATE definition_parts SET json = replace(json, '"damage":12', '"damage":13')`);
  skirmish("replay", 1, "--db", "old.db", "--html", "old.html", "--tick", 7);
  await open("old.html", async (page) => {
    assert.equal(await shownTick(page), 7);
    await comparePositions(page, "old.db");
    assert.match(await page.innerText("#absence"), /could not be simulated again as it was stored/);
    assert.ok(await page.isHidden("#graph"));
  });
});

test("names that look like markup stay text", () => {
  const name = `</script><b id=bad>&amp;"'<!--`;
  save("odd.json", { method: "bt", root: { selector: [{ name, do: "wander" }] } });
  save("short.json", { extends: "duel", time_limit: 1 });
  skirmish("run", "short.json", "--red", "odd.json", "--games", 1, "--db", "odd.db");
  const quoted = `'${name.replaceAll("'", "''")}'`;
  query(
    "odd.db",
    `UPDATE epoch_rows SET scenario = ${quoted}, red = ${quoted};
     UPDATE roster SET name = 'red.' || ${quoted}, type = ${quoted} WHERE agent = 0`,
  );
  skirmish("replay", 1, "--db", "odd.db", "--html", "odd.html");
  return open("odd.html", async (page) => {
    await select(page, name);
    assert.ok((await page.title()).startsWith(name));
    for (const part of ["#scenario", "#red-side", "#agent", "#cause", "#log", "#steps", "#graph"]) {
      const text = (await page.textContent(part)).replace(/\s/g, "");
      assert.ok(text.includes(name.replace(" ", "")), part);
    }
    assert.equal(await page.locator("#bad").count(), 0);
  });
});

test("without Graphviz the steps are still there", () => {
  run(
    "env",
    "PATH=/nonexistent",
    SKIRMISH,
    "replay",
    1,
    "--db",
    "arena.db",
    "--html",
    "plain.html",
  );
  return open("plain.html#agent=red.scout1", async (page) => {
    await page.locator("#steps .running").first().waitFor();
    assert.match(await page.innerText("#graph"), /graphviz/);
  });
});

const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true };
const boxes = (page, selector) =>
  page.$$eval(selector, (all) => all.map((one) => one.getBoundingClientRect().toJSON()));

test("each side's task, progress, time left and the ending are the terminal's", () => {
  const lineup = "a-lineup-whose-name-goes-on-".repeat(2);
  save(`${lineup}.json`, { default: "bt" });
  record("siege", "siege", "--red", `${lineup}.json`);
  const [{ ticks }] = query("siege.db", "SELECT ticks FROM games");
  const told = (tick) => skirmish("replay", 1, "--db", "siege.db", "--tick", tick).split("\n");
  return open(
    "siege.html#tick=50",
    async (page) => {
      const [red, blue] = await page.locator(".task").allTextContents();
      const [progress, none] = await page.locator(".progress").allTextContents();
      const left = (await page.textContent("#time-left")).replace(" ", "");
      assert.equal(told(50)[2], `Red must ${red}; blue must ${blue}`);
      assert.match(told(50)[1], new RegExp(`, ${progress}   blue [0-9/]+   ${left} left$`));
      assert.equal(none, "");
      for (const { left: start, right, width } of await boxes(
        page,
        ".task, #link, #time-left, .line:first-child > *",
      )) {
        assert.ok(start >= 0 && right <= PHONE.viewport.width && width > 30);
      }
      await scrub(page, ticks);
      assert.ok((await page.textContent("#ending")).endsWith(told(ticks)[2].replace(/^.*?:/, "")));
    },
    PHONE,
  );
});

test("on a phone a swipe scrolls the log, a tap jumps, and marks keep apart", () =>
  open(
    "arena.html",
    async (page) => {
      await page.locator("#log").scrollIntoViewIfNeeded();
      const { x, y } = await page.locator(".line").nth(12).boundingBox();
      const session = await page.context().newCDPSession(page);
      const touch = (type, ...touchPoints) =>
        session.send("Input.dispatchTouchEvent", { type, touchPoints });
      await touch("touchStart", { x: x + 99, y: y + 9 });
      for (const up of [30, 60, 90]) await touch("touchMove", { x: x + 99, y: y - up });
      await touch("touchCancel");
      await page.waitForFunction(() => document.getElementById("log").scrollTop > 0);
      assert.equal(await shownTick(page), 0);
      await page.locator(".line").nth(12).tap();
      assert.ok((await shownTick(page)) > 0);

      for (const squad of ["red", "blue"]) {
        const marks = await boxes(page, `#marks .${squad} button`);
        assert.ok(marks.every((mark, i) => i === 0 || mark.left >= marks[i - 1].right));
      }
      const listed = await page.$$eval("#marks button", (all) =>
        all.flatMap(({ title }) => title.split("\n")),
      );
      assert.equal(
        listed.length,
        query(
          "arena.db",
          "SELECT 1 FROM events WHERE event IN ('death', 'switch', 'hold', 'score')",
        ).length,
      );
    },
    PHONE,
  ));

test("the log's filter follows the selection until one is chosen, and keeps its arrow keys", () =>
  open("arena.html", async (page) => {
    const count = () => page.textContent("#log-count");
    const everyone = await count();
    await select(page, HIT.agent);
    assert.notEqual(await count(), everyone);
    await page.focus("#log-agent");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowDown");
    assert.equal(await page.inputValue("#log-agent"), "squad:red");
    const red = await count();
    await page.keyboard.press("Escape");
    await select(page, "blue.tank1");
    assert.deepEqual([await count(), await page.inputValue("#speed")], [red, "1"]);
  }));

test("a dead agent links to its death and its killer", () => {
  const [{ tick, agent, target }] = query("arena.db", "SELECT * FROM events WHERE event = 'death'");
  return open(`arena.html#tick=${LAST_TICK}&agent=${agent}`, async (page) => {
    assert.equal(
      await page.textContent("#death"),
      `Killed at ${(tick / 10).toFixed(1)} s by ${target}.`,
    );
    await page.locator("#death button").last().click();
    assert.equal(await shownTick(page), tick);
    assert.equal(await page.textContent("#agent"), target);
    assert.ok(await page.isHidden("#death"));
  });
});

test("a miner carries from each take until it scores", () => {
  record("mining", "mining");
  const events = query("mining.db", "SELECT * FROM events WHERE event IN ('take', 'score')");
  assert.ok(events.length > 2);
  return open("mining.html", async (page) => {
    const carried = await page.evaluate(
      (all) =>
        all.map(({ tick }) => [tick, tick + 1].map((at) => Boolean(player.game.load(0, at)))),
      events,
    );
    assert.deepEqual(
      carried,
      events.map(({ event }) => [event === "score", event === "take"]),
    );
  });
});

test("a utility brain's steps show the winning option, by explain's names", () => {
  const options = Array.from({ length: 30 }, (_, i) => ({
    score: i === 2 ? 99 : i,
    do: `move_to(point(${i % 9}, 2))`,
  }));
  save("many.json", { method: "utility", options });
  save("brief.json", { extends: "duel", time_limit: 1 });
  record("many", "brief.json", "--red", "many.json");
  return open("many.html#agent=red.soldier1", async (page) => {
    const chosen = page.locator("#steps .chosen");
    const [line, list] = [await chosen.boundingBox(), await page.locator("#steps").boundingBox()];
    assert.ok(line.y >= list.y && line.y + line.height <= list.y + list.height);
    const explained = skirmish("explain", 1, "red.soldier1", 0, "--db", "many.db");
    assert.ok(explained.includes((await chosen.textContent()).replace(/ → .*/, "")));
    for (const title of await page.locator("#steps .running").allTextContents()) {
      assert.ok(explained.includes(`${title.replace("▶", ">")}\n`), title);
    }
  });
});

test("steps show named expressions, a chosen place, and what a search found", async () => {
  save("placer.json", {
    method: "search",
    portfolio: [
      {
        name: "keep",
        use: { define: { spot: "best_place(point(3.5, 2.5), 2, -place.x)" }, do: "move_to(spot)" },
      },
      { name: "stand", do: "idle" },
    ],
    margin: 1000,
  });
  record("placer", "duel", "--red", "placer.json");
  await open("placer.html", async (page) => {
    await select(page, "red.soldier1");
    const steps = await page.innerText("#steps");
    assert.match(steps, /spot → \(1\.5, 2\.5\)/);
    assert.match(steps, /keep is worth .*: picked/);
  });
});
