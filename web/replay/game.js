// The stored game, as web/server/replay.c wrote it. Frame T is the state before tick T, and the
// events of tick T lead to frame T + 1.
import { unpackSeries, unpackTexts } from "#replay/unpack.js";
import { propKind } from "#shared/figures.js";

/** @import { GameData } from "#replay/data.js" */
/** @import { Series } from "#replay/unpack.js" */
/** @import { Box, Point } from "#shared/camera.js" */
/** @import { Figure } from "#shared/figures.js" */

/**
 * An event or an action. Agents are numbers or NOBODY, and absent texts are empty.
 * @typedef {object} Entry
 * @property {number} tick
 * @property {number} ticks of an action; 0 for an event
 * @property {number} agent
 * @property {number} target
 * @property {string} kind
 * @property {string} amount
 * @property {string} outcome
 * @property {string} brain
 * @property {string} node
 * @property {string} subject a prop, ability, trigger or variable
 */
/** @typedef {Figure & {health: number, hitPoints: number, ammo: number, supplies: number}} Pose */

export const NOBODY = -1;
const POSE_WIDTH = 6;
const HEALTH = 3;
export const SIDES = /** @type {const} */ (["red", "blue"]);
const SIDE_WIDTH = 2; // score, progress
const SCENE_HEAD = SIDES.length * SIDE_WIDTH;
/** @typedef {typeof SIDES[number]} Side */
const PROP_WIDTH = 4;
const [ABSENT, HELD] = [0, 2]; // a prop's states; HELD is red's, and blue's follows

export class Game {
  /** @param {GameData} data */
  static async unpack(data) {
    const series = [data.poses, data.scenes, data.events, data.actions].map(unpackSeries);
    return new Game(data, await unpackTexts(data.texts), await Promise.all(series));
  }

  /** @param {GameData} data @param {string[]} texts @param {Series[]} series */
  constructor(data, texts, [poses, scenes, events, actions]) {
    this.data = data;
    this.texts = texts;
    this.poses = poses;
    this.scenes = scenes;
    this.ticks = data.ticks;
    this.agents = data.agents;
    this.squads = [...new Set(data.agents.map((agent) => agent.squad))];
    this.map = { width: data.width, height: data.height, cells: texts[data.cells] };
    this.events = this.#entries(events);
    this.sides = SIDES.filter((side) => this.squads.includes(side));
    this.deathsByAgent = data.agents.map(() => /** @type {Entry[]} */ ([]));
    this.loadsByAgent = data.agents.map(() => /** @type {Entry[]} */ ([]));
    this.events.forEach((event) => this.#index(event));
    this.actions = this.#entries(actions);
    this.actionsByAgent = data.agents.map(() => /** @type {Entry[]} */ ([]));
    this.actions.forEach((action) => this.actionsByAgent[action.agent].push(action));
  }

  /** @param {number} number */
  text(number) {
    return this.texts[number] ?? "";
  }

  /** @param {number} x @param {number} y @returns {Point} */
  point(x, y) {
    return { x: x / this.data.stepsPerMetre, y: y / this.data.stepsPerMetre };
  }

  /** "12.4 s" @param {number} ticks */
  clock(ticks) {
    return `${(ticks / this.data.ticksPerSecond).toFixed(1)} s`;
  }

  /** A share of its most; 0 when dead. @param {number} agent @param {number} tick */
  health(agent, tick) {
    const at = this.poses.starts[tick] + agent * POSE_WIDTH + HEALTH;
    return this.poses.values[at] / 1000 / this.agents[agent].maxHealth;
  }

  /** A fork can add agents in mid-game. @param {number} agent @param {number} tick */
  hasJoined(agent, tick) {
    return this.actionsByAgent[agent][0]?.tick <= tick;
  }

  /** Glides between whole ticks. @param {number} agent @param {number} time @returns {Pose} */
  pose(agent, time) {
    const { values, starts } = this.poses;
    const tick = Math.floor(time);
    const glides = time > tick && this.health(agent, tick) > 0;
    const now = starts[tick] + agent * POSE_WIDTH;
    const next = glides ? starts[tick + 1] + agent * POSE_WIDTH : now;
    const change = (/** @type {number} */ field) => values[next + field] - values[now + field];
    const share = time - tick;
    const { squad, type, radius } = this.agents[agent];
    return {
      x: (values[now] + share * change(0)) / this.data.stepsPerMetre,
      y: (values[now + 1] + share * change(1)) / this.data.stepsPerMetre,
      facing: values[now + 2] + share * (((change(2) + 540) % 360) - 180),
      health: this.health(agent, tick),
      hitPoints: values[now + HEALTH] / 1000,
      ammo: values[now + 4] / 1000,
      supplies: values[now + 5] / 1000,
      squad,
      type,
      radius,
    };
  }

  /** @param {string} squad @param {number} tick */
  strength(squad, tick) {
    let [alive, count, health, most] = [0, 0, 0, 0];
    this.agents.forEach((agent, number) => {
      if (agent.squad === squad) {
        const share = this.health(number, tick);
        alive += Number(share > 0);
        count += 1;
        health += share * agent.maxHealth;
        most += agent.maxHealth;
      }
    });
    return { alive, count, health: most && health / most };
  }

  /** Around every place where anyone stands. @returns {Box} */
  extent() {
    const { values } = this.poses;
    let [left, top, right, bottom] = [Infinity, Infinity, 0, 0];
    for (let at = 0; at < values.length; at += POSE_WIDTH) {
      left = Math.min(left, values[at]);
      right = Math.max(right, values[at]);
      top = Math.min(top, values[at + 1]);
      bottom = Math.max(bottom, values[at + 1]);
    }
    const size = this.point(right - left, bottom - top);
    return { ...this.point(left, top), width: size.x, height: size.y };
  }

  /** @param {number} tick */
  doors(tick) {
    const open = this.scenes.record(tick).subarray(SCENE_HEAD);
    return this.data.doors.map(([x, y, width, height], door) => {
      return { x, y, width, height, open: open[door] !== 0 };
    });
  }

  /** @param {Side} side @param {number} tick */
  score(side, tick) {
    return this.scenes.record(tick)[SIDES.indexOf(side) * SIDE_WIDTH] / 1000;
  }

  /** "1 of 2 flags" @param {Side} side @param {number} tick */
  progress(side, tick) {
    return this.text(this.scenes.record(tick)[SIDES.indexOf(side) * SIDE_WIDTH + 1]);
  }

  /** The event that killed an agent, while it is dead. @param {number} agent @param {number} tick */
  death(agent, tick) {
    return this.health(agent, tick) ? undefined : lastBefore(this.deathsByAgent[agent], tick);
  }

  /** The event in which an agent took what it carries. @param {number} agent @param {number} tick */
  load(agent, tick) {
    const last = lastBefore(this.loadsByAgent[agent], tick);
    return last?.kind === "take" ? last : undefined;
  }

  /** All but the doors. Those that are carried glide between whole ticks. @param {number} time */
  props(time) {
    const { doors, scenery, propNames } = this.data;
    const [now, next] = [Math.floor(time), Math.ceil(time)].map((tick) =>
      this.scenes.rows(tick, PROP_WIDTH, SCENE_HEAD + doors.length),
    );
    return now.map(([state, x, y, amount], i) => {
      const looks = scenery.props[doors.length + i];
      const share = state >= HELD && next[i][0] === state ? time % 1 : 0;
      return {
        ...looks,
        name: propNames[doors.length + i],
        kind: propKind(looks.tags),
        present: state !== ABSENT,
        holder: SIDES[state - HELD],
        x: (x + share * (next[i][1] - x)) / 1000,
        y: (y + share * (next[i][2] - y)) / 1000,
        amount: amount / 1000,
      };
    });
  }

  /** Both ticks included. @param {number} first @param {number} last */
  eventsBetween(first, last) {
    return this.events.slice(firstFrom(this.events, first), firstFrom(this.events, last + 1));
  }

  /** @param {number} agent @param {number} tick @returns {Entry | undefined} */
  action(agent, tick) {
    const action = lastBefore(this.actionsByAgent[agent], tick + 1);
    return action && tick < action.tick + action.ticks ? action : undefined;
  }

  /** @param {Entry} event */
  #index(event) {
    const { kind, agent, subject } = event;
    const loads = this.loadsByAgent[agent];
    if (kind === "death") this.deathsByAgent[agent]?.push(event);
    // A score that names anything but the load comes from an effect.
    const delivers = kind === "score" && (!subject || subject === loads?.at(-1)?.subject);
    if (kind === "take" || kind === "drop" || delivers) loads?.push(event);
  }

  /** @param {Series} series @returns {Entry[]} */
  #entries(series) {
    return Array.from({ length: series.count }, (_, number) => {
      const [tick, ticks, agent, target, ...texts] = series.record(number);
      const [kind, amount, outcome, brain, node, subject] = texts.map((text) => this.text(text));
      return { tick, ticks, agent, target, kind, amount, outcome, brain, node, subject };
    });
  }
}

/** @param {Entry[]} entries @param {number} tick @returns {Entry | undefined} */
function lastBefore(entries, tick) {
  return entries[firstFrom(entries, tick) - 1];
}

/**
 * The place of the first entry at or after a tick.
 * @param {Entry[]} entries
 * @param {number} tick
 */
export function firstFrom(entries, tick) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    [low, high] = entries[middle].tick < tick ? [middle + 1, high] : [low, middle];
  }
  return low;
}
