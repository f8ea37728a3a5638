import { connectAddress } from "#replay/address.js";
import { connectControls } from "#replay/controls.js";
import { Game } from "#replay/game.js";
import { showHeading } from "#replay/heading.js";
import { showInspector } from "#replay/inspector.js";
import { Log } from "#replay/log.js";
import { Player } from "#replay/player.js";
import { showRoster } from "#replay/roster.js";
import { Stage } from "#replay/stage.js";
import { showTimeline } from "#replay/timeline.js";
import { pageData } from "#shared/dom.js";

/** @import { GameData } from "#replay/game.js" */

export const player = new Player(await Game.unpack(/** @type {GameData} */ (pageData())));
export const stage = new Stage(player);
new Log(player);
showHeading(player);
showRoster(player);
showInspector(player);
showTimeline(player);
connectControls(player, stage.camera);
connectAddress(player);
