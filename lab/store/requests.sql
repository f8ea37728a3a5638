-- The commands that asked for an epoch's games. A command may ask for thousands of epochs, so its
-- text is stored once.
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
