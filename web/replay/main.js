// The replay page's entry point: unpacks the game and connects each view to the player.
import { connectAddress } from "#replay/address.js";
import { connectControls } from "#replay/controls.js";
import { Game } from "#replay/game.js";
import { showHeader } from "#replay/header.js";
import { showInspector } from "#replay/inspector.js";
import { Log } from "#replay/log.js";
import { Player } from "#replay/player.js";
import { showRoster } from "#replay/roster.js";
import { MapView } from "#replay/map_view.js";
import { showTimeline } from "#replay/timeline.js";
import { pageData } from "#shared/dom.js";

/** @import { GameData } from "#replay/data.js" */

export const player = new Player(await Game.unpack(/** @type {GameData} */ (pageData())));
export const mapView = new MapView(player);
new Log(player);
showHeader(player);
showRoster(player);
showInspector(player);
showTimeline(player);
connectControls(player, mapView.camera);
connectAddress(player);
