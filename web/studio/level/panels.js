// The level editor's panels: the selected pieces' settings, the level's own, and those of its types.
import { element } from "#shared/dom.js";
import { agentIcon } from "#shared/figures.js";
import { filesOf, reference } from "#studio/files/folder.js";
import { freeKey, get, record, same } from "#studio/files/json.js";
import { stem } from "#studio/files/paths.js";
import { briefRows, fieldRows } from "#studio/forms/form.js";
import { scenarioField } from "#studio/forms/tables.js";
import {
  ask,
  button,
  guarded,
  hint,
  labelled,
  row,
  section,
  select,
  signButton,
} from "#studio/forms/widgets.js";
import { setForAgents } from "#studio/level/names.js";
import {
  append,
  brainOf,
  mapOf,
  piecesOf,
  setBrain,
  singleOut,
  SQUADS,
  writeMap,
} from "#studio/level/pieces.js";

/** @import { Child } from "#shared/dom.js" */
/** @import { Form } from "#studio/forms/form.js" */
/** @import { Field } from "#studio/forms/tables.js" */
/** @import { LevelEditor } from "#studio/level/editor.js" */
/** @import { Piece } from "#studio/level/pieces.js" */

const MAIN_STATS = ["max_health", "speed", "range", "damage", "accuracy", "view_distance"];

/** @param {Field} field @param {...string} names */
const without = (field, ...names) =>
  (field.fields ?? []).filter(({ name }) => !names.includes(name));

/** @param {LevelEditor} level @param {Record<string, unknown>} inherited shown where nothing is set @returns {Form} */
function formOf({ doc, scene }, inherited = {}) {
  const types = (scene.types ?? []).map(({ name }) => ({ name, meaning: "" }));
  return {
    doc,
    words: [],
    adapt(field) {
      const value = inherited[field.name] ?? field.fallback;
      const fallback = typeof value === "number" ? Number(value.toPrecision(6)) : value;
      const namesType = ["type", "extends"].includes(field.name) && field.scalar === "text";
      return namesType
        ? { ...field, scalar: "choice", choices: types, fallback }
        : { ...field, fallback };
    },
  };
}

/** @param {LevelEditor} level @param {string} label @param {[string, string][]} targets squads, and who in each */
function brainRow(level, label, targets) {
  const { doc } = level;
  const brains = new Set(targets.map(([squad, who]) => brainOf(doc, squad, who) ?? ""));
  const current = brains.size === 1 ? [...brains][0] : "";
  const files = filesOf("brain");
  const names = new Set(
    [current, ...files.map((file) => reference(file.path, doc.path))].filter(Boolean),
  );
  const options = [...names].map((name) => /** @type {[string, string]} */ ([name, name]));
  const box = select(label, [["", brains.size > 1 ? "mixed" : "default"], ...options], current);
  const change = () =>
    targets.forEach(([squad, who]) => setBrain(doc, squad, who, box.value || undefined));
  box.addEventListener("change", () => void guarded(() => doc.edit(change)));
  const file = files.find(({ path }) => same(reference(path, doc.path), current));
  return labelled(
    label,
    row(
      box,
      file && signButton("↗", `Open ${stem(file.path)}`, () => level.open(file.path, file.kind)),
    ),
  );
}

/** A form whose edits reach these pieces alone. @param {LevelEditor} level @param {Piece[]} pieces @param {Record<string, unknown>} [inherited] @returns {Form} */
function pieceForm(level, pieces, inherited) {
  const { doc, scene } = level;
  return {
    ...formOf(level, inherited),
    write([path], value) {
      const [own, key] = [singleOut(doc, scene, pieces), path.slice(pieces[0].path.length)];
      if (pieces[0].kind === "agent") setForAgents(doc, own, key, value);
      else for (const piece of own) doc.set([...piece.path, ...key], value);
    },
  };
}

/** @param {LevelEditor} level @param {Piece[]} agents */
function agentPanel(level, agents) {
  const shared = Object.entries(agents[0].stats ?? {}).filter(([key, value]) =>
    agents.every(({ stats }) => stats?.[key] === value),
  );
  const form = pieceForm(level, agents, Object.fromEntries(shared));
  const lone = agents.length === 1;
  const fields = without(scenarioField("red", "agents"), "count", ...(lone ? [] : ["name", "at"]));
  return section(
    lone ? `${agents[0].squad}.${agents[0].name}` : `${agents.length} agents`,
    brainRow(
      level,
      "brain",
      agents.map(({ squad, name }) => [squad, name]),
    ),
    ...briefRows(
      form,
      fields,
      agents.map(({ path }) => path),
      ["type", "name", "at", "facing", ...MAIN_STATS],
    ),
  );
}

/** @param {LevelEditor} level @param {string} squad */
function squadPanel(level, squad) {
  const fields = without(scenarioField(squad), "ai", "agents");
  const agents = piecesOf(level.doc, level.scene).filter(
    (piece) => piece.kind === "agent" && piece.squad === squad,
  );
  const title = element("h2", { class: squad }, `${squad} squad of ${agents.length}`);
  const brain = brainRow(level, `${squad} brain`, [[squad, "default"]]);
  return element(
    "section",
    {},
    title,
    brain,
    ...briefRows(formOf(level), fields, [[squad]], ["spawn"]),
  );
}

/** @param {LevelEditor} level @param {Piece[]} pieces @returns {Child[]} */
export function piecePanels(level, pieces) {
  const of = (/** @type {string} */ kind) => pieces.filter((piece) => piece.kind === kind);
  const things = ["prop", "door"].map((kind) => {
    const paths = of(kind).map(({ path }) => path);
    const fields = without(scenarioField(`${kind}s`), ...(paths.length > 1 ? ["at", "name"] : []));
    const always = ["tags", "radius", "squad", "size", "open"];
    return (
      paths.length > 0 &&
      section(
        paths.length > 1 ? `${paths.length} ${kind}s` : of(kind)[0].name,
        ...briefRows(pieceForm(level, of(kind)), fields, paths, always),
      )
    );
  });
  const agents = of("agent");
  return [
    agents.length > 0 && agentPanel(level, agents),
    ...things,
    ...of("base").map(({ squad }) => squadPanel(level, squad)),
  ];
}

/** @param {LevelEditor} level */
function resize({ doc, scene }) {
  const { width, height, cells } = mapOf(doc, scene);
  const boxes = [width, height].map((value) =>
    element("input", { type: "number", min: 1, max: 4096, required: true, value }),
  );
  const cell = (/** @type {number} */ x, /** @type {number} */ y) =>
    (x < width && cells[y * width + x]) || ".";
  const rows = [
    labelled("width", boxes[0]),
    labelled("height", boxes[1]),
    hint("The top left corner stays."),
  ];
  ask("Resize the map", rows, "Resize", () =>
    doc.edit(() => writeMap(doc, boxes[0].valueAsNumber, boxes[1].valueAsNumber, cell)),
  );
}

/** @param {LevelEditor} level */
function objectivePanel(level) {
  const { doc } = level;
  const field = scenarioField("objective");
  const value = doc.get(["objective"]);
  const name = doc.get(["objective", "type"]) ?? value ?? field.choices?.[0].name;
  const meaning = field.choices?.find((choice) => same(choice.name, name))?.meaning;
  const expand = button(
    "Objective's settings",
    () => doc.edit(() => doc.set(["objective"], record({ type: name }))),
    { class: "link" },
  );
  const form = formOf(level, { objective: name });
  const rows =
    value instanceof Map
      ? briefRows(form, field.fields ?? [], [["objective"]], ["win_at"])
      : [...fieldRows(form, [field], [[]]), expand];
  return section("Objective", ...rows, meaning && hint(meaning));
}

/** @param {LevelEditor} level @returns {Child[]} */
export function levelPanels(level) {
  const { doc, scene } = level;
  const { width, height } = mapOf(doc, scene);
  const elsewhere = [
    "$schema",
    "extends",
    "map",
    "objective",
    "types",
    "props",
    "doors",
    "moment",
    "suite",
    ...SQUADS,
  ];
  const parent = get(doc.root, ["extends"]);
  const recipe = doc.get(["map"]) instanceof Map;
  return [
    section(
      "Level",
      typeof parent === "string" &&
        hint(`A variant of ${parent}: only what you change is saved here.`),
      labelled(
        "map",
        button(`${width} by ${height}`, () => resize(level), { "aria-label": "Resize the map" }),
      ),
      ...briefRows(
        formOf(level),
        without(scenarioField(), ...elsewhere),
        [[]],
        ["note", "time_limit"],
      ),
    ),
    recipe &&
      section(
        "Generated map",
        hint("Painting fixes the map as you see it."),
        ...briefRows(
          formOf(level),
          scenarioField("map").fields ?? [],
          [["map"]],
          ["seed", "density"],
        ),
      ),
    objectivePanel(level),
    ...SQUADS.filter((squad) => doc.get([squad]) !== undefined).map((squad) =>
      squadPanel(level, squad),
    ),
  ];
}

/** @param {LevelEditor} level */
function addType(level) {
  const { doc, scene } = level;
  const known = record(Object.fromEntries((scene.types ?? []).map(({ name }) => [name, name])));
  const name = element("input", { required: true, value: freeKey(known, "custom") });
  ask("New type", [labelled("name", name), hint(`It starts as a ${level.type}.`)], "Create", () => {
    if (get(known, [name.value]) !== undefined) throw new Error("There is such a type already.");
    const parent = level.type;
    level.type = name.value.toLowerCase();
    doc.edit(() => doc.set(["types", name.value], record({ extends: parent })));
  });
}

/** @param {LevelEditor} level @returns {Child[]} */
export function typePanels(level) {
  const { doc, scene, type } = level;
  const choose = (/** @type {string} */ name) => {
    level.type = name;
    level.render();
  };
  const chips = (scene.types ?? []).map(({ name }) => {
    const chip = button(agentIcon("neutral", name), () => choose(name), {
      "aria-pressed": `${name === type}`,
    });
    chip.append(name);
    return chip;
  });
  const traits = scene.types?.find(({ name }) => name === type)?.traits;
  const fielded = SQUADS.filter((squad) =>
    piecesOf(doc, scene).some((piece) => piece.squad === squad && piece.type === type),
  );
  const more = fielded.map((squad) =>
    button(`One more in ${squad}`, () => doc.edit(() => append(doc, [squad, "agents"], { type }))),
  );
  const form = formOf(level, traits);
  return [
    section(
      "Types",
      row(
        ...chips,
        button("New type", () => addType(level)),
      ),
    ),
    section(
      `Every ${type}`,
      row(...more),
      ...fielded.map((squad) => brainRow(level, `brain in ${squad}`, [[squad, type]])),
      ...fieldRows(form, scenarioField("types").fields ?? [], [["types", type]]),
    ),
  ];
}
