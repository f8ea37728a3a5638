// What one agent knew and thought on each tick, as web/server/insides.c wrote it.
import { unpackSeries } from "#replay/unpack.js";

/** @import { Game } from "#replay/game.js" */
/** @import { PackedSeries, Series } from "#replay/unpack.js" */
/** @import { Box, Point } from "#shared/camera.js" */

/** @typedef {{name: string, kind: string, detail: string, parent: number}} BrainNode */
/**
 * @typedef {object} Brain
 * @property {string} name
 * @property {BrainNode[]} nodes
 * @property {{from: number, label: string}[]} links
 * @property {number} graph the number of its SVG text
 * @property {string} trouble why it has none
 */
/**
 * @typedef {object} PackedMind
 * @property {number} viewDistance
 * @property {number} sightsReach how much of that is known to be clear of walls or not
 * @property {number} viewAngle
 * @property {number} radioRange
 * @property {PackedSeries} deeds
 * @property {PackedSeries} steps
 * @property {PackedSeries} knowing
 */
/**
 * @typedef {object} PackedInsides
 * @property {string[]} sources
 * @property {PackedSeries} sights
 * @property {PackedMind[]} minds
 * @property {Brain[]} brains
 */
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
 * @typedef {object} Thought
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
const DEED_HEAD = 3;
const STEP_WIDTH = 7;
const KNOWING_WIDTH = 5;

export class Mind {
  /** @param {Game} game @param {PackedInsides} insides @param {number} agent */
  static async unpack(game, insides, agent) {
    const { deeds, steps, knowing } = insides.minds[agent];
    const series = await Promise.all([insides.sights, deeds, steps, knowing].map(unpackSeries));
    return new Mind(game, insides, agent, series);
  }

  /**
   * @param {Game} game
   * @param {PackedInsides} insides
   * @param {number} agent
   * @param {Series[]} series
   */
  constructor(game, insides, agent, [sights, deeds, steps, knowing]) {
    this.game = game;
    this.insides = insides;
    this.reach = insides.minds[agent];
    this.sights = sights;
    this.deeds = deeds;
    this.steps = steps;
    this.knowing = knowing;
  }

  /**
   * Null while it is dead, and once the game is over.
   * @param {number} tick
   * @returns {Thought | null}
   */
  thought(tick) {
    const [brain, node, sight] = this.deeds.record(tick);
    if (brain === undefined) {
      return null;
    }
    let decided = tick;
    while (!this.steps.record(decided).length && this.deeds.record(decided - 1)[0] === brain) {
      decided--;
    }
    const [column, row] = this.sights.record(sight);
    return {
      brain: this.insides.brains[brain],
      node,
      route: this.deeds.rows(tick, 2, DEED_HEAD).map(([x, y]) => this.game.point(x, y)),
      inSight: this.sights.rows(sight, 3, 2).map(([down, across, width]) => {
        return { x: column + across, y: row + down, width, height: 1 };
      }),
      known: this.#known(tick),
      decided,
      steps: this.steps.rows(decided, STEP_WIDTH).map((step) => this.#step(step)),
    };
  }

  /** @param {number} tick @returns {Known[]} */
  #known(tick) {
    return this.knowing
      .rows(tick, KNOWING_WIDTH)
      .flatMap(([source, teller, since, x, y], agent) => {
        const age = since ? tick - (since - 1) : 0;
        const at = since ? this.game.point(x, y) : null;
        return source ? [{ agent, source: this.insides.sources[source - 1], teller, age, at }] : [];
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
