-- From format 2 to 3, with views.sql, requests.sql and upgrade_rows.sql.

ALTER TABLE game_rows ADD COLUMN red_tick_times BLOB;
ALTER TABLE game_rows ADD COLUMN blue_tick_times BLOB;
ALTER TABLE epoch_totals ADD COLUMN first_hash INTEGER;
ALTER TABLE epoch_totals ADD COLUMN last_played INTEGER NOT NULL DEFAULT 0;
ALTER TABLE agent_rows ADD COLUMN dither_ticks INTEGER;
ALTER TABLE agent_totals ADD COLUMN dither_ticks REAL NOT NULL DEFAULT 0;

DROP VIEW epochs;
DROP VIEW games;
DROP VIEW agents;
DROP VIEW actions;
DROP VIEW events;

-- Earlier definitions stay whole.
CREATE TABLE definition_parts (
    part TEXT PRIMARY KEY,
    json TEXT NOT NULL
);

CREATE TEMP TABLE old_requests AS SELECT * FROM requests;
DROP TABLE requests;
