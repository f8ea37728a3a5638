-- From format 2 to 3, with requests.sql and upgrade_rows.sql.

ALTER TABLE game_rows ADD COLUMN red_tick_times BLOB;
ALTER TABLE game_rows ADD COLUMN blue_tick_times BLOB;
ALTER TABLE epoch_totals ADD COLUMN first_hash INTEGER;
ALTER TABLE epoch_totals ADD COLUMN last_played INTEGER NOT NULL DEFAULT 0;
ALTER TABLE agent_rows ADD COLUMN dither_ticks INTEGER;
ALTER TABLE agent_totals ADD COLUMN dither_ticks REAL NOT NULL DEFAULT 0;

DROP VIEW agents;
DROP VIEW actions;

CREATE VIEW agents AS
SELECT game, name AS agent, squad, type, brain, method,
       life & 1 AS survived,
       damage_dealt, damage_taken, healing_given,
       fire & 0x7fffffff AS shots,
       fire >> 31 AS hits,
       life >> 1 & 0xfffff AS ticks,
       life >> 41 AS stuck_ticks,
       (life >> 41) / 10.0 AS stuck_seconds,
       life >> 21 & 0xfffff AS action_changes,
       g.epoch, dither_ticks
FROM game_rows AS g
CROSS JOIN agent_rows AS a ON id BETWEEN game << 20 AND (game << 20) + 0xfffff
CROSS JOIN roster AS r ON r.epoch = g.epoch AND r.agent = id & 0xfffff;

CREATE VIEW actions AS
SELECT game,
       (SELECT name FROM roster WHERE epoch = l.epoch AND agent = (head >> 27 & 0x3ffff) - 1)
           AS agent,
       head >> 7 & 0xfffff AS tick,
       span >> 38 AS ticks,
       (SELECT name FROM names WHERE legend = l.legend AND kind = 'action' AND code = deed & 0xfff)
           AS action,
       coalesce((SELECT name FROM roster WHERE epoch = l.epoch AND agent = (head >> 45) - 1),
                (SELECT name FROM names WHERE legend = l.legend AND kind = 'prop'
                                          AND code = (head >> 45) - 0x20001)) AS target,
       (SELECT name FROM names WHERE legend = l.legend AND kind = 'outcome' AND code = head & 0x7f)
           AS outcome,
       (SELECT brain FROM nodes WHERE legend = l.legend AND code = deed >> 12 & 0x3fffffff)
           AS brain,
       (SELECT method FROM nodes WHERE legend = l.legend AND code = deed >> 12 & 0x3fffffff)
           AS method,
       (SELECT name FROM nodes WHERE legend = l.legend AND code = deed >> 12 & 0x3fffffff)
           AS node,
       (span & 0x7ffff) / 64.0 AS x,
       (span >> 19 & 0x7ffff) / 64.0 AS y,
       epoch, deed >> 42 AS stuck_ticks
FROM logs AS l CROSS JOIN action_rows ON id BETWEEN first_action AND last_action;

-- Earlier definitions stay whole.
CREATE TABLE definition_parts (
    part TEXT PRIMARY KEY,
    json TEXT NOT NULL
);

CREATE TEMP TABLE old_requests AS SELECT * FROM requests;
DROP TABLE requests;
