// Usage: node tests/web/picture.js FILE.png
// Takes the README's picture: a moment of a real game, with the brain of an agent that is firing.
import { launch, query, scratch, skirmish, withPage } from "./browser.js";

skirmish("run", "arena", "--red", "bt", "--blue", "utility", "--games", 20, "--db", "games.db");
// The busiest half second before anyone has died that has healing in it.
const [{ game, tick, agent }] = query(
  "games.db",
  `WITH early AS MATERIALIZED (
     SELECT * FROM events
     JOIN (SELECT game, min(tick) AS first_death FROM events WHERE event = 'death' GROUP BY game)
     USING (game) WHERE tick < first_death)
   SELECT shot.game, shot.tick, shot.agent FROM early AS shot
   JOIN early AS other ON other.game = shot.game AND shot.tick - other.tick BETWEEN 0 AND 2
   WHERE shot.event = 'hit' AND shot.agent LIKE 'red.soldier%'
   GROUP BY 1, 2, 3 ORDER BY max(other.event = 'heal') DESC, count(*) DESC, 1, 2, 3 LIMIT 1`,
);
skirmish("replay", game, "--db", "games.db", "--html", "game.html");

const browser = await launch();
await withPage(
  browser,
  `file://${scratch}/game.html#tick=${tick}&agent=${agent}`,
  async (page) => {
    await page.locator("#graph .badge").first().waitFor();
    await page.keyboard.press("+");
    await page.keyboard.press("+");
    await page.selectOption("#log-agent", "all:");
    await page.screenshot({ path: process.argv[2] });
  },
  { viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5 },
);
await browser.close();
