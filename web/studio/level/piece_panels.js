// The panels of the selected agents, props, doors and bases.
import { element } from "#shared/dom.js";
import { entries } from "#studio/files/json.js";
import { briefRows, control } from "#studio/forms/form.js";
import { scenarioField } from "#studio/forms/tables.js";
import { hint, labelled, section } from "#studio/forms/widgets.js";
import { brainRow, levelForm, positionRow, squadPanel, without } from "#studio/level/fields.js";
import { overrideOf, overridePath } from "#studio/level/lineups.js";
import {
  allProps,
  keepingDefaultPlaces,
  position,
  setTrait,
  singleOut,
} from "#studio/level/pieces.js";
import { setForAgents } from "#studio/level/roster.js";

/** @import { Child } from "#shared/dom.js" */
/** @import { Json } from "#studio/files/json.js" */
/** @import { Form } from "#studio/forms/form.js" */
/** @import { Field } from "#studio/forms/tables.js" */
/** @import { LevelEditor } from "#studio/level/editor.js" */
/** @import { Piece } from "#studio/level/pieces.js" */

const MAIN_STATS = ["max_health", "speed", "range", "damage", "accuracy", "view_distance"];
const MAIN_PROP_KEYS = ["tags", "radius", "squad", "size", "open"];

/** The values that all these records have alike. @param {Record<string, unknown>[]} records */
const common = ([first, ...others]) =>
  Object.fromEntries(
    Object.entries(first).filter(([key, value]) =>
      others.every((other) => String(other[key]) === String(value)),
    ),
  );

/** Where an agent's key is decided. @param {LevelEditor} level @param {Piece} agent @param {string} key */
function pathOf({ doc }, agent, key) {
  const override = overrideOf(agent, key);
  return override ? overridePath(doc, agent.squad, override, key) : [...agent.path, key];
}

/** The row of a key that a `set` decides, for one of these agents at least. @param {LevelEditor} level @param {Piece[]} agents @param {Field} field */
function overriddenRow(level, agents, field) {
  const { doc, scene } = level;
  const { name } = field;
  /** @type {Form} */
  const form = { doc, words: [], write: (_, value) => setTrait(doc, scene, agents, name, value) };
  const paths = agents.map((agent) => pathOf(level, agent, name));
  const [{ who, inLineup }] = agents.flatMap((agent) => overrideOf(agent, name) ?? []);
  return element(
    "div",
    { title: field.meaning },
    labelled(name.replaceAll("_", " "), control(form, field, paths)),
    hint(`from the ${inLineup ? "lineup" : "squad"}'s set, for ${who}`),
  );
}

/** @param {LevelEditor} level @param {Piece[]} agents */
function agentPanel(level, agents) {
  const { doc, scene } = level;
  const [first] = agents;
  const lone = agents.length === 1;
  const resolved = agents.map(({ type, name, facing, overrides = [], stats }) => ({
    ...scene.usualTraits,
    ...scene.types?.find((known) => known.name === type)?.traits,
    ...Object.assign({}, ...overrides.map(({ traits }) => traits)),
    ...{ ...stats, type, name, facing: Math.round(facing + 360) % 360 },
  }));
  /** @type {Form} */
  const form = {
    ...levelForm(level, common(resolved)),
    write([path], value) {
      const key = path.slice(first.path.length);
      if (key[0] === "type" && !value) throw new Error("An agent needs a type.");
      setForAgents(doc, singleOut(doc, scene, agents), key, value);
    },
  };
  const fields = without(scenarioField("red", "agents"), "count", "at", ...(lone ? [] : ["name"]));
  const overridden = fields.filter(({ name }) => agents.some((agent) => overrideOf(agent, name)));
  const move = (/** @type {Json | undefined} */ at) => setTrait(doc, scene, agents, "at", at);
  return section(
    lone ? `${first.squad}.${first.name}` : `${agents.length} agents`,
    brainRow(
      level,
      "brain",
      agents.map(({ squad, name, type }) => ({ squad, who: name, type })),
    ),
    lone && positionRow(level, "at", pathOf(level, first, "at"), position(first, first), move),
    ...overridden.map((field) =>
      overriddenRow(level, agents, form.adapt?.(field, first.path) ?? field),
    ),
    ...briefRows(
      form,
      fields.filter((field) => !overridden.includes(field)),
      agents.map(({ path }) => path),
      ["type", "name", "facing", ...MAIN_STATS],
    ),
  );
}

/** @param {LevelEditor} level @param {Piece[]} pieces props, or doors */
function propPanel(level, pieces) {
  const { doc, scene } = level;
  const [first] = pieces;
  const lone = pieces.length === 1;
  const props = allProps(doc, scene);
  const defaults = pieces.map(({ path, loose }) =>
    Object.fromEntries(loose ? entries(props[Number(path[1])]) : []),
  );
  /** @type {Form} */
  const form = {
    ...levelForm(level, common(defaults)),
    write: ([path], value) =>
      keepingDefaultPlaces(doc, scene, () => {
        const key = path.slice(first.path.length);
        const owners = new Set(singleOut(doc, scene, pieces).map((piece) => piece.path));
        for (const owner of owners) doc.set([...owner, ...key], value);
      }),
  };
  const move = (/** @type {Json | undefined} */ at) => {
    if (!at) throw new Error(`A ${first.kind} needs both x and y.`);
    singleOut(doc, scene, pieces);
    doc.set(first.spot, at);
  };
  const alike = level.pieces.filter(({ path }) => path === first.path).length;
  const fields = without(scenarioField(`${first.kind}s`), "at", ...(lone ? [] : ["name"]));
  return section(
    lone ? first.name : `${pieces.length} ${first.kind}s`,
    lone && positionRow(level, "at", first.spot, position(first, first), move),
    alike > 1 && hint(`These settings are those of ${alike} props that are alike.`),
    ...briefRows(
      form,
      fields,
      pieces.map(({ path }) => path),
      MAIN_PROP_KEYS,
    ),
  );
}

/** @param {LevelEditor} level @param {Piece[]} pieces @returns {Child[]} */
export function piecePanels(level, pieces) {
  const of = (/** @type {string} */ kind) => pieces.filter((piece) => piece.kind === kind);
  return [
    of("agent").length > 0 && agentPanel(level, of("agent")),
    ...[of("prop"), of("door")].map((some) => some.length > 0 && propPanel(level, some)),
    ...of("base").map(({ squad }) => squadPanel(level, squad)),
  ];
}
