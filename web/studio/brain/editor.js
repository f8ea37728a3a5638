// The brain editor: what is selected, and what the buttons, keys and drags do to it.
import { element } from "#shared/dom.js";
import { Graph, titleOf } from "#studio/brain/graph.js";
import {
  adopt,
  changeKind,
  exitsOf,
  flatten,
  held,
  insert,
  isMany,
  isSubtree,
  keyOf,
  newNode,
  outermost,
  readTree,
  refit,
  remove,
  slotsOf,
  wrap,
} from "#studio/brain/nodes.js";
import {
  brainForm,
  brainPanel,
  chooseKind,
  declared,
  nodePanel,
  ruleOwner,
  ruleTable,
} from "#studio/brain/panels.js";
import { callEngine, filesOf, reference } from "#studio/files/folder.js";
import { entries, freeKey, get, place, record, same, set } from "#studio/files/json.js";
import { plainWord } from "#studio/forms/completion.js";
import { moveItem } from "#studio/forms/form.js";
import { refill } from "#studio/forms/refill.js";
import { BRAIN_KEYS, FORMS } from "#studio/forms/tables.js";
import { button, guarded, hint, row, section } from "#studio/forms/widgets.js";

/** @import { BrainNode } from "#studio/brain/nodes.js" */
/** @import { Doc, Problem } from "#studio/files/doc.js" */
/** @import { Path } from "#studio/files/json.js" */
/** @import { Word } from "#studio/forms/completion.js" */
/** @import { Field } from "#studio/forms/tables.js" */

/** Shared by all brains. @type {BrainNode[]} */
let clipboard = [];

export class BrainEditor {
  /** @type {string[]} */
  #selected = [];
  /** The nodes that were stepped into. @type {string[]} */
  #trail = [];
  #graphWanted = false;
  /** @type {{words?: Word[], types?: {traits: Record<string, any>}[]}} */
  #scene = {};

  /** @param {Doc} doc @param {(path: string, kind: string) => unknown} open another file */
  constructor(doc, open) {
    this.doc = doc;
    this.open = open;
    this.tree = readTree(doc.root);
    this.nodes = flatten(this.tree);
    this.graph = new Graph({
      clicked: (id, event) => this.#click(id, event.shiftKey || event.ctrlKey || event.metaKey),
      opened: (id) => void guarded(() => this.#enter(this.#find(id))),
      dropped: (id, to, side) =>
        void guarded(() => this.#drop(this.#find(id), this.#find(to), side)),
      connected: (id, to) => void guarded(() => this.#connect(this.#find(id), this.#find(to))),
    });
    this.tools = element("div", { class: "bar tools" });
    this.table = element("div", { class: "rules" });
    this.stage = element("div", { class: "stage" }, this.tools, this.graph.frame, this.table);
    this.panel = element("div");
  }

  /** Asks the engine about the brain as it is now. @param {string} scenario where it is to play */
  async check(scenario) {
    const checked = await callEngine("check", { brain: this.doc.path, scenario });
    this.#scene = await callEngine("scene", { scenario }).catch(() => ({}));
    this.doc.report(checked.errors, checked.warnings);
  }

  async render() {
    this.tree = readTree(this.doc.root);
    this.nodes = flatten(this.tree);
    const exists = (/** @type {string} */ id) => this.nodes.some((node) => node.id === id);
    this.#trail = this.#trail.filter(exists);
    this.#selected = this.#selected.filter(exists);
    this.#renderPanels();
    /** @type {Map<BrainNode, Problem[]>} */
    const problems = new Map();
    const shown = flatten(this.#top, (node) => !isSubtree(node));
    for (const problem of this.doc.problems) {
      const owner = this.#owner(problem);
      if (owner) problems.set(owner, [...(problems.get(owner) ?? []), problem]);
    }
    await this.graph.draw(shown, problems);
    this.graph.mark(this.#selected);
  }

  /** @param {Problem} problem */
  reveal(problem) {
    const owner = this.#owner(problem);
    let top = owner;
    while (top?.parent && !isSubtree(top)) top = top.parent;
    this.#trail = top?.parent ? [top.id] : [];
    this.#selected = owner ? [owner.id] : [];
    return this.render();
  }

  /** @param {string} key such as "Delete" or "Ctrl+c" @returns {(() => unknown) | undefined} */
  shortcut(key) {
    return {
      Delete: () => this.#remove(),
      Backspace: () => this.#remove(),
      Escape: () => this.#click(undefined, false),
      ArrowUp: () => this.#shift(-1),
      ArrowDown: () => this.#shift(1),
      "Ctrl+c": () => this.#copy(),
      "Ctrl+v": () => this.#paste(),
      "Ctrl+x": () => [this.#copy(), this.#remove()],
    }[key];
  }

  get camera() {
    return this.graph.camera;
  }

  get #top() {
    return this.#find(this.#trail.at(-1) ?? "");
  }

  /** Whether the table of rules says all that the graph would. */
  get #isTable() {
    return this.#top.kind.name === "rules";
  }

  get #chosen() {
    return this.nodes.filter((node) => this.#selected.includes(node.id));
  }

  get #form() {
    const names = declared(this.nodes);
    const words = names.map(([name, key, value]) =>
      plainWord("number", name, get(value, ["note"]) ?? `one of its ${key}`),
    );
    const numbers = names.map(([name, , value]) => [name, get(value, ["value"]) ?? value]);
    const all = [...Object.entries(this.#scene.types?.[0].traits ?? {}), ...numbers];
    const values = Object.fromEntries(all.filter(([, value]) => typeof value === "number"));
    return brainForm(this.doc, this.tree, [...(this.#scene.words ?? []), ...words], values);
  }

  /** @param {string} id */
  #find(id) {
    return this.nodes.find((node) => node.id === id) ?? this.tree;
  }

  /** The innermost node around it. @param {Problem} problem */
  #owner(problem) {
    return this.nodes.findLast((node) => this.doc.problemsAt(node.path).includes(problem));
  }

  #renderPanels() {
    const [form, chosen] = [this.#form, this.#chosen];
    const rules = ruleOwner(chosen[0] ?? this.#top);
    this.table.hidden = !rules;
    this.graph.frame.hidden = this.#isTable && !this.#graphWanted;
    refill(this.table, () =>
      rules ? ruleTable(form, rules, (node) => this.#click(node.id, false)) : [],
    );
    refill(this.tools, () => this.#toolbar());
    refill(this.panel, () =>
      chosen.length
        ? nodePanel(form, chosen, this.#actions(chosen))
        : [
            brainPanel(form, this.#top.extra === BRAIN_KEYS ? this.#top : this.tree),
            this.#subtrees(),
          ],
    );
  }

  #toolbar() {
    const chosen = this.#chosen;
    const movable = { disabled: !chosen.some((node) => node.parent) };
    const ordered = { disabled: chosen.length !== 1 || !chosen[0].slot || !isMany(chosen[0].slot) };
    const crumbs = ["", ...this.#trail].map((id, depth) => {
      const back = () => {
        this.#trail.length = depth;
        return this.render();
      };
      const node = this.#find(id);
      return button(depth ? `› ${titleOf(node) || node.kind.name}` : "Whole brain", back, {
        class: "link",
      });
    });
    const flip = () => {
      this.#graphWanted = !this.#graphWanted;
      this.#renderPanels();
    };
    return [
      button("Add node", () => this.#add(), { class: "primary" }),
      button("↑ Earlier", () => this.#shift(-1), ordered),
      button("↓ Later", () => this.#shift(1), ordered),
      button("Copy", () => this.#copy(), { disabled: !chosen.length }),
      button("Paste", () => this.#paste(), { disabled: !clipboard.length }),
      button("Delete", () => this.#remove(), movable),
      element("span", { class: "grow" }),
      ...(this.#trail.length ? crumbs : []),
      this.#isTable && button("Graph", flip, { "aria-pressed": `${this.#graphWanted}` }),
      button("Fit", () => this.camera.fit()),
    ];
  }

  /** @param {BrainNode[]} chosen */
  #actions(chosen) {
    const [node] = chosen;
    const change = () =>
      chooseKind(
        "Change into",
        () => true,
        (kind) =>
          this.#edit(() => {
            const nodes = outermost(chosen);
            nodes.forEach((one) => this.doc.set(one.path, changeKind(one, kind)));
            return nodes.map((one) => one.path);
          }),
      );
    if (chosen.length > 1) return row(button("Change kind", change));
    const surround = () =>
      chooseKind(
        "Wrap in",
        (kind) => kind.keys.some((key) => held(key).node === "node"),
        (kind) =>
          this.#edit(() => {
            this.doc.set(node.path, wrap(node, kind));
            return [node.path];
          }),
      );
    const open = slotsOf(node).filter(
      (slot) =>
        held(slot).node === "node" && (isMany(slot) || get(node.value, [slot.name]) === undefined),
    );
    const label = (/** @type {Field} */ slot) =>
      `+ ${slot.name === node.kind.name ? "child" : slot.name}`;
    return row(
      ...open.map((slot) =>
        button(label(slot), () => this.#add({ parent: node, slot }), { title: slot.meaning }),
      ),
      button("Change kind", change),
      button("Wrap in", surround),
      node.parent &&
        !isSubtree(node) &&
        node.children.length > 0 &&
        button("Make a subtree", () => this.#extract(node)),
      (node.kind.name === "use" || (node.children.length > 0 && node !== this.#top)) &&
        button("Step into", () => this.#enter(node)),
    );
  }

  #subtrees() {
    const buttons = this.nodes
      .filter(isSubtree)
      .map((node) => button(titleOf(node), () => this.#enter(node)));
    const help =
      "Click a node to edit it, with Shift for several. Drag it above, below or onto another to move it. Drag from its dot to connect it. Double-click to step in.";
    return element(
      "div",
      {},
      buttons.length > 0 && section("Subtrees", row(...buttons)),
      section("How to", hint(help)),
    );
  }

  /** @param {string | undefined} id @param {boolean} adding */
  #click(id, adding) {
    const others = adding ? this.#selected.filter((other) => other !== id) : [];
    const dropped = id === undefined || (adding && others.length < this.#selected.length);
    this.#selected = dropped ? others : [...others, id];
    this.graph.mark(this.#selected);
    this.#renderPanels();
  }

  /** @param {() => Path[]} change gives what is selected afterwards */
  #edit(change) {
    this.doc.edit(() => (this.#selected = change().map(place)));
  }

  /** Where a new node goes: in the selected one, or else after it. @returns {{parent: BrainNode, slot: Field, index?: number}} */
  #spot(from = this.#chosen[0] ?? this.#top) {
    const room = (/** @type {BrainNode} */ node) =>
      slotsOf(node).find(
        (slot) =>
          node.kind.keys.includes(slot) &&
          (isMany(slot) || get(node.value, [slot.name]) === undefined),
      );
    const inner = flatten(from, (node) => node.slot?.name === "root").find(room);
    const slot = inner && room(inner);
    if (inner && slot) return { parent: inner, slot };
    for (let node = from; node.parent && node.slot; node = node.parent) {
      const index = node.slot.item && Number(node.path.at(-1)) + 1;
      if (isMany(node.slot) && !isSubtree(node))
        return { parent: node.parent, slot: node.slot, index };
    }
    throw new Error(
      "There is no room for a node here. Wrap one in a sequence or a selector first.",
    );
  }

  /** @param {{parent: BrainNode, slot: Field, index?: number}} spot */
  #add({ parent, slot, index } = this.#spot()) {
    chooseKind(
      "Add a node",
      () => true,
      (kind) =>
        this.#edit(() => [
          insert(this.doc, parent.path, slot, refit(newNode(kind), [], slot), { index }),
        ]),
    );
  }

  #remove() {
    this.#edit(() => {
      remove(this.doc, this.#chosen);
      return [];
    });
  }

  #copy() {
    clipboard = outermost(this.#chosen);
    this.#renderPanels();
  }

  #paste() {
    const { parent, slot, index } = this.#spot();
    const nodes = isMany(slot) ? clipboard : clipboard.slice(0, 1);
    this.#edit(() =>
      nodes.map((node, i) => {
        const value = set(refit(node.value, node.extra, slot), ["$schema"], undefined);
        return insert(this.doc, parent.path, slot, value, {
          index: index && index + i,
          name: keyOf(node),
        });
      }),
    );
  }

  /** @param {number} by places in its list */
  #shift(by, node = this.#chosen[0]) {
    if (!node?.slot || !isMany(node.slot) || !moveItem(this.#form, node.path, by)) return undefined;
    this.#selected = [
      place(node.slot.item ? node.path.with(-1, Number(node.path.at(-1)) + by) : node.path),
    ];
    return this.render();
  }

  /** @param {BrainNode} node @param {BrainNode} target @param {number} side */
  #drop(node, target, side) {
    const spot = side && target.parent && target.slot?.item ? undefined : this.#spot(target);
    const { parent = target.parent, slot = target.slot } = spot ?? {};
    const index = spot ? spot.index : Number(target.path.at(-1)) + (side > 0 ? 1 : 0);
    if (parent && slot) this.#edit(() => [adopt(this.doc, node, parent, slot, index)]);
  }

  /** A transition where one can lead; else the second becomes a child of the first. @param {BrainNode} from @param {BrainNode} to */
  #connect(from, to) {
    const exit = exitsOf(from).find(({ states }) => states.includes(to));
    if (!exit) return this.#drop(to, from, 0);
    const at = [...from.path, exit.key.name];
    return this.#edit(() => {
      this.doc.set([...at, entries(this.doc.get(at)).length], record({ on: "end", to: keyOf(to) }));
      return [from.path];
    });
  }

  /** @param {BrainNode} node */
  #extract(node) {
    const name = freeKey(this.doc.get(["subtrees"]), titleOf(node) || "part");
    const own = ["method", ...node.kind.keys.map((key) => key.name)];
    const inner = entries(node.value).filter(([key]) => own.some((other) => same(other, key)));
    const use = /** @type {import("#studio/forms/tables.js").Kind} */ (
      FORMS.find((kind) => kind.name === "use")
    );
    this.#edit(() => {
      this.doc.set(["subtrees", name], new Map(inner.map(([key, value]) => [`${key}`, value])));
      this.doc.set(node.path, set(changeKind(node, use), ["use"], name));
      return [node.path];
    });
  }

  /** @param {BrainNode} node */
  #enter(node) {
    const used = node.kind.name === "use" ? get(node.value, ["use"]) : undefined;
    const subtree = this.nodes.find((other) => isSubtree(other) && same(keyOf(other), used));
    if (typeof used === "string" && !subtree) {
      const name = used.replace(/^\.\/|\.json$/g, "");
      const file = filesOf("brain").find(({ path }) =>
        [name, used].some((one) => same(reference(path, this.doc.path), one)),
      );
      if (!file) throw new Error(`There is no brain "${used}".`);
      return this.open(file.path, file.kind);
    }
    if (subtree || (node.children.length && node !== this.#top))
      this.#trail.push((subtree ?? node).id);
    return this.render();
  }
}
