-- The results database, format 3, with views.sql, requests.sql and timings.sql.
-- docs/reference/database.md explains it.
-- Users query the views, `settings` and the totals. The *_rows tables hold codes.

-- Epochs ------------------------------------------------------------------------------------------

-- Different things never share a label: the later one gets a suffix.
CREATE TABLE labels (
    kind    TEXT NOT NULL,              -- 'scenario' or 'lineup'
    wanted  TEXT NOT NULL,
    content TEXT NOT NULL,
    label   TEXT NOT NULL,
    PRIMARY KEY (kind, wanted, content),
    UNIQUE (kind, label)
) WITHOUT ROWID;

CREATE TABLE maps (
    map    TEXT PRIMARY KEY,            -- a hash of the rest
    width  INTEGER NOT NULL,
    height INTEGER NOT NULL,
    doors  TEXT NOT NULL,               -- JSON: [[x, y, width, height], ...]
    cells  TEXT NOT NULL                -- row by row: . floor, # wall, ~ water, + cover;
                                        -- all ? for an epoch whose games each have their own
);

CREATE TABLE epoch_rows (
    epoch         INTEGER PRIMARY KEY,
    identity      TEXT NOT NULL UNIQUE, -- a hash of all that decides its games
    scenario      TEXT NOT NULL,
    red           TEXT NOT NULL,
    blue          TEXT NOT NULL,
    seed          INTEGER NOT NULL,     -- its 64 bits, read as signed
    engine        TEXT NOT NULL,
    scenario_hash TEXT NOT NULL,
    red_hash      TEXT NOT NULL,
    blue_hash     TEXT NOT NULL,
    repeatable    INTEGER NOT NULL DEFAULT 1, -- 0 if playing it again may give other games
    map           TEXT NOT NULL REFERENCES maps,
    heat_cell     INTEGER NOT NULL,     -- the side of a square of `heat`, in metres
    origin        TEXT NOT NULL,        -- JSON: the names that it was loaded from
    definition    TEXT NOT NULL         -- JSON: with its parts, everything needed to play it again
);

-- The brains, maps and so on for which definitions hold {"$part":"<part>"}.
CREATE TABLE definition_parts (
    part TEXT PRIMARY KEY,              -- a hash of the JSON
    json TEXT NOT NULL
);

CREATE TABLE settings (
    epoch INTEGER NOT NULL REFERENCES epoch_rows,
    path  TEXT NOT NULL,
    value NUMERIC,
    PRIMARY KEY (epoch, path)
) WITHOUT ROWID;

-- Whatever can act or be a target.
CREATE TABLE roster (
    epoch      INTEGER NOT NULL REFERENCES epoch_rows,
    agent      INTEGER NOT NULL,
    name       TEXT NOT NULL,
    squad      TEXT NOT NULL,
    type       TEXT NOT NULL,
    brain      TEXT,                    -- at the start
    method     TEXT,
    max_health REAL NOT NULL,
    radius     REAL NOT NULL,
    PRIMARY KEY (epoch, agent)
) WITHOUT ROWID;

-- Games -------------------------------------------------------------------------------------------

CREATE TABLE game_rows (
    game           INTEGER PRIMARY KEY,
    epoch          INTEGER NOT NULL REFERENCES epoch_rows,
    number         INTEGER NOT NULL,
    winner         INTEGER NOT NULL,    -- 0 red, 1 blue, 2 draw
    reason         TEXT NOT NULL,
    ticks          INTEGER NOT NULL,
    agent_ticks    INTEGER NOT NULL,
    hash           INTEGER NOT NULL,
    -- Nanoseconds in each phase, and each squad's agent-ticks in that time; 0 if it wasn't timed.
    perceive_ns    INTEGER NOT NULL,
    decide_red_ns  INTEGER NOT NULL,
    decide_blue_ns INTEGER NOT NULL,
    act_ns         INTEGER NOT NULL,
    resolve_ns     INTEGER NOT NULL,
    timed_red      INTEGER NOT NULL,
    timed_blue     INTEGER NOT NULL,
    red_score      REAL,
    blue_score     REAL,
    -- Histograms of the time that a squad took to decide in a tick, as game/loop/tick_times.h says.
    red_tick_times  BLOB,
    blue_tick_times BLOB,
    UNIQUE (epoch, number)
);

CREATE TABLE agent_rows (
    id            INTEGER PRIMARY KEY,  -- game << 20 | agent
    life          INTEGER,              -- stuck << 41 | action_changes << 21 | ticks << 1 | survived
    fire          INTEGER,              -- hits << 31 | shots
    damage_dealt  REAL,
    damage_taken  REAL,
    healing_given REAL,
    dither_ticks  INTEGER               -- NULL from format 2
);

-- Logs: only of games played with --log all -------------------------------------------------------

-- A legend names the codes in a game's rows.
CREATE TABLE legends (
    legend  INTEGER PRIMARY KEY,
    hash    TEXT NOT NULL UNIQUE,
    scenery TEXT NOT NULL               -- JSON, for pictures: objective, win_at, bases (squad, x, y,
                                        -- radius) and props (tags, radius, squad, blast)
);

CREATE TABLE names (
    legend INTEGER NOT NULL REFERENCES legends,
    kind   TEXT NOT NULL,               -- 'action', 'outcome', 'event', 'brain', 'prop' or 'subject'
    code   INTEGER NOT NULL,
    name   TEXT NOT NULL,
    PRIMARY KEY (legend, kind, code)
) WITHOUT ROWID;

CREATE TABLE nodes (
    legend INTEGER NOT NULL REFERENCES legends,
    code   INTEGER NOT NULL,
    brain  TEXT NOT NULL,
    method TEXT NOT NULL,
    name   TEXT,
    PRIMARY KEY (legend, code)
) WITHOUT ROWID;

-- A game's actions and events are runs of consecutive ids, so they need no index.
CREATE TABLE logs (
    game         INTEGER PRIMARY KEY REFERENCES game_rows,
    epoch        INTEGER NOT NULL REFERENCES epoch_rows,
    legend       INTEGER NOT NULL REFERENCES legends,
    first_action INTEGER NOT NULL,
    last_action  INTEGER NOT NULL,
    first_event  INTEGER NOT NULL,
    last_event   INTEGER NOT NULL,
    map          TEXT REFERENCES maps   -- NULL for the epoch's
);

-- In the order in which they ended. `agent` and `target` are roster numbers plus 1; 0 is nobody.
-- Props are targets too, from 2^17 + 1 on.
CREATE TABLE action_rows (
    id   INTEGER PRIMARY KEY,
    head INTEGER,                       -- target << 45 | agent << 27 | tick << 7 | outcome
    span INTEGER,                       -- ticks << 38 | y << 19 | x, in 1/64 m
    deed INTEGER                        -- stuck << 42 | node << 12 | action
);

-- In the order in which they happened.
CREATE TABLE event_rows (
    id     INTEGER PRIMARY KEY,
    head   INTEGER,                     -- target << 45 | agent << 27 | tick << 7 | event
    amount REAL,
    subject INTEGER                     -- a code of `names` plus 1; NULL for none
);

-- Every tick's positions and state, in chunks; docs/reference/database.md has the format.
CREATE TABLE tracks (
    id     INTEGER PRIMARY KEY,         -- game << 20 | the chunk's first tick
    chunk  BLOB NOT NULL
);

-- Totals, updated in the transaction that stores the games ----------------------------------------

CREATE TABLE epoch_totals (
    epoch          INTEGER PRIMARY KEY REFERENCES epoch_rows,
    games          INTEGER NOT NULL DEFAULT 0,
    logged         INTEGER NOT NULL DEFAULT 0, -- the games that `action_totals` and `heat` cover
    red_wins       INTEGER NOT NULL DEFAULT 0,
    blue_wins      INTEGER NOT NULL DEFAULT 0,
    draws          INTEGER NOT NULL DEFAULT 0,
    ticks          INTEGER NOT NULL DEFAULT 0,
    agent_ticks    INTEGER NOT NULL DEFAULT 0,
    perceive_ns    INTEGER NOT NULL DEFAULT 0,
    decide_red_ns  INTEGER NOT NULL DEFAULT 0,
    decide_blue_ns INTEGER NOT NULL DEFAULT 0,
    act_ns         INTEGER NOT NULL DEFAULT 0,
    resolve_ns     INTEGER NOT NULL DEFAULT 0,
    timed_red      INTEGER NOT NULL DEFAULT 0,
    timed_blue     INTEGER NOT NULL DEFAULT 0,
    deleting       INTEGER NOT NULL DEFAULT 0, -- while `delete` is unfinished: 1 logs, 2 all
    first_hash     INTEGER,                    -- of game 1, which a shard plays but may not store
    last_played    INTEGER NOT NULL DEFAULT 0  -- highest for the engine that was last played
);

CREATE TABLE agent_totals (
    epoch       INTEGER NOT NULL REFERENCES epoch_rows,
    agent       INTEGER NOT NULL,
    games       REAL NOT NULL,          -- that the row covers
    survived    REAL NOT NULL,
    dealt       REAL NOT NULL,          -- these three in 1/10,000 of health
    taken       REAL NOT NULL,
    healed      REAL NOT NULL,
    shots       REAL NOT NULL,
    hits        REAL NOT NULL,
    ticks       REAL NOT NULL,
    stuck_ticks REAL NOT NULL,
    dither_ticks REAL NOT NULL DEFAULT 0,
    PRIMARY KEY (epoch, agent)
) WITHOUT ROWID;

CREATE TABLE action_totals (
    epoch  INTEGER NOT NULL REFERENCES epoch_rows,
    squad  TEXT NOT NULL,
    type   TEXT NOT NULL,
    action TEXT NOT NULL,
    uses   INTEGER NOT NULL,            -- rows of `actions`
    ticks  INTEGER NOT NULL,
    PRIMARY KEY (epoch, squad, type, action)
) WITHOUT ROWID;

-- Squares where nothing happened have no row.
CREATE TABLE heat (
    epoch  INTEGER NOT NULL REFERENCES epoch_rows,
    squad  TEXT NOT NULL,
    y      INTEGER NOT NULL,            -- the square's upper left corner, in metres
    x      INTEGER NOT NULL,
    visits INTEGER NOT NULL,            -- living agents, counted once a second
    deaths INTEGER NOT NULL,
    PRIMARY KEY (epoch, squad, y, x)
) WITHOUT ROWID;
