// The map view: draws the map and everything on it, and selects agents.
import { drawAmounts, drawEffects } from "#replay/effects.js";
import { NOBODY } from "#replay/game.js";
import { drawKnowledge, drawSenses } from "#replay/perception.js";
import { drawPropEffects, drawPropLabels, drawProps } from "#replay/props.js";
import { Camera, distance } from "#shared/camera.js";
import { byId } from "#shared/dom.js";
import { circle, drawAgent, drawBase, drawLabel, drawnRadius } from "#shared/figures.js";
import { COLOURS, faded, squadColour } from "#shared/palette.js";
import { drawDoor, drawMap, paint } from "#shared/terrain.js";

/** @import { Pose } from "#replay/game.js" */
/** @import { Player } from "#replay/player.js" */
/** @import { Point } from "#shared/camera.js" */

const REACH_PIXELS = 12; // how far beside an agent a click still selects it
const CRAMPED_SCALE = 7; // pixels a metre

export class MapView {
  #ground = byId("ground", HTMLCanvasElement);
  #figures = byId("figures", HTMLCanvasElement);
  #groundView = "";
  #hovered = NOBODY;
  /** @type {Pose[]} */
  #poses = [];

  /** @param {Player} player */
  constructor(player) {
    const frame = byId("map", HTMLElement);
    this.player = player;
    this.camera = new Camera(frame, {
      closest: 120,
      closestFit: 60,
      changed: () => player.redraw(),
      pans: (event) => event.target === this.#figures,
      clicked: (at) => player.select(this.#agentAt(at)),
    });
    this.#frameGame(frame);
    frame.addEventListener("pointermove", (event) => {
      if (frame.hasPointerCapture(event.pointerId)) player.follow(false); // it is being dragged
      this.#hovered = this.#agentAt(this.camera.toWorld(event));
      frame.style.cursor = this.#hovered === NOBODY ? "grab" : "pointer";
      player.redraw();
    });
    frame.addEventListener("pointerleave", () => {
      this.#hovered = NOBODY;
      player.redraw();
    });
    player.onFrame(() => this.#draw());
  }

  // A large map opens on the part that is played in.
  /** @param {HTMLElement} frame */
  #frameGame(frame) {
    const { game } = this.player;
    this.camera.fit({ x: 0, y: 0, width: game.map.width, height: game.map.height });
    const { x, y, width, height } = game.extent();
    const scale = Math.min(frame.clientWidth / (width + 8), frame.clientHeight / (height + 8));
    if (this.camera.scale < CRAMPED_SCALE && scale > this.camera.scale) {
      const middle = { x: x + width / 2, y: y + height / 2 };
      this.camera.centre(middle, Math.min(scale, 3 * CRAMPED_SCALE));
    }
  }

  /** The living come before the dead. @param {Point} at */
  #agentAt(at) {
    const slack = REACH_PIXELS / this.camera.scale;
    const near = this.#poses
      .map((pose, agent) => ({ agent, dead: !pose.health, gap: distance(pose, at) - pose.radius }))
      .filter(({ gap }) => gap <= slack)
      .sort((a, b) => Number(a.dead) - Number(b.dead) || a.gap - b.gap);
    return near[0]?.agent ?? NOBODY;
  }

  #draw() {
    const { player, camera } = this;
    const { game, selected } = player;
    const poses = (this.#poses = game.agents.map((_, agent) => game.pose(agent, player.time)));
    if (player.following) camera.centre(poses[selected]);
    this.#drawGround();

    const pen = camera.begin(this.#figures);
    game.doors(player.tick).forEach((door) => drawDoor(pen, door, door.open));
    drawProps(pen, player, poses, camera.scale);
    drawSenses(pen, player, poses, camera.scale);
    poses.forEach((pose, agent) => {
      if (!pose.health && game.hasJoined(agent, player.tick)) drawDead(pen, pose, camera.scale);
    });
    drawKnowledge(pen, player, poses, camera.scale);
    poses.forEach((pose) => pose.health && drawAgent(pen, pose, camera.scale));
    drawPropLabels(pen, player, poses, camera.scale);
    drawPropEffects(pen, player, poses, camera.scale);
    drawEffects(pen, player, poses, camera.scale);
    drawAmounts(pen, player, poses, camera.scale);
    for (const agent of new Set([selected, this.#hovered])) {
      if (agent !== NOBODY) this.#point(pen, agent, agent === selected);
    }
  }

  // On a canvas of its own, which changes only with the view.
  #drawGround() {
    const { game } = this.player;
    const view = JSON.stringify([this.camera.view, this.camera.scale, devicePixelRatio]);
    if (view !== this.#groundView) {
      this.#groundView = view;
      const pen = this.camera.begin(this.#ground);
      drawMap(pen, this.camera, game.map);
      game.data.scenery.bases.forEach((base) => drawBase(pen, base));
    }
  }

  /** @param {CanvasRenderingContext2D} pen @param {number} agent @param {boolean} selected */
  #point(pen, agent, selected) {
    const { scale } = this.camera;
    const pose = this.#poses[agent];
    const radius = drawnRadius(pose.radius, scale) * 1.2 + 3 / scale;
    const colour = selected ? COLOURS.accent : COLOURS.text;
    pen.lineWidth = 2 / scale;
    paint(pen, circle(pose, radius), null, colour);
    const below = { x: pose.x, y: pose.y + radius + 11 / scale };
    drawLabel(pen, this.player.game.agents[agent].name, below, scale, colour);
  }
}

/** @param {CanvasRenderingContext2D} pen @param {Pose} pose @param {number} scale */
function drawDead(pen, { x, y, radius, squad }, scale) {
  const arm = drawnRadius(radius, scale) * 0.6;
  pen.lineWidth = arm * 0.55;
  pen.strokeStyle = faded(squadColour(squad), 0.45);
  pen.beginPath();
  for (const slope of [1, -1]) {
    pen.moveTo(x - arm, y - slope * arm);
    pen.lineTo(x + arm, y + slope * arm);
  }
  pen.stroke();
}
