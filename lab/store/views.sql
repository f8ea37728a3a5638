-- The views of epochs and games, which take the packed rows of schema.sql apart.
-- Names come from subqueries, which cost nothing in a query that doesn't ask for them.

CREATE VIEW epochs AS
SELECT epoch, scenario, red, blue,
       CASE WHEN seed < 0 THEN printf('%llu', seed) ELSE seed END AS seed,
       games, engine, scenario_hash, red_hash, blue_hash, logged, red_wins, blue_wins, draws
FROM epoch_rows JOIN epoch_totals USING (epoch);

CREATE VIEW games AS
SELECT game, epoch, number, red, blue,
       CASE winner WHEN 0 THEN 'red' WHEN 1 THEN 'blue' ELSE 'draw' END AS winner,
       reason, ticks, agent_ticks, printf('%016llx', hash) AS hash, scenario, red_score, blue_score,
       EXISTS (SELECT 1 FROM logs WHERE logs.game = g.game) AS logged
FROM game_rows AS g JOIN epoch_rows USING (epoch);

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

CREATE VIEW events AS
SELECT game,
       head >> 7 & 0xfffff AS tick,
       (SELECT name FROM names WHERE legend = l.legend AND kind = 'event' AND code = head & 0x7f)
           AS event,
       (SELECT name FROM roster WHERE epoch = l.epoch AND agent = (head >> 27 & 0x3ffff) - 1)
           AS agent,
       coalesce((SELECT name FROM roster WHERE epoch = l.epoch AND agent = (head >> 45) - 1),
                (SELECT name FROM names WHERE legend = l.legend AND kind = 'prop'
                                          AND code = (head >> 45) - 0x20001)) AS target,
       amount,
       (SELECT brain.name FROM names AS event, names AS brain
        WHERE event.legend = l.legend AND event.kind = 'event' AND event.code = head & 0x7f
          AND event.name = 'switch'
          AND brain.legend = l.legend AND brain.kind = 'brain' AND brain.code = amount) AS brain,
       (SELECT name FROM names WHERE legend = l.legend AND kind = 'subject' AND code = subject - 1)
           AS subject,
       epoch
FROM logs AS l CROSS JOIN event_rows ON id BETWEEN first_event AND last_event;
