// The studio's server, over HTTP.
import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { request } from "node:http";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { parse, print, set } from "../../web/studio/files/json.js";
import { scratch, skirmish } from "./browser.js";
import { startStudio } from "./studio.js";

const studio = await startStudio("served");
after(studio.stop);
const { host, port, pathname } = new URL(studio.url);
const IDLE = '{"do": "idle"}';

function send(path, { body, ...options } = {}) {
  return new Promise((done, fail) => {
    const method = body === undefined ? "GET" : "POST";
    const sent = request({ host: "127.0.0.1", port, path, method, agent: false, ...options });
    sent.on("response", async (reply) =>
      done({ status: reply.statusCode, text: (await reply.toArray()).join("") }),
    );
    sent.on("error", fail).end(body);
  });
}

async function call(name, body) {
  const { status, text } = await send(`${pathname}api/${name}`, { body: JSON.stringify(body) });
  return status === 200 ? JSON.parse(text) : { refused: text };
}

test("it listens on loopback alone", () => {
  const ending = `:${Number(port).toString(16).toUpperCase().padStart(4, "0")}`;
  const rows = readFileSync("/proc/net/tcp", "utf8")
    .split("\n")
    .map((row) => row.trim().split(/\s+/));
  const listening = rows.filter((row) => row[1]?.endsWith(ending) && row[3] === "0A");
  assert.deepEqual(
    listening.map((row) => row[1]),
    [`0100007F${ending}`],
  );
});

test("a request needs the token, our Host, our Origin and a modest size", async () => {
  const status = async (...args) => (await send(...args)).status;
  assert.equal(await status(pathname, { headers: { origin: `http://${host}` } }), 200);
  const nearMiss = pathname.replace(/.\/$/, (end) => (end === "0/" ? "1/" : "0/"));
  for (const path of ["/", nearMiss, pathname.slice(0, -2)]) assert.equal(await status(path), 403);
  for (const headers of [
    { host: `other.invalid:${port}` },
    { origin: "http://other.invalid" },
    { origin: "null" },
    { origin: "http://127.0.0.1:1" },
  ]) {
    assert.equal(await status(`${pathname}api/list`, { headers, body: "{}" }), 403);
  }
  const post = (headers) => status(`${pathname}api/list`, { headers, body: "{}" });
  assert.equal(await post({ "content-length": 33 << 20 }), 413);
  assert.equal(await post({ "transfer-encoding": "chunked" }), 411);
  assert.equal(await status(`${pathname}../Makefile`), 404);
  for (const name of ["open", "save", "scene", "check", "curve", "starter", "play", "test"]) {
    assert.match((await call(name, { path: 1, drafts: [] })).refused, /^request: /, name);
  }
});

test("nothing outside the folder is read or written, through links either", async () => {
  const outside = join(scratch, "served-not");
  mkdirSync(outside);
  writeFileSync(join(outside, "secret.json"), '{"do": "classified"}');
  symlinkSync(outside, join(studio.folder, "door"));
  symlinkSync(join(outside, "secret.json"), join(studio.folder, "link.json"));
  symlinkSync(join(outside, "new.json"), join(studio.folder, "dangling.json"));
  studio.write("user.json", IDLE);
  const paths = [
    "../served-not/secret.json",
    join(outside, "secret.json"),
    "door/secret.json",
    "link.json",
  ];
  for (const path of paths) {
    assert.match((await call("open", { path })).refused, /only on .json files under/);
    const drafts = { "user.json": JSON.stringify({ use: path }) };
    const { errors } = await call("check", { brain: "user.json", drafts });
    assert.match(errors.join(), /no brain .* copy it into that folder/);
    assert.match(
      (await call("play", { scenario: "duel", brain: path })).refused,
      /: no (brain|lineup)/,
    );
  }
  for (const path of [
    ...paths,
    "door/new.json",
    "dangling.json",
    "run.sh",
    resolve("scenarios/duel.json"),
  ]) {
    assert.match((await call("save", { path, text: IDLE })).refused, /only on .json files under/);
  }
  assert.deepEqual(readdirSync(outside), ["secret.json"]);
  assert.deepEqual(
    (await call("list", {})).files.map(({ path, kind }) => [path, kind]),
    [["user.json", "brain"]],
  );
});

test("saving never overwrites what changed on disk, and keeps a file's mode", async () => {
  const path = "kept.json";
  const { version } = await call("save", { path, text: IDLE });
  assert.deepEqual(await call("save", { path, text: "{}" }), { conflict: true });
  studio.write(path, '{"do": "flee"}');
  assert.deepEqual(await call("save", { path, text: "{}", version }), { conflict: true });
  assert.deepEqual(studio.json(path), { do: "flee" });
  chmodSync(join(studio.folder, path), 0o640);
  await call("save", { path, text: IDLE, version: (await call("open", { path })).version });
  assert.equal(studio.text(path), IDLE);
  assert.equal(statSync(join(studio.folder, path)).mode & 0o777, 0o640);
  assert.deepEqual(
    readdirSync(studio.folder).filter((name) => name.startsWith(".")),
    [],
  );
});

test("an edit keeps notes, the order of keys and the spelling of numbers", () => {
  const text =
    '{\n  "note": "n",\n  "2": [1.50,1e3],\n  "1": {"b": 0.10, "A": 9007199254740993, "c": 1}\n}';
  assert.equal(print(set(parse(text), ["1", "C"], 2)), text.replace('"c": 1', '"c": 2'));
});

test("every shipped file is saved as it was, and means the same when laid out afresh", async () => {
  const afresh = (value) =>
    value instanceof Map
      ? new Map([...value].map(([key, item]) => [key, afresh(item)]))
      : Array.isArray(value)
        ? value.map(afresh)
        : value;
  const files = readdirSync("scenarios", { recursive: true }).filter((name) =>
    name.endsWith(".json"),
  );
  assert.ok(files.length > 10);
  for (const name of files) {
    const { text } = await call("open", { path: resolve("scenarios", name) });
    const path = name.replaceAll("/", "-");
    await call("save", { path, text: `${print(parse(text))}\n` });
    assert.equal(studio.text(path), readFileSync(join("scenarios", name), "utf8"), name);
    assert.deepEqual(JSON.parse(print(afresh(parse(text)))), JSON.parse(text), name);
  }
});

test("Test changes one side only, and agrees with the command line", async () => {
  const fight = readFileSync("scenarios/brains/control-bt.json", "utf8");
  studio.write("mine.json", fight);
  studio.write("still.json", IDLE);
  const trial = {
    path: "mine.json",
    brain: "mine.json",
    opponent: "mine.json",
    scenario: "duel",
    side: "blue",
  };
  const found = await call("test", { ...trial, drafts: { "mine.json": IDLE } });
  const [edited, saved] = ["still", "mine"].map((brain) => `served/${brain}.json`);
  const options = ["--side", "blue", "--against", saved, "--ai", edited, "--ai", saved];
  const [{ score, ci }] = JSON.parse(
    skirmish("compare", "duel", ...options, "--games", found.games, "--json"),
  ).matchups;
  const expected = [score, ...ci].map((value) => 2 * value - 1);
  [found.difference, found.low, found.high].forEach((value, i) =>
    assert.ok(Math.abs(value - expected[i]) < 1e-4, `${value} ${expected}`),
  );
  assert.ok(found.difference < 0);
  assert.ok(!existsSync(join(studio.folder, "results")));
});
