// What the level editor's panels share: their form, a position's boxes, and the menu of brains.
import { element } from "#shared/dom.js";
import { filesOf, reference } from "#studio/files/folder.js";
import { same } from "#studio/files/json.js";
import { stem } from "#studio/files/paths.js";
import { briefRows, control, problemLines } from "#studio/forms/form.js";
import { scenarioField } from "#studio/forms/tables.js";
import { guarded, labelled, row, select, signButton } from "#studio/forms/widgets.js";
import { setOwn } from "#studio/level/layers.js";
import { ownBrain, resolvedBrain, setBrain } from "#studio/level/lineups.js";
import { USUAL_SPAWN } from "#studio/level/pieces.js";
import { dropIdleEntries } from "#studio/level/roster.js";
import { typeNames } from "#studio/level/types.js";

/** @import { Json, Path } from "#studio/files/json.js" */
/** @import { Form } from "#studio/forms/form.js" */
/** @import { Field } from "#studio/forms/tables.js" */
/** @import { LevelEditor } from "#studio/level/editor.js" */

/** @param {Field} field @param {...string} names */
export const without = (field, ...names) =>
  (field.fields ?? []).filter(({ name }) => !names.includes(name));

/** @param {LevelEditor} level @param {Record<string, unknown>} resolved shown where nothing is set @returns {Form} */
export function levelForm({ doc, scene }, resolved = {}) {
  const types = typeNames(doc, scene).map((name) => ({ name, meaning: "" }));
  return {
    doc,
    words: [],
    write: (paths, value) => paths.forEach((path) => setOwn(doc, path, value)),
    adapt(field, path) {
      // An effect has keys of the same names as the prop that holds it.
      const inEffect = ["touch", "expire"].includes(String(path.at(-1)));
      const value = (inEffect ? undefined : resolved[field.name]) ?? field.fallback;
      const fallback = typeof value === "number" ? Number(value.toPrecision(6)) : value;
      const namesType =
        ["type", "extends"].includes(field.name) && field.scalar === "text" && path.length > 0;
      if (!namesType) return { ...field, fallback };
      const choices = types.filter(({ name }) => !(path[0] === "types" && same(name, path[1])));
      return { ...field, scalar: "choice", choices, fallback };
    },
  };
}

/**
 * Boxes for x and y. An emptied one gives `write` no position.
 * @param {LevelEditor} level @param {string} label @param {Path} path @param {number[]} shown the position now
 * @param {(position: Json | undefined) => void} write
 */
export function positionRow({ doc }, label, path, shown, write) {
  const boxes = ["x", "y"].flatMap((name, axis) => {
    /** @type {Form} */
    const form = {
      doc,
      words: [],
      write(_, value) {
        if (value === undefined) return write(undefined);
        if (typeof value !== "number") throw new Error(`${name} takes one number, such as 4.5.`);
        // The other box may have been changed since these were made.
        write(shown.map((old, i) => (i === axis ? value : (doc.get([...path, i]) ?? old))));
      },
    };
    const field = { name, meaning: "", scalar: "number", fallback: shown[axis] };
    return [element("span", { class: "dim" }, name), control(form, field, [[...path, axis]])];
  });
  const line = element("div", { class: "field" }, element("span", {}, label), row(...boxes));
  return element("div", {}, line, ...problemLines({ doc, words: [] }, path));
}

/**
 * @param {LevelEditor} level @param {string} label
 * @param {{squad: string, who: string, type?: string}[]} targets "default", a type, or an agent with its type
 */
export function brainRow(level, label, targets) {
  const { doc, scene } = level;
  const own = new Set(targets.map(({ squad, who }) => ownBrain(doc, squad, who) ?? ""));
  const current = own.size === 1 ? [...own][0] : "";
  const played = new Set(
    targets.map(({ squad, who, type = who }) => resolvedBrain(scene, squad, [who, type])),
  );
  const brain = own.size > 1 || played.size > 1 ? undefined : ([...played][0] ?? "");
  const origin = targets[0].who === "default" && !doc.layers.length ? "default" : "inherited";
  const unset = current ? origin : brain === undefined ? "mixed" : `${brain} (${origin})`;
  const files = filesOf("brain");
  const names = new Set(
    [current, ...files.map((file) => reference(file.path, doc.path))].filter(Boolean),
  );
  const options = [...names].map((name) => /** @type {[string, string]} */ ([name, name]));
  const box = select(label, [["", unset], ...options], current);
  const change = () => {
    for (const { squad, who } of targets) setBrain(doc, squad, who, box.value || undefined);
    const agents = targets.filter(({ type }) => type);
    dropIdleEntries(doc, [...new Set(agents.map(({ squad }) => squad))]);
  };
  box.addEventListener("change", () => void guarded(() => doc.edit(change)));
  const file = files.find(({ path }) => same(reference(path, doc.path), current || brain));
  return labelled(
    label,
    row(
      box,
      file && signButton("↗", `Open ${stem(file.path)}`, () => level.open(file.path, file.kind)),
    ),
  );
}

/** @param {LevelEditor} level @param {string} squad */
export function squadPanel(level, squad) {
  const { doc, pieces } = level;
  const count = pieces.filter((piece) => piece.kind === "agent" && piece.squad === squad).length;
  const { x = 0, y = 0 } = pieces.find(({ id }) => id === squad) ?? {};
  const base = [squad, "base"];
  const move = (/** @type {Json | undefined} */ at) => {
    if (!at) throw new Error("A base needs both x and y.");
    doc.set(base, at);
  };
  const fields = without(scenarioField(squad), "ai", "agents", "base");
  return element(
    "section",
    {},
    element("h2", { class: squad }, `${squad} squad of ${count}`),
    brainRow(level, `${squad} brain`, [{ squad, who: "default" }]),
    positionRow(level, "base", base, [x, y], move),
    ...briefRows(levelForm(level, { spawn: USUAL_SPAWN }), fields, [[squad]], ["spawn"]),
  );
}
