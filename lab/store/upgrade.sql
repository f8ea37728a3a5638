-- From format 2 to 3.

ALTER TABLE game_rows ADD COLUMN red_tick_times BLOB;
ALTER TABLE game_rows ADD COLUMN blue_tick_times BLOB;
ALTER TABLE epoch_totals ADD COLUMN first_hash INTEGER;
ALTER TABLE epoch_totals ADD COLUMN last_played INTEGER NOT NULL DEFAULT 0;

-- Earlier definitions stay whole.
CREATE TABLE definition_parts (
    part TEXT PRIMARY KEY,
    json TEXT NOT NULL
);

CREATE TEMP TABLE old_requests AS SELECT * FROM requests;
DROP TABLE requests;

CREATE TABLE commands (
    command_id INTEGER PRIMARY KEY,
    command    TEXT NOT NULL UNIQUE
);

CREATE TABLE request_rows (
    epoch      INTEGER NOT NULL REFERENCES epoch_rows,
    command_id INTEGER NOT NULL REFERENCES commands,
    shard      INTEGER NOT NULL,        -- 1 of 1 when not sharded
    shards     INTEGER NOT NULL,
    games      INTEGER NOT NULL,
    PRIMARY KEY (epoch, command_id, shard, shards)
) WITHOUT ROWID;

CREATE VIEW requests AS
SELECT epoch, command, shard, shards, games FROM request_rows JOIN commands USING (command_id);

CREATE TRIGGER add_request INSTEAD OF INSERT ON requests BEGIN
    INSERT INTO commands (command) VALUES (new.command) ON CONFLICT DO NOTHING;
    INSERT INTO request_rows
    SELECT new.epoch, command_id, new.shard, new.shards, new.games
    FROM commands WHERE command = new.command
    ON CONFLICT DO UPDATE SET games = max(games, excluded.games);
END;

INSERT INTO requests SELECT * FROM old_requests;
DROP TABLE old_requests;
