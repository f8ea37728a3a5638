-- Temporary tables that the other files here read. To run one of those yourself:
--
--     sqlite3 -box results/skirmish.db '.read prepare.sql' '.read roles.sql'

-- Games of different engines are never pooled. `report` makes this table beforehand.
CREATE TEMP TABLE IF NOT EXISTS chosen AS
SELECT engine FROM epochs WHERE games > 0 ORDER BY epoch DESC LIMIT 1;

-- `report --epoch` and `--lineup` make these beforehand. No lineup stands for all.
CREATE TEMP TABLE IF NOT EXISTS chosen_epochs AS SELECT epoch FROM epoch_rows;
CREATE TEMP TABLE IF NOT EXISTS chosen_lineups (label TEXT);

-- A long label that spells out parameters or roles is shown as its brain and the start of its hash.
CREATE TEMP TABLE shown_labels AS
WITH stored AS (
    SELECT label, hash, min(place) AS place,
           substr(label, 1, instr(replace(label, ',', '(') || '(', '(') - 1) AS brain
    FROM (SELECT epoch, red AS label, red_hash AS hash, 2 * epoch AS place FROM epoch_rows
          UNION ALL SELECT epoch, blue, blue_hash, 2 * epoch + 1 FROM epoch_rows)
    WHERE epoch NOT IN (SELECT epoch FROM settings WHERE path = 'search') GROUP BY label
)
SELECT label, hash, place,
       iif(length(label) > 32 AND instr(label, '='),
           iif(instr(brain, '='), 'mixed', brain) || '~' || substr(hash, 1, 6), label) AS shown
FROM stored;
CREATE UNIQUE INDEX temp.shown_by_label ON shown_labels (label);

CREATE TEMP TABLE chosen_hashes AS
SELECT DISTINCT hash FROM shown_labels WHERE label IN chosen_lineups OR shown IN chosen_lineups;

-- Several chosen lineups must have both sides of an epoch, and a single one either.
CREATE TEMP TABLE wanted AS
SELECT * FROM epochs
WHERE games > 0 AND engine IN chosen AND epoch IN chosen_epochs
  AND (red_hash IN chosen_hashes) + (blue_hash IN chosen_hashes)
      >= (SELECT min(2, count(*)) FROM chosen_hashes);

-- The games by which `tune` and `draft` chose their results would flatter those results.
CREATE TEMP TABLE searched AS
SELECT epoch, games FROM wanted JOIN settings USING (epoch) WHERE path = 'search';

CREATE TEMP TABLE played AS
SELECT * FROM wanted
WHERE epoch NOT IN (SELECT epoch FROM searched)
  AND epoch IN (SELECT epoch FROM agent_totals); -- which an unfinished `delete` has dropped
UPDATE played SET red = (SELECT shown FROM shown_labels WHERE label = red),
                  blue = (SELECT shown FROM shown_labels WHERE label = blue);

CREATE TEMP VIEW seats AS
SELECT epoch, 'red' AS squad, red AS label, red_hash AS hash, blue_hash AS opponent_hash,
       red_wins AS wins, games, seed
FROM played
UNION ALL
SELECT epoch, 'blue', blue, blue_hash, red_hash, blue_wins, games, seed FROM played;

-- The 32 lineups that played most, each under the first label that its content had.
CREATE TEMP TABLE lineups AS
SELECT hash, label AS lineup, min(2 * epoch + (squad = 'blue')) AS place
FROM seats GROUP BY hash ORDER BY sum(games) DESC, place LIMIT 32;

-- One row for each squad of each epoch.
CREATE TEMP TABLE sides AS
SELECT epoch, squad, lineup, place, hash, opponent_hash, seats.seed, seats.games, wins,
       first_value(scenario) OVER (PARTITION BY scenario_hash ORDER BY epoch) AS scenario,
       min(epoch) OVER (PARTITION BY scenario_hash) AS scenario_place
FROM seats JOIN lineups USING (hash) JOIN played USING (epoch)
ORDER BY place, epoch;
CREATE INDEX temp.sides_by_epoch ON sides (epoch, squad);
CREATE INDEX temp.sides_by_scenario ON sides (scenario_place, place);

-- How many games of each epoch have each length.
CREATE TEMP TABLE endings AS
SELECT epoch, ticks, count(*) AS games, sum(reason = 'time_limit') AS time_limits,
       min(hash) AS least_hash, max(hash) AS greatest_hash
FROM game_rows WHERE epoch IN (SELECT epoch FROM played) GROUP BY epoch, ticks;
CREATE INDEX temp.endings_by_epoch ON endings (epoch);

-- Each agent's totals over an epoch.
CREATE TEMP TABLE lives AS
SELECT epoch, squad, type, games AS agents, survived AS survivors, dealt / 10000 AS dealt,
       taken / 10000 AS taken, healed / 10000 AS healing, shots, hits, ticks, stuck_ticks AS stuck
FROM agent_totals JOIN roster USING (epoch, agent) WHERE epoch IN (SELECT epoch FROM played);
