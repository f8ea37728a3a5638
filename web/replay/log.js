// The event log. Only the lines in view exist as elements, so its length costs nothing.
import { firstFrom, NOBODY } from "#replay/game.js";
import { onPress } from "#replay/press.js";
import { agentName } from "#replay/roster.js";
import { byId, element, fill } from "#shared/dom.js";

/** @import { Entry } from "#replay/game.js" */
/** @import { Player } from "#replay/player.js" */

const LINE_PIXELS = 22;
const FOLLOWS_SELECTION = "selected:";
const TALLEST = 8e6; // pixels that every browser can scroll

export class Log {
  #who = byId("log-agent", HTMLSelectElement);
  #what = byId("log-kind", HTMLSelectElement);
  #window = byId("log", HTMLElement);
  #sheet = byId("log-sheet", HTMLElement);
  #lines = byId("log-lines", HTMLElement);
  /** @type {Entry[]} */
  #entries = [];
  #selected = NOBODY;
  #scrolledTo = NaN;
  #shown = "";

  /** @param {Player} player */
  constructor(player) {
    const { agents, squads, events, actions } = player.game;
    const kinds = (/** @type {Entry[]} */ entries) => [...new Set(entries.map(({ kind }) => kind))];
    this.player = player;
    this.#who.append(
      options("Squads", "squad", squads),
      options("Types", "type", [...new Set(agents.map(({ type }) => type))]),
      options(
        "Agents",
        "name",
        agents.map(({ name }) => name),
      ),
    );
    this.#what.append(
      options("Events", "events", kinds(events).sort()),
      options("Actions", "actions", kinds(actions).sort()),
    );
    this.#who.onchange = this.#what.onchange = () => this.#filter();
    this.#window.onscroll = () => this.#draw();
    new ResizeObserver(() => this.#draw()).observe(this.#window);
    player.onTick(() => this.#update());
    this.#filter();
  }

  /** The agents' field to filter by, and its value, which is empty for everyone. */
  #whose() {
    const { game, selected } = this.player;
    return this.#who.value === FOLLOWS_SELECTION
      ? ["name", game.agents[selected]?.name ?? ""]
      : choice(this.#who);
  }

  #filter() {
    const { agents, events, actions } = this.player.game;
    const [field, value] = this.#whose();
    const [list, kind] = choice(this.#what);
    const key = /** @type {"name" | "squad" | "type"} */ (field);
    const chosen = agents.map((agent) => agent[key] === value);
    this.#entries = [list === "actions" ? [] : events, list === "events" ? [] : actions]
      .flat()
      .filter((entry) => !kind || entry.kind === kind)
      .filter((entry) => !value || chosen[entry.agent] || chosen[entry.target])
      .sort((a, b) => a.tick - b.tick);
    this.#sheet.style.height = `${Math.min(this.#entries.length * LINE_PIXELS, TALLEST)}px`;
    byId("log-count", HTMLElement).textContent =
      `${this.#entries.length.toLocaleString("en")} lines`;
    this.#scrolledTo = NaN;
    this.#shown = "";
    this.#update();
  }

  #update() {
    const { selected, tick, game } = this.player;
    if (selected !== this.#selected) {
      this.#selected = selected;
      this.#who.options[0].text = `Selected: ${game.agents[selected]?.name ?? "everyone"}`;
      if (this.#who.value === FOLLOWS_SELECTION) this.#filter();
    }
    if (tick !== this.#scrolledTo) {
      this.#scrolledTo = tick;
      const first = firstFrom(this.#entries, tick + 1) - Math.ceil(this.#linesInView() * 0.7);
      this.#window.scrollTop = first * this.#pixelsPerLine();
    }
    this.#draw();
  }

  #linesInView() {
    return Math.floor(this.#window.clientHeight / LINE_PIXELS);
  }

  // Of scrolling, which in a very long log is less than a line's height.
  #pixelsPerLine() {
    const room = this.#window.scrollHeight - this.#window.clientHeight;
    return Math.max(room, 1) / Math.max(this.#entries.length - this.#linesInView(), 1);
  }

  #draw() {
    const { tick } = this.player;
    const first = Math.max(Math.round(this.#window.scrollTop / this.#pixelsPerLine()), 0);
    const entries = this.#entries.slice(first, first + this.#linesInView());
    const shown = `${first} ${entries.map((entry) => Math.sign(entry.tick - tick))}`;
    if (shown !== this.#shown) {
      this.#shown = shown;
      fill(this.#lines, ...entries.map((entry) => this.#line(entry)));
    }
  }

  /** @param {Entry} entry */
  #line(entry) {
    const { game, tick } = this.player;
    const when = entry.tick > tick ? "later" : entry.tick === tick ? "now" : "";
    const jump = () => {
      this.#scrolledTo = entry.tick; // the line stays under the pointer
      this.player.stopAt(entry.tick);
    };
    const cause = [entry.brain, entry.node].filter(Boolean).join(": ");
    const means = entry.subject && entry.target !== NOBODY && `with ${entry.subject}`;
    const details = entry.ticks
      ? `for ${game.clock(entry.ticks)}, ${entry.outcome} · ${cause}`
      : [entry.amount, means, cause].filter(Boolean).join(" ");
    return element(
      "div",
      { class: `line ${when}`, ...onPress(jump) },
      element("span", { class: "dim" }, game.clock(entry.tick)),
      agentName(game, entry.agent),
      element("span", { class: "kind cut", "data-kind": entry.kind }, entry.kind),
      entry.target === NOBODY
        ? element("span", { class: "cut" }, entry.subject)
        : agentName(game, entry.target, entry.kind === "death" ? "by " : ""),
      element("span", { class: "dim cut", title: details }, details),
    );
  }
}

/** @param {string} label @param {string} group @param {string[]} names */
function options(label, group, names) {
  const made = element("optgroup", { label });
  names.forEach((name) => made.append(new Option(name, `${group}:${name}`)));
  return made;
}

/** The group and the name. @param {HTMLSelectElement} select */
function choice({ value }) {
  const colon = value.indexOf(":");
  return [value.slice(0, colon), value.slice(colon + 1)];
}
