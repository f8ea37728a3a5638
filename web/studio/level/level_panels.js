// The panels of the level as a whole: its map, objective and squads, and its types of agents.
import { element } from "#shared/dom.js";
import { agentIcon } from "#shared/figures.js";
import { warnOfUsers } from "#studio/files/folder.js";
import { freeKey, get, record, same } from "#studio/files/json.js";
import { briefRows, fieldRows } from "#studio/forms/form.js";
import { scenarioField } from "#studio/forms/tables.js";
import { ask, button, guarded, hint, labelled, row, section } from "#studio/forms/widgets.js";
import { brainRow, levelForm, squadPanel, without } from "#studio/level/fields.js";
import { append, SQUADS, squadsOf } from "#studio/level/pieces.js";
import { changeRosters } from "#studio/level/roster.js";
import { resizeMap } from "#studio/level/terrain.js";
import {
  addType,
  deleteType,
  renameType,
  resetType,
  typeNames,
  usesOfType,
} from "#studio/level/types.js";

/** @import { Child } from "#shared/dom.js" */
/** @import { Form } from "#studio/forms/form.js" */
/** @import { LevelEditor } from "#studio/level/editor.js" */

/** The keys that other panels and the map's tools edit, and those that only commands write. */
const ELSEWHERE = [
  "map",
  "objective",
  "default_objective",
  "types",
  "props",
  "default_props",
  "doors",
  ...SQUADS,
  "$schema",
  "moment",
  "suite",
];

/** @param {LevelEditor} level */
function askToResize({ doc, map }) {
  const boxes = [map.usualWidth, map.height].map((value) =>
    element("input", { type: "number", min: 1, max: 4096, required: true, value }),
  );
  const rows = [
    labelled("width", boxes[0]),
    labelled("height", boxes[1]),
    hint("The top left corner stays."),
  ];
  ask("Resize the map", rows, "Resize", () =>
    doc.edit(() => resizeMap(doc, map, boxes[0].valueAsNumber, boxes[1].valueAsNumber)),
  );
}

/** @param {LevelEditor} level */
function objectivePanel(level) {
  const { doc } = level;
  const isDefault = !doc.get(["objective"]) && doc.get(["default_objective"]);
  const key = isDefault ? "default_objective" : "objective";
  const field = scenarioField(key);
  const value = doc.get([key]);
  const name = (value instanceof Map ? doc.get([key, "type"]) : value) ?? field.choices?.[0].name;
  const meaning = field.choices?.find((choice) => same(choice.name, name))?.meaning;
  const expand = button(
    "Objective's settings",
    () => doc.edit(() => doc.set([key], record({ type: name }))),
    { class: "link" },
  );
  const plain = levelForm(level, { objective: name, type: name, win_at: level.scene.winAt });
  /** @type {Form} */
  const form = {
    ...plain,
    write(paths, chosen) {
      if (!isDefault || !chosen || !["type", key].includes(`${paths[0].at(-1)}`)) {
        return plain.write?.(paths, chosen);
      }
      // Another type has no use for the default's settings.
      doc.set([key], undefined);
      return doc.set(["objective"], chosen);
    },
  };
  const always = same(name, "eliminate") ? ["win_at", "zone_radius"] : ["win_at"];
  const rows =
    value instanceof Map
      ? briefRows(form, field.fields ?? [], [[key]], always)
      : [...fieldRows(form, [field], [[]]), expand];
  return section("Objective", ...rows, meaning && hint(meaning));
}

/** @param {LevelEditor} level @returns {Child[]} */
export function levelPanels(level) {
  const { doc, map } = level;
  const form = levelForm(level);
  const parent = get(doc.root, ["extends"]);
  const source = doc.get(["map"]);
  const mapFile = { name: "map", meaning: "a map's file", scalar: "text" };
  const fields = without(scenarioField(), ...ELSEWHERE, ...(parent ? [] : ["extends"]));
  return [
    section(
      "Level",
      typeof parent === "string" &&
        hint(`A variant of ${parent}: only what you change is saved here.`),
      ...fieldRows(form, typeof source === "string" ? [mapFile] : [], [[]]),
      labelled(
        "size",
        button(`${map.usualWidth} by ${map.height}`, () => askToResize(level), {
          "aria-label": "Resize the map",
        }),
      ),
      ...briefRows(form, fields, [[]], ["note", "time_limit"]),
    ),
    source instanceof Map &&
      section(
        "Generated map",
        hint("Painting fixes the map as you see it."),
        ...briefRows(form, scenarioField("map").fields ?? [], [["map"]], ["seed", "density"]),
      ),
    objectivePanel(level),
    ...squadsOf(doc).map((squad) => squadPanel(level, squad)),
  ];
}

/** @param {LevelEditor} level @param {string} verb @param {string} value @param {string} why @param {(name: string) => void} change */
function askForTypeName(level, verb, value, why, change) {
  const box = element("input", { required: true, value });
  const title = verb === "Create" ? "New type" : `${verb} ${value}`;
  ask(title, [labelled("name", box), hint(why)], verb, () => {
    const name = box.value.trim();
    level.doc.edit(() => change(name));
    level.type = name;
    level.render();
  });
}

/** The buttons that rename, delete or reset the chosen type. @param {LevelEditor} level */
function typeButtons(level) {
  const { doc, scene, type } = level;
  if (scene.types?.some(({ name, builtIn }) => builtIn && name === type)) {
    const changed = get(doc.root, ["types", type]) !== undefined;
    return [changed && button("Reset type", () => doc.edit(() => resetType(doc, type)))];
  }
  const warn = () => void guarded(() => warnOfUsers([type], doc.path));
  const rename = () =>
    askForTypeName(level, "Rename", type, "What names it in this level follows.", (name) => {
      renameType(doc, scene, type, name);
      if (!same(name, type)) warn();
    });
  const remove = () => {
    const parent = String(doc.get(["types", type, "extends"]) ?? "soldier");
    const edit = () => {
      doc.edit(() => deleteType(doc, type, parent));
      warn();
    };
    if (!usesOfType(doc, type).length) return edit();
    const why = hint(`Its agents, and the types that extend it, get the type ${parent}.`);
    ask(`Delete ${type}`, [why], "Delete", edit);
  };
  return [button("Rename type", rename), button("Delete type", remove)];
}

/** @param {LevelEditor} level @returns {Child[]} */
export function typePanels(level) {
  const { doc, scene, type } = level;
  const names = typeNames(doc, scene);
  const chips = names.map((name) => {
    const choose = () => {
      level.type = name;
      level.render();
    };
    const chip = button(agentIcon("neutral", name), choose, { "aria-pressed": `${name === type}` });
    chip.append(name);
    return chip;
  });
  const free = freeKey(new Map(names.map((name) => [name, name])), "custom");
  const create = () =>
    askForTypeName(level, "Create", free, `It starts as a ${type}.`, (name) =>
      addType(doc, scene, name, type),
    );
  const fielded = SQUADS.filter((squad) =>
    level.pieces.some(
      (piece) => piece.kind === "agent" && piece.squad === squad && piece.type === type,
    ),
  );
  const more = fielded.map((squad) => {
    const add = () => append(doc, [squad, "agents"], record({ type }));
    return button(`One more in ${squad}`, () => doc.edit(() => changeRosters(doc, [squad], add)));
  });
  const { traits, parent } = scene.types?.find(({ name }) => name === type) ?? {};
  const form = levelForm(level, { ...scene.usualTraits, ...traits, extends: parent });
  return [
    section("Types", row(...chips, button("New type", create))),
    section(
      `Every ${type}`,
      row(...typeButtons(level), ...more),
      ...fielded.map((squad) => brainRow(level, `brain in ${squad}`, [{ squad, who: type }])),
      ...fieldRows(form, scenarioField("types").fields ?? [], [["types", type]]),
    ),
  ];
}
