// What one agent knew and thought on each tick, as web/server/traces.c wrote it.
import { unpackSeries } from "#replay/unpack.js";

/** @import { Brain, PackedTraces } from "#replay/data.js" */
/** @import { Game } from "#replay/game.js" */
/** @import { Series } from "#replay/unpack.js" */
/** @import { Box, Point } from "#shared/camera.js" */

/**
 * @typedef {object} Step
 * @property {typeof STEP_KINDS[number]} kind
 * @property {number} node
 * @property {typeof STATUSES[number]} status
 * @property {string} label
 * @property {string} text
 * @property {string} value
 */
/**
 * @typedef {object} Known
 * @property {number} agent
 * @property {string} source "seen", "heard", "told" or "remembered"
 * @property {number} teller
 * @property {number} age in ticks
 * @property {Point | null} at where it last was, or null for where it is
 */
/**
 * @typedef {object} Trace
 * @property {Brain} brain
 * @property {number} node that asked for the action; negative if none did
 * @property {Point[]} route
 * @property {Box[]} inSight the cells that no wall hides
 * @property {Known[]} known
 * @property {number} decided the latest tick on which it thought, whose steps these are
 * @property {Step[]} steps
 */

// In the order of SkTraceKind and SkStatus.
const STEP_KINDS = /** @type {const} */ ([
  "enter",
  "leave",
  "halt",
  "test",
  "value",
  "input",
  "note",
]);
const STATUSES = /** @type {const} */ (["running", "success", "failure"]);
const ACTION_HEAD = 3;
const STEP_WIDTH = 7;
const KNOWLEDGE_WIDTH = 5;

export class AgentTraces {
  /** @param {Game} game @param {PackedTraces} traces @param {number} agent */
  static async unpack(game, traces, agent) {
    const { actions, steps, knowledge } = traces.agents[agent];
    const series = await Promise.all(
      [traces.visibility, actions, steps, knowledge].map(unpackSeries),
    );
    return new AgentTraces(game, traces, agent, series);
  }

  /**
   * @param {Game} game
   * @param {PackedTraces} traces
   * @param {number} agent
   * @param {Series[]} series
   */
  constructor(game, traces, agent, [visibility, actions, steps, knowledge]) {
    this.game = game;
    this.traces = traces;
    this.senses = traces.agents[agent];
    this.visibility = visibility;
    this.actions = actions;
    this.steps = steps;
    this.knowledge = knowledge;
  }

  /**
   * Null while it is dead, and once the game is over.
   * @param {number} tick
   * @returns {Trace | null}
   */
  trace(tick) {
    const [brain, node, sight] = this.actions.record(tick);
    if (brain === undefined) {
      return null;
    }
    let decided = tick;
    while (!this.steps.record(decided).length && this.actions.record(decided - 1)[0] === brain) {
      decided--;
    }
    const [column, row] = this.visibility.record(sight);
    return {
      brain: this.traces.brains[brain],
      node,
      route: this.actions.rows(tick, 2, ACTION_HEAD).map(([x, y]) => this.game.point(x, y)),
      inSight: this.visibility.rows(sight, 3, 2).map(([down, across, width]) => {
        return { x: column + across, y: row + down, width, height: 1 };
      }),
      known: this.#known(tick),
      decided,
      steps: this.steps.rows(decided, STEP_WIDTH).map((step) => this.#step(step)),
    };
  }

  /** @param {number} tick @returns {Known[]} */
  #known(tick) {
    return this.knowledge
      .rows(tick, KNOWLEDGE_WIDTH)
      .flatMap(([source, teller, since, x, y], agent) => {
        const age = since ? tick - (since - 1) : 0;
        const at = since ? this.game.point(x, y) : null;
        return source ? [{ agent, source: this.traces.sources[source - 1], teller, age, at }] : [];
      });
  }

  /** @param {Int32Array} row @returns {Step} */
  #step([kind, node, status, label, text, words, thousandths]) {
    return {
      kind: STEP_KINDS[kind],
      node,
      status: STATUSES[status],
      label: this.game.text(label),
      text: this.game.text(text),
      value:
        STEP_KINDS[kind] === "test"
          ? String(thousandths !== 0)
          : this.game.text(words) || String(thousandths / 1000),
    };
  }
}
