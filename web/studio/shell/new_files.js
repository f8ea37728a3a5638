// The dialogs that make files: a new level or brain, a copy, and a variant.
import { element, fill } from "#shared/dom.js";
import { createFile, filesMentioning, listing, reference } from "#studio/files/folder.js";
import { freeKey, fromPlain, print, record, same } from "#studio/files/json.js";
import { folderOf, isShipped, stem } from "#studio/files/paths.js";
import { call } from "#studio/files/server.js";
import { scenarioField, STARTERS } from "#studio/forms/tables.js";
import { ask, hint, labelled, select } from "#studio/forms/widgets.js";
import { keepingDefaults, layersInEffect } from "#studio/level/layers.js";

/** @import { Child } from "#shared/dom.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @typedef {(path: string, kind: string) => unknown} Open */

/** @type {Record<string, [number, number]>} */
const SIZES = { small: [32, 20], medium: [48, 32], large: [80, 56] };
/** @type {Record<string, Record<string, number>>} */
const ROSTERS = {
  "three soldiers": { soldier: 3 },
  "a mixed squad of seven": { soldier: 3, tank: 1, scout: 1, healer: 1, supplier: 1 },
  "one soldier": { soldier: 1 },
};

/** @param {string} label @param {string[]} names */
const choice = (label, names) =>
  select(
    label,
    names.map((name) => [name, name]),
  );
/** @param {string} label @param {{name: string, meaning: string}[]} rows */
const explained = (label, rows) =>
  select(
    label,
    rows.map(({ name, meaning }) => [name, `${name.replaceAll("_", " ")}: ${meaning}`]),
  );

/**
 * @param {string} title @param {{kind: string, name: string, folder?: string}} file
 * @param {Child[]} rows @param {(path: string) => Promise<string> | string} text @param {Open} open
 */
function askForFile(title, { kind, name, folder = "" }, rows, text, open) {
  const taken = record(Object.fromEntries(listing.files.map(({ path }) => [stem(path), path])));
  const box = element("input", { required: true, value: freeKey(taken, name) });
  const warning = element("p", { class: "warning", role: "alert" });
  let warnedOf = "";
  box.addEventListener("input", () => fill(warning));
  ask(title, [labelled("name", box), ...rows, warning], "Create", async () => {
    const typed = box.value.trim().replace(/\.json$/, "");
    if (/^\.|^$|\//.test(typed)) throw new Error("A name can't start with a dot or hold a slash.");
    if (kind === "brain" && /[(),=:]/.test(typed)) {
      throw new Error("A brain's name can't hold ( ) , = or :, as lineups are written with them.");
    }
    const path = `${folder}${typed}.json`;
    const hiding = path !== warnedOf && (await hidingWarning(path, kind));
    if (hiding) {
      warnedOf = path;
      fill(warning, hiding);
      return false;
    }
    await createFile(path, await text(path));
    await open(path, kind);
    return true;
  });
}

/** A bare name finds a file in the folder before a shipped one. @param {string} path of a new file @param {string} kind */
async function hidingWarning(path, kind) {
  const name = stem(path);
  if (!listing.shipped.some((file) => file.kind === kind && same(stem(file.path), name))) return "";
  const users = (await filesMentioning([name])).filter((user) => folderOf(user) === folderOf(path));
  const changed = users.length ? `, so this can change ${users.join(", ")}` : "";
  return `Files in this folder that name "${name}" would get this one instead of the shipped one${changed}. Choose another name, or press Create again.`;
}

/** @param {Open} open */
export function newLevel(open) {
  const size = choice("size", Object.keys(SIZES));
  const generators = scenarioField("map", "generate").choices ?? [];
  const ground = explained("ground", [
    { name: "empty", meaning: "bare floor to paint on" },
    ...generators,
  ]);
  const objective = explained("objective", scenarioField("objective").choices ?? []);
  const squads = choice("squads", Object.keys(ROSTERS));
  const text = () => {
    const [width, height] = SIZES[size.value];
    const rows = Array.from({ length: height }, () => ".".repeat(width));
    const map =
      ground.value === "empty" ? rows : { generate: ground.value, size: [width, height], seed: 1 };
    const agents = Object.entries(ROSTERS[squads.value]).map(([type, count]) => ({
      type,
      count: count > 1 ? count : undefined,
    }));
    const [red, blue] = [4, width - 4].map((x) => ({
      base: [x, height / 2],
      spawn: "scatter",
      ai: "bt",
      agents,
    }));
    const props =
      objective.value === "gather"
        ? [{ tags: ["mine"], at: [width / 2, height / 2], radius: 1, amount: 20 }]
        : undefined;
    return `${print(fromPlain({ map, objective: objective.value, red, blue, props }))}\n`;
  };
  const rows = [size, ground, objective, squads].map((box) => labelled(box.ariaLabel ?? "", box));
  askForFile("New level", { kind: "scenario", name: "level" }, rows, text, open);
}

/** @param {Open} open */
export function newBrain(open) {
  const method = explained("method", STARTERS);
  const text = async () => (await call("starter", { method: method.value })).text;
  const rows = [labelled("method", method), hint("It starts as a small brain that plays.")];
  askForFile("New brain", { kind: "brain", name: "brain" }, rows, text, open);
}

/** Opens the new file, which has taken over the document's unsaved edits. @param {Doc} doc @param {Open} open @returns {Open} */
const leaving = (doc, open) => (path, kind) => {
  doc.revert();
  return open(path, kind);
};

/** The unsaved edits move to the copy. @param {Doc} doc @param {Open} open */
export function saveCopy(doc, open) {
  const shipped = isShipped(doc.path);
  const file = {
    kind: doc.kind,
    name: shipped ? `my-${stem(doc.path)}` : stem(doc.path),
    folder: shipped ? "" : folderOf(doc.path),
  };
  const why =
    doc.dirty && hint(`Your unsaved changes move into it, and ${stem(doc.path)} stays as saved.`);
  askForFile("Save a copy", file, [why], () => doc.text, leaving(doc, open));
}

/** The unsaved edits move to the variant. @param {Doc} doc @param {Open} open */
export function saveVariant(doc, open) {
  const file = {
    kind: doc.kind,
    name: `${stem(doc.path)}-variant`,
    folder: isShipped(doc.path) ? "" : folderOf(doc.path),
  };
  const text = (/** @type {string} */ path) => {
    const changes = difference(doc.saved, doc.root, []) ?? [];
    const variant = new Map([["extends", reference(doc.path, path)], ...changes]);
    const layers = layersInEffect(record({ objective: variant.get("objective") }), [
      doc.root,
      ...doc.layers,
    ]);
    return `${print(keepingDefaults(variant, layers))}\n`;
  };
  const why = hint(
    `It extends ${stem(doc.path)}, and holds only what differs. Your unsaved changes move into it.`,
  );
  askForFile("Save a variant", file, [why], text, leaving(doc, open));
}

/** What has to be laid over `old` to get `now`. @param {any} old @param {any} now @param {string[]} path @returns {any} */
function difference(old, now, path) {
  if (!(old instanceof Map && now instanceof Map)) return old === now ? undefined : now;
  const lost = [...old.keys()].find((key) => !now.has(key));
  if (lost)
    throw new Error(
      `A variant can't take away ${[...path, lost].join(".")}; set it, or save a copy.`,
    );
  const changes = [...now].map(
    ([key, value]) => /** @type {const} */ ([key, difference(old.get(key), value, [...path, key])]),
  );
  const kept = changes.filter(([, value]) => value !== undefined);
  return kept.length ? new Map(kept) : undefined;
}
