// The brain editor's panels: the selected nodes' settings, tables of rules, and the menu of kinds.
import { element, isTyping } from "#shared/dom.js";
import { curveName, curvePicture } from "#studio/brain/curve.js";
import { setKey } from "#studio/brain/edits.js";
import { colourOf } from "#studio/brain/graph.js";
import { relabel } from "#studio/brain/labels.js";
import {
  CONDITION,
  flatten,
  isSubtree,
  itemField,
  keyOf,
  nodeAt,
  readTree,
  titleOf,
  transitionKeys,
} from "#studio/brain/nodes.js";
import { redirectReferences, renameInExpressions } from "#studio/brain/references.js";
import { filesOf, reference, warnOfUsers } from "#studio/files/folder.js";
import { entries, get, place, set } from "#studio/files/json.js";
import { stem } from "#studio/files/paths.js";
import {
  addItem,
  briefRows,
  control,
  itemButtons,
  later,
  nameBox,
  problemLines,
} from "#studio/forms/form.js";
import { BRAIN_KEYS, CURVES, FORMS, METHODS, NODE_KEYS, NOTE } from "#studio/forms/tables.js";
import {
  button,
  guarded,
  hint,
  labelled,
  openDialog,
  row,
  section,
} from "#studio/forms/widgets.js";

/** @import { Child } from "#shared/dom.js" */
/** @import { BrainNode } from "#studio/brain/nodes.js" */
/** @import { Doc } from "#studio/files/doc.js" */
/** @import { Json, Path } from "#studio/files/json.js" */
/** @import { Word } from "#studio/forms/completion.js" */
/** @import { Form } from "#studio/forms/form.js" */
/** @import { Field, Kind } from "#studio/forms/tables.js" */

const choices = (/** @type {(string | undefined)[]} */ names) =>
  names.map((name) => ({ name: name ?? "", meaning: "" }));

/** @param {Doc} doc @param {BrainNode} tree @param {Word[]} words @param {Record<string, number>} values @returns {Form} */
export function brainForm(doc, tree, words, values) {
  const nodes = flatten(tree);
  const at = (/** @type {Path} */ path) => nodes.find((node) => node.id === place(path));
  const isCurve = (/** @type {Field} */ field) =>
    field.fields?.some(({ name }) => name === "curve");
  return {
    doc,
    words,
    picture: (field, path) => isCurve(field) && curvePicture(doc, path, values),
    adapt(field, path) {
      if (field.name === "to" && field.scalar === "text") {
        const owner = at(path.slice(0, -2));
        const exit = owner && transitionKeys(owner).find(({ key }) => key.name === path.at(-2));
        return { ...field, scalar: "choice", choices: choices(exit?.states.map(keyOf) ?? []) };
      }
      if (field.name === "initial") {
        const states = at(path)?.children.filter((child) => keyOf(child) && !isSubtree(child));
        return { ...field, scalar: "choice", choices: choices(states?.map(keyOf) ?? []) };
      }
      if (field.name === "use") {
        const brains = filesOf("brain").map((file) => reference(file.path, doc.path));
        return { ...field, choices: choices([...nodes.filter(isSubtree).map(keyOf), ...brains]) };
      }
      if (!isCurve(field)) return field;
      const own = CURVES[curveName(doc, path)] ?? {};
      const fits = (/** @type {Field} */ { name }) =>
        name in own ||
        get(doc.get(path), [name]) !== undefined ||
        !Object.values(CURVES).some((curve) => name in curve);
      const fields = field.fields
        ?.filter(fits)
        .map((key) => ({ ...key, fallback: key.item ? undefined : own[key.name] }));
      return { ...field, fields };
    },
    write(paths, value) {
      for (const path of paths) {
        if (path.at(-1) === "as") renameCandidate(doc, path.slice(0, -1), value);
        if (path.at(-1) === "states") renameLabels(doc, path.slice(0, -1), value);
        setKey(doc, path, value);
        if (path.at(-1) === "curve") fitCurve(doc, path.slice(0, -1));
      }
    },
    redirect(name, path) {
      redirectReferences(doc, path, name);
      if (path.length === 2 && path[0] !== "subtrees")
        void guarded(() => warnOfOtherFiles(doc, path));
    },
  };
}

/** @param {Doc} doc @param {Path} path of an option @param {Json | undefined} name for its candidate */
function renameCandidate(doc, path, name) {
  const [option, old] = [nodeAt(readTree(doc.root), path), doc.get([...path, "as"])];
  if (option && typeof old === "string" && typeof name === "string") {
    doc.set([], renameInExpressions(option, "for_each", old, name));
  }
}

/** @param {Doc} doc @param {Path} path of a node @param {Json | undefined} labels */
function renameLabels(doc, path, labels) {
  const node = nodeAt(readTree(doc.root), path);
  if (node?.kind.name === "decider") doc.set(path, relabel(node, labels));
}

/** Other files can set a brain's parameters, and share its squad's variables and messages. @param {Doc} doc @param {Path} path of a renamed entry */
async function warnOfOtherFiles(doc, [table, name]) {
  if (!["params", "squad_variables", "messages"].includes(String(table))) return;
  const words = table === "params" ? [stem(doc.path), `${name}`] : [`${name}`];
  await warnOfUsers(words, doc.path);
}

/** Drops the settings of the curve that it was. @param {Doc} doc @param {Path} path */
function fitCurve(doc, path) {
  const own = CURVES[curveName(doc, path)] ?? {};
  const others = Object.values(CURVES)
    .flatMap(Object.keys)
    .filter((key) => !(key in own));
  const fitted = others.reduce((value, key) => set(value, [key], undefined), doc.get(path));
  const points =
    "points" in own
      ? [
          [0, 0],
          [0.5, 0.5],
          [1, 1],
        ]
      : undefined;
  doc.set(path, set(fitted, ["points"], get(fitted, ["points"]) ?? points));
}

/** The keys that a form shows; the graph shows those that hold nodes. @param {BrainNode} node */
function fieldsOf(node) {
  const extra = node.extra === BRAIN_KEYS ? [] : node.extra;
  const [condition, ...others] = NODE_KEYS;
  const own = node.kind.keys.filter((key) => key.name !== "rules");
  const all = [
    ...others.filter((key) => key.name === "name" && !keyOf(node)),
    condition,
    ...own,
    ...extra,
    ...others,
    NOTE,
  ];
  return [...new Set(all)].filter((key) => !itemField(key).node || itemField(key).scalar);
}

/** @param {Form} form @param {BrainNode[]} nodes @param {Child} actions @returns {Child[]} */
export function nodePanel(form, nodes, actions) {
  const [first] = nodes;
  const lone = nodes.length === 1;
  const shared = fieldsOf(first).filter((field) =>
    nodes.every((node) => fieldsOf(node).includes(field)),
  );
  const always = [
    keyOf(first) ? "" : "name",
    "if",
    "score",
    "considerations",
    "next",
    "any",
    "weight",
  ];
  const name = lone && keyOf(first) && nameBox(form.doc, first.path, form.redirect);
  const title = lone ? first.kind.name.replaceAll("_", " ") : `${nodes.length} nodes`;
  return [
    section(
      title,
      lone && hint(first.kind.meaning),
      actions,
      name && labelled("called", name),
      ...briefRows(
        form,
        shared,
        nodes.map((node) => node.path),
        always,
      ),
    ),
    lone && first.extra === BRAIN_KEYS && brainPanel(form, first),
  ];
}

/** @param {Form} form @param {BrainNode} brain */
export function brainPanel(form, brain) {
  const fields = BRAIN_KEYS.filter((key) => !itemField(key).node);
  return section(
    "The whole brain",
    ...briefRows(form, [NOTE, ...fields], [brain.path], ["note", "params", "define"]),
  );
}

/** The nearest node, from this one up, that has a table of rules. @param {BrainNode | undefined} node @returns {BrainNode | undefined} */
export const ruleOwner = (node) =>
  !node || node.kind.keys.some((key) => key.name === "rules") ? node : ruleOwner(node.parent);

/** @param {Form} form @param {BrainNode} owner @param {BrainNode[]} chosen @param {(node: BrainNode) => void} choose @returns {Child[]} */
export function ruleTable(form, owner, chosen, choose) {
  const key = /** @type {Field} */ (owner.kind.keys.find(({ name }) => name === "rules"));
  const path = [...owner.path, key.name];
  const rule = itemField(key);
  const named = (/** @type {string} */ name) => NODE_KEYS.filter((field) => field.name === name);
  const [action] = FORMS[0].keys;
  const own = (rule.fields ?? []).filter((field) => field.name !== "name");
  const columns = [...named("name"), ...(rule.node ? [...named("if"), action] : []), ...own];
  /** @param {Field} column @param {Path} at @returns {Child[]} */
  const cell = (column, at) => {
    const node = owner.children.find((child) => child.id === place(at));
    if (column !== action || !node || [FORMS[0], CONDITION].includes(node.kind)) {
      return [
        control(form, column, [[...at, column.name]]),
        ...problemLines(form, [...at, column.name]),
      ];
    }
    const weight = node.children[0]?.extra.find(({ name }) => name === "weight");
    if (!weight) return [button(`${node.kind.name} ${titleOf(node)}`, () => choose(node))];
    return node.children.map((outcome) =>
      element(
        "div",
        { class: "outcome" },
        control(form, weight, [[...outcome.path, "weight"]]),
        outcome.kind === FORMS[0]
          ? control(form, action, [[...outcome.path, action.name]])
          : button(outcome.kind.name, () => choose(outcome)),
      ),
    );
  };
  const rows = entries(form.doc.get(path)).map(([index]) => {
    const at = [...path, index];
    const cells = columns.map((column) =>
      element("td", { class: column.name }, ...cell(column, at)),
    );
    const node = owner.children.find(({ id }) => id === place(at));
    const label = `${Number(index) + 1}`;
    const props = { class: "sign", "aria-label": `Select rule ${label}` };
    const number = element("th", {}, node ? button(label, () => choose(node), props) : label);
    const remove = later(form.doc, at, (now) => form.doc.edit(() => form.doc.set(now, undefined)));
    // The rule that has the focus is the one that is meant, whichever node is selected.
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (isTyping(event) || !["Delete", "Backspace"].includes(event.key)) return;
      event.preventDefault();
      void guarded(remove);
    };
    return element(
      "tr",
      { class: chosen.some(({ id }) => id === place(at)) && "selected", onkeydown },
      number,
      ...cells,
      element("td", { class: "buttons" }, row(...itemButtons(form, at))),
    );
  });
  const heads = columns.map((column) => element("th", { title: column.meaning }, column.name));
  return [
    element("table", {}, element("tr", {}, element("th"), ...heads, element("th")), ...rows),
    button(
      "Add a rule",
      later(form.doc, path, (at) => addItem(form, key, at)),
    ),
  ];
}

/** @param {string} title @param {(kind: Kind) => boolean} fits @param {(kind: Kind) => void} chosen */
export function chooseKind(title, fits, chosen) {
  const leaves = FORMS.filter((kind) => !kind.family);
  /** @type {[string, Kind[]][]} */
  const groups = [["Actions and conditions", [leaves[0], CONDITION, ...leaves.slice(1)]]];
  for (const { name } of METHODS)
    groups.push([`Parts of ${name}`, FORMS.filter((kind) => kind.family === name)]);
  groups.push(["Whole methods", METHODS]);
  const tile = (/** @type {Kind} */ kind) => {
    const choose = () => {
      box.close();
      chosen(kind);
    };
    const name = kind.name.replaceAll("_", " ");
    const made = button(element("b", {}, name), choose, {
      class: `tile ${colourOf(kind)}`,
      "aria-label": name,
    });
    made.append(element("span", {}, kind.meaning.replaceAll("`", "")));
    return made;
  };
  const sections = groups.map(
    ([name, kinds]) =>
      kinds.some(fits) &&
      section(
        name.replaceAll("_", " "),
        element("div", { class: "tiles" }, ...kinds.filter(fits).map(tile)),
      ),
  );
  const box = openDialog(title, ...sections);
}
