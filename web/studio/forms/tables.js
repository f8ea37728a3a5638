// The engine's tables of keys, methods and curves, as the fields that forms are made from.
import { call } from "#studio/files/server.js";

/**
 * What may stand at one place. It has one or more of `scalar`, `fields`, `item` and `entry`.
 * @typedef {object} Field
 * @property {string} name
 * @property {string} meaning
 * @property {boolean} [required]
 * @property {string} [scalar] text, flag, choice, number, expression or action
 * @property {Choice[]} [choices] those of a choice, or else suggestions
 * @property {Field[]} [fields] of an object; for a node, those that its parent reads
 * @property {Field} [item] of a list
 * @property {Field} [entry] of a table with names that the author picks
 * @property {"node" | "brain"} [node]
 * @property {unknown} [fallback] shown while it is left out
 */
/** @typedef {{name: string, meaning: string}} Choice */
/** @typedef {{name: string, meaning: string, family: string, keys: Field[]}} Kind of node */

const raw = await call("tables");

/** @type {Map<string, Field[]>} */
const keyTables = new Map();

/** @param {string} id @returns {Field[]} */
function fromKeys(id) {
  const known = keyTables.get(id);
  if (known) return known;
  /** @type {Field[]} */
  const fields = [];
  keyTables.set(id, fields);
  for (const key of raw.keys[id]) {
    const { name, meaning, type, required } = key;
    /** @type {Field} */
    let one = { name, meaning, scalar: type };
    if (type === "choice") one.choices = raw.keys[key.fields];
    if (["node", "brain", "record"].includes(type)) {
      one.fields = fromKeys(key.fields);
      one.node = type === "record" ? undefined : type;
      one.scalar = !key.orShort ? undefined : type === "brain" ? "text" : "expression";
    }
    if (key.orList) one = { ...one, item: one };
    const whole = key.list ? { item: one } : key.table ? { entry: one } : one;
    fields.push({ ...whole, name, meaning, required });
  }
  return fields;
}

/** @param {string} name @param {any} schema a part of the scenario's JSON Schema @returns {Field} */
function fromSchema(name, schema) {
  const named = schema.$ref ? [raw.scenario.definitions[schema.$ref.split("/").at(-1)]] : [];
  const parts = [...named, ...(schema.allOf ?? []), ...(schema.anyOf ?? [])];
  /** @type {Field} */
  const field = Object.assign({ name }, ...parts.map((part) => fromSchema(name, part)));
  field.meaning = schema.description ?? field.meaning ?? "";
  if (schema.default !== undefined) field.fallback = schema.default;
  if (schema.enum) {
    field.scalar = "choice";
    field.choices = schema.enum.map((/** @type {string} */ choice, /** @type {number} */ i) => ({
      name: choice,
      meaning: schema.enumDescriptions?.[i] ?? "",
    }));
  } else if (schema.type === "array") {
    field.item = fromSchema(name, schema.items ?? {});
  } else if (schema.type === "object" && schema.additionalProperties === false) {
    field.fields = Object.entries(schema.properties).map(([key, part]) => fromSchema(key, part));
  } else if (schema.type === "object") {
    field.entry = fromSchema(name, schema.additionalProperties ?? {});
  } else if (!parts.length) {
    field.scalar = { string: "text", boolean: "flag" }[String(schema.type)] ?? "number";
  }
  return field;
}

/** @param {any} kind @returns {Kind} */
const fromKind = (kind) => ({ ...kind, keys: fromKeys(kind.keys) });

/** @type {Kind[]} */
export const METHODS = raw.methods.map(fromKind);
/** Those that a new brain can start from. */
export const STARTERS = METHODS.filter((_, i) => raw.methods[i].hasStarter);
/** Kinds that a key of their name makes. @type {Kind[]} */
export const FORMS = raw.forms.map(fromKind);
export const NODE_KEYS = fromKeys(raw.nodeKeys);
export const BRAIN_KEYS = fromKeys(raw.brainKeys).filter((key) => key.name !== "$schema");
/** @type {Field} */
export const NOTE = { name: "note", meaning: "for people; the engine skips it", scalar: "text" };
/** Each curve's settings and their defaults. @type {Record<string, Record<string, number>>} */
export const CURVES = raw.curves;
/** The functions in which `it` or `place` is a candidate, with a letter a parameter. @type {Map<string, string>} */
export const QUERIES = new Map(Object.entries(raw.queries));
const SCENARIO = fromSchema("scenario", raw.scenario);

/** @param {...string} names the way to a field of a scenario, through any lists and tables */
export function scenarioField(...names) {
  let field = SCENARIO;
  for (const name of names) {
    const found = field.fields?.find((member) => member.name === name);
    field = found?.item?.fields ? found.item : (found?.entry ?? found ?? { name, meaning: "" });
  }
  return field;
}
