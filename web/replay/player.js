// Where the viewer is in the game and who is selected. Every view draws itself from this.
import { NOBODY } from "#replay/game.js";
import { AgentTraces } from "#replay/traces.js";
import { clamp } from "#shared/dom.js";

/** @import { Game } from "#replay/game.js" */
/** @import { Trace } from "#replay/traces.js" */

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16];
const LONGEST_FRAME = 250; // ms; a hidden tab doesn't make up for lost time

export class Player {
  time = 0; // in ticks, and between them while playing
  playing = false;
  speed = 1;
  selected = NOBODY;
  following = false;
  /** @type {AgentTraces | null} */
  agentTraces = null;
  /** @type {Trace | null} */
  trace = null;
  /** @type {(() => void)[]} */
  #frameViews = [];
  /** @type {(() => void)[]} */
  #tickViews = [];
  #shownTick = NaN;
  #frameAsked = false;
  #lastFrame = 0;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  get tick() {
    return Math.floor(this.time);
  }

  /** Has it called for every picture. @param {() => void} view */
  onFrame(view) {
    this.#frameViews.push(view);
  }

  /**
   * Has it called when the tick or anything else but the fraction changes.
   * @param {() => void} view
   */
  onTick(view) {
    this.#tickViews.push(view);
  }

  /** @param {number} tick */
  seek(tick) {
    this.time = clamp(Math.round(tick), 0, this.game.ticks);
    this.#changed();
  }

  /** Pauses there. @param {number} tick */
  stopAt(tick) {
    this.playing = false;
    this.seek(tick);
  }

  /** @param {boolean} playing */
  play(playing) {
    this.playing = playing;
    this.#lastFrame = performance.now();
    this.seek(playing && this.tick === this.game.ticks ? 0 : this.tick);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = speed;
    this.#changed();
  }

  /** @param {boolean} following */
  follow(following) {
    this.following = following && this.selected !== NOBODY;
    this.#changed();
  }

  /** @param {number} agent or NOBODY */
  async select(agent) {
    const { traces } = this.game.data;
    this.selected = agent;
    this.agentTraces = null;
    this.follow(this.following);
    const agentTraces =
      traces && agent !== NOBODY ? await AgentTraces.unpack(this.game, traces, agent) : null;
    if (this.selected === agent) {
      this.agentTraces = agentTraces;
      this.#changed();
    }
  }

  redraw() {
    if (!this.#frameAsked) {
      this.#frameAsked = true;
      requestAnimationFrame((now) => this.#frame(now));
    }
  }

  #changed() {
    this.#shownTick = NaN;
    this.redraw();
  }

  /** @param {number} now */
  #frame(now) {
    if (this.playing) {
      const seconds = clamp(now - this.#lastFrame, 0, LONGEST_FRAME) / 1000;
      const time = this.time + seconds * this.speed * this.game.data.ticksPerSecond;
      this.time = Math.min(time, this.game.ticks);
      this.playing = this.time < this.game.ticks;
      this.#lastFrame = now;
    }
    if (this.#shownTick !== this.tick) {
      this.#shownTick = this.tick;
      this.trace = this.agentTraces?.trace(this.tick) ?? null;
      this.#tickViews.forEach((view) => view());
    }
    this.#frameViews.forEach((view) => view());
    this.#frameAsked = false;
    if (this.playing) this.redraw();
  }
}
