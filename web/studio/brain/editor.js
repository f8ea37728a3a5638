// The brain editor: what is selected, and what the buttons, keys and drags do to it.
import { element } from "#shared/dom.js";
import { dropped } from "#studio/brain/dropped.js";
import {
  addTransition,
  changeKind,
  insert,
  moveNode,
  newNode,
  refit,
  remove,
  wrap,
} from "#studio/brain/edits.js";
import { Graph } from "#studio/brain/graph.js";
import {
  flatten,
  isMany,
  isSubtree,
  itemField,
  outermost,
  readTree,
  slotsOf,
  titleOf,
  transitionKeys,
} from "#studio/brain/nodes.js";
import {
  brainForm,
  brainPanel,
  chooseKind,
  nodePanel,
  ruleOwner,
  ruleTable,
} from "#studio/brain/panels.js";
import { paste } from "#studio/brain/paste.js";
import { declared, subtreeNamed, usedName } from "#studio/brain/references.js";
import { canSplitOff, splitOff } from "#studio/brain/subtrees.js";
import { callEngine, drafts, findBrain } from "#studio/files/folder.js";
import { get, place } from "#studio/files/json.js";
import { isShipped } from "#studio/files/paths.js";
import { callNow } from "#studio/files/server.js";
import { plainWord } from "#studio/forms/completion.js";
import { moveItem, toText } from "#studio/forms/form.js";
import { refill } from "#studio/forms/refill.js";
import { BRAIN_KEYS } from "#studio/forms/tables.js";
import { ask, button, guarded, hint, row, section } from "#studio/forms/widgets.js";

/** @import { Spot } from "#studio/brain/edits.js" */
/** @import { BrainNode } from "#studio/brain/nodes.js" */
/** @import { Clipboard } from "#studio/brain/paste.js" */
/** @import { Doc, Problem } from "#studio/files/doc.js" */
/** @import { Path } from "#studio/files/json.js" */
/** @import { Word } from "#studio/forms/completion.js" */
/** @import { Field } from "#studio/forms/tables.js" */

const MOST_LISTED = 12; // of the settings that an edit would drop

/** Shared by all brains. @type {Clipboard} */
let clipboard = { path: "", nodes: [] };

export class BrainEditor {
  /** Bookmarks, so that the selection follows its nodes. @type {(() => Path | undefined)[]} */
  #selection = [];
  /** The same for the nodes that were stepped into. @type {(() => Path | undefined)[]} */
  #trail = [];
  #graphWanted = false;
  /** @type {{words?: Word[], types?: {traits: Record<string, any>}[]}} */
  #scene = {};
  /** Where it was last checked. @type {string | undefined} */
  #scenario;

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
    this.#scenario = scenario;
    const checked = await callEngine("check", { brain: this.doc.path, scenario });
    this.#scene = await callEngine("scene", { scenario }).catch(() => ({}));
    this.doc.report(checked.errors, checked.warnings);
  }

  async render() {
    this.tree = readTree(this.doc.root);
    this.nodes = flatten(this.tree);
    this.#trail = this.#trail.filter((mark) => this.#marked([mark]).length > 0);
    this.#renderPanels();
    /** @type {Map<BrainNode, Problem[]>} */
    const problems = new Map();
    const shown = flatten(this.#top, (node) => !isSubtree(node));
    for (const problem of this.doc.problems) {
      const owner = this.#owner(problem);
      if (owner) problems.set(owner, [...(problems.get(owner) ?? []), problem]);
    }
    this.graph.mark(this.#chosen.map(({ id }) => id));
    await this.graph.draw(shown, problems);
  }

  /** @param {Problem} problem */
  async reveal(problem) {
    const owner = this.#owner(problem);
    let top = owner;
    while (top?.parent && !isSubtree(top)) top = top.parent;
    this.#trail = top?.parent ? [this.doc.bookmark(top.path)] : [];
    this.#select(owner ? [owner.path] : []);
    await this.render();
    this.graph.show(owner?.id, true);
    this.stage.querySelector(".rules .selected")?.scrollIntoView({ block: "nearest" });
    this.panel.querySelector("p.bad, p.warning")?.scrollIntoView({ block: "nearest" });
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
    return this.#marked(this.#trail.slice(-1))[0] ?? this.tree;
  }

  /** Whether the table of rules says all that the graph would. */
  get #isTable() {
    return this.#top.kind.name === "rules";
  }

  get #chosen() {
    return this.#marked(this.#selection);
  }

  /** In the tree's order. @param {(() => Path | undefined)[]} bookmarks */
  #marked(bookmarks) {
    const ids = bookmarks.map((mark) => mark()).map((path) => path && place(path));
    return this.nodes.filter((node) => ids.includes(node.id));
  }

  /** @param {Path[]} paths */
  #select(paths) {
    this.#selection = paths.map((path) => this.doc.bookmark(path));
  }

  get #form() {
    const names = declared(this.nodes);
    const words = names.map(([name, key, value]) =>
      plainWord(
        "number",
        name,
        key === "define" ? toText(value) : (get(value, ["note"]) ?? `one of its ${key}`),
      ),
    );
    const candidates = this.nodes
      .map(({ value }) => get(value, ["as"]))
      .filter((name) => typeof name === "string");
    words.push(...candidates.map((name) => plainWord("thing", name, "an option's candidate")));
    words.push(
      plainWord("thing", "it", "the candidate of a query or of for_each"),
      plainWord("thing", "place", "the candidate of best_place"),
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
      rules ? ruleTable(form, rules, chosen, (node) => this.#click(node.id, false)) : [],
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
    const crumbs = [this.tree, ...this.#trail.flatMap((mark) => this.#marked([mark]))].map(
      (node, depth) => {
        const back = () => {
          this.#trail.length = depth;
          return this.render();
        };
        return button(depth ? `› ${titleOf(node) || node.kind.name}` : "Whole brain", back, {
          class: "link",
        });
      },
    );
    const flip = () => {
      this.#graphWanted = !this.#graphWanted;
      this.#renderPanels();
    };
    return [
      button("Add node", () => this.#add(), { class: "primary" }),
      button("↑ Earlier", () => this.#shift(-1), ordered),
      button("↓ Later", () => this.#shift(1), ordered),
      button("Copy", () => this.#copy(), { disabled: !chosen.length }),
      button("Paste", () => this.#paste(), { disabled: !clipboard.nodes.length }),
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
    const now = () => this.#chosen[0] ?? node; // the click may have committed an edit to it
    const change = () =>
      chooseKind(
        "Change into",
        () => true,
        (kind) =>
          this.#editOrAsk("Change", () => {
            const nodes = outermost(this.#chosen);
            nodes.forEach((one) => this.doc.set(one.path, changeKind(one, kind)));
            return nodes.map((one) => one.path);
          }),
      );
    if (chosen.length > 1) return row(button("Change kind", change));
    const surround = () =>
      chooseKind(
        "Wrap in",
        (kind) => kind.keys.some((key) => itemField(key).node === "node"),
        (kind) =>
          this.#editOrAsk("Wrap", () => {
            this.doc.set(now().path, wrap(now(), kind));
            return [now().path];
          }),
      );
    const open = slotsOf(node).filter(
      (slot) =>
        itemField(slot).node === "node" &&
        (isMany(slot) || get(node.value, [slot.name]) === undefined),
    );
    const label = (/** @type {Field} */ slot) =>
      `+ ${slot.name === node.kind.name ? "child" : slot.name}`;
    return row(
      ...open.map((slot) =>
        button(label(slot), () => this.#add({ parent: now(), slot }), { title: slot.meaning }),
      ),
      button("Change kind", change),
      button("Wrap in", surround),
      canSplitOff(node) && button("Make a subtree", () => this.#splitOff(now())),
      (node.kind.name === "use" || (node.children.length > 0 && node !== this.#top)) &&
        button("Step into", () => this.#enter(now())),
    );
  }

  #subtrees() {
    const buttons = this.nodes
      .filter(isSubtree)
      .map((node) => button(titleOf(node), () => this.#enter(node)));
    const help =
      "Click a node to edit it, with Shift for several. Drag it above, below or onto another to move it. Drag from its dot to connect it. Double-click to step in. With the keys, Tab goes from node to node and Enter selects.";
    return element(
      "div",
      {},
      buttons.length > 0 && section("Subtrees", row(...buttons)),
      section("How to", hint(help)),
    );
  }

  /** @param {string | undefined} id @param {boolean} adding */
  #click(id, adding) {
    const others = adding ? this.#chosen.filter((other) => other.id !== id) : [];
    const deselects = id === undefined || (adding && others.length < this.#chosen.length);
    const chosen = deselects ? others : [...others, ...this.nodes.filter((node) => node.id === id)];
    this.#select(chosen.map(({ path }) => path));
    this.graph.mark(chosen.map((node) => node.id));
    this.#renderPanels();
  }

  /** @param {() => Path[]} change gives what is selected afterwards */
  #edit(change) {
    /** @type {Path[]} */
    let paths = [];
    this.doc.edit(() => (paths = change()));
    this.#select(paths);
    void guarded(() => this.render());
  }

  /** Asks first if the edit would drop something that the author wrote. @param {string} verb @param {() => Path[]} change */
  #editOrAsk(verb, change) {
    const lost = dropped(this.doc.root, this.doc.preview(change));
    if (!lost.length || isShipped(this.doc.path)) return this.#edit(change);
    const more = lost.length > MOST_LISTED && hint(`and ${lost.length - MOST_LISTED} more`);
    const lines = lost.slice(0, MOST_LISTED).map((text) => element("code", { class: "cut" }, text));
    const { root } = this.doc;
    return ask("There is no room for these", [...lines, more], `${verb} and drop them`, () => {
      if (this.doc.root !== root) throw new Error("The file has changed meanwhile; try again.");
      this.#edit(change);
    });
  }

  /** Where a new node goes: in the selected one, or else after it. @returns {Spot} */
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

  /** @param {Spot} spot */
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
    if (this.#chosen.length) clipboard = { path: this.doc.path, nodes: outermost(this.#chosen) };
    this.#renderPanels();
  }

  #paste() {
    if (clipboard.nodes.length) this.#edit(() => paste(this.doc, clipboard, this.#spot()));
  }

  /** @param {number} by places in its list */
  #shift(by, node = this.#chosen[0]) {
    if (node?.slot && isMany(node.slot)) moveItem(this.#form, node.path, by);
  }

  /** @param {BrainNode} node @param {BrainNode} target @param {number} side */
  #drop(node, target, side) {
    const spot = side && target.parent && target.slot?.item ? undefined : this.#spot(target);
    const { parent = target.parent, slot = target.slot } = spot ?? {};
    const index = spot ? spot.index : Number(target.path.at(-1)) + (side > 0 ? 1 : 0);
    if (parent && slot)
      this.#editOrAsk("Move", () => [moveNode(this.doc, node, parent, slot, index)]);
  }

  /** A transition where one can lead; else the second becomes a child of the first. @param {BrainNode} from @param {BrainNode} to */
  #connect(from, to) {
    const exit = transitionKeys(from).find(({ states }) => states.includes(to));
    if (!exit) return this.#drop(to, from, 0);
    return this.#edit(() => {
      addTransition(this.doc, [...from.path, exit.key.name], to);
      return [from.path];
    });
  }

  /** @param {BrainNode} node */
  #splitOff(node) {
    this.#edit(() => {
      const errors = () =>
        callNow("check", { brain: this.doc.path, scenario: this.#scenario, drafts: drafts() })
          .errors;
      const wasSound = !errors().length;
      splitOff(this.doc, node);
      const [error] = wasSound ? errors() : [];
      if (error) throw new Error(`This branch can't stand apart: ${error}`);
      return [node.path];
    });
  }

  /** @param {BrainNode} node */
  #enter(node) {
    const used = usedName(node);
    const subtree = subtreeNamed(node, used);
    if (used !== undefined && !subtree) {
      const file = findBrain(used, this.doc.path);
      if (!file) throw new Error(`There is no brain "${used}".`);
      return this.open(file.path, file.kind);
    }
    if (subtree || ((isSubtree(node) || node.children.length) && node !== this.#top))
      this.#trail.push(this.doc.bookmark((subtree ?? node).path));
    return this.render();
  }
}
