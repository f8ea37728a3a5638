// The types of the page's data, as web/server/replay.c and traces.c write it.

/** @import { PackedSeries } from "#replay/unpack.js" */
/** @import { Point } from "#shared/camera.js" */

/**
 * @typedef {{name: string, squad: string, type: string, maxHealth: number, radius: number}} Agent
 */
/**
 * @typedef {object} Scenery
 * @property {(Point & {squad: string, radius?: number})[]} bases
 * @property {{tags: string[], radius: number, squad?: string, blast?: number}[]} props
 */
/**
 * In the engine's words. `timeLimit` is in ticks, and 0 if unknown.
 * @typedef {{task: string, keepsScore: boolean}} Task
 * @typedef {{timeLimit: number, conditions: string, red: Task, blue: Task}} Objective
 */
/**
 * @typedef {object} GameData
 * @property {number} game
 * @property {number} epoch
 * @property {number} number
 * @property {string} scenario
 * @property {string} red
 * @property {string} blue
 * @property {string} winner
 * @property {string} ending in words
 * @property {Objective} objective
 * @property {number} ticks
 * @property {number} firstTick
 * @property {number} ticksPerSecond
 * @property {number} stepsPerMetre
 * @property {number} width
 * @property {number} height
 * @property {number} cells
 * @property {number[][]} doors
 * @property {Scenery} scenery
 * @property {string[]} propNames the doors first
 * @property {Agent[]} agents
 * @property {string} texts
 * @property {PackedSeries} poses
 * @property {PackedSeries} scenes
 * @property {PackedSeries} events
 * @property {PackedSeries} actions
 * @property {PackedTraces} [traces]
 * @property {string} [whyNoTraces]
 */
/** @typedef {{title: string, label: string, parent: number}} BrainNode named as by `explain` */
/**
 * @typedef {object} Brain
 * @property {string} name
 * @property {BrainNode[]} nodes
 * @property {{from: number, label: string}[]} links
 * @property {number} graph the number of its SVG text
 * @property {string} error why it has none
 */
/**
 * @typedef {object} PackedAgentTraces
 * @property {number} viewDistance
 * @property {number} visibilityRange how much of that is known to be clear of walls or not
 * @property {number} viewAngle
 * @property {number} radioRange
 * @property {PackedSeries} actions
 * @property {PackedSeries} steps
 * @property {PackedSeries} knowledge
 */
/**
 * @typedef {object} PackedTraces
 * @property {string[]} sources
 * @property {PackedSeries} visibility
 * @property {PackedAgentTraces[]} agents
 * @property {Brain[]} brains
 */

export {};
