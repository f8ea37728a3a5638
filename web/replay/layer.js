// The type of a function that draws one layer of the map view.

/**
 * @callback Layer
 * @param {CanvasRenderingContext2D} pen
 * @param {import("#replay/player.js").Player} player
 * @param {import("#replay/game.js").Pose[]} poses by agent
 * @param {number} scale pixels a metre
 * @returns {void}
 */

export {};
