-- The part of the database that `bench` writes.

CREATE TABLE bench_runs (
    run       INTEGER PRIMARY KEY,
    taken     TEXT NOT NULL,            -- in UTC
    build     TEXT NOT NULL,            -- a hash of the program's file
    engine    TEXT NOT NULL,
    compiler  TEXT NOT NULL,
    flags     TEXT NOT NULL,
    processor TEXT NOT NULL,            -- with the vector instructions that were used
    quick     INTEGER NOT NULL
);

CREATE TABLE timing_rows (
    run     INTEGER NOT NULL REFERENCES bench_runs,
    suite   TEXT NOT NULL,
    name    TEXT NOT NULL,              -- its table and row
    measure TEXT NOT NULL,              -- its column, with the unit
    is_rate INTEGER NOT NULL,           -- 1 if more is faster
    median  REAL NOT NULL,
    low     REAL NOT NULL,              -- the quartiles
    high    REAL NOT NULL,
    repeats INTEGER NOT NULL            -- not counting the warm-up
);
CREATE INDEX timings_by_run ON timing_rows (run);

CREATE VIEW timings AS
SELECT run, suite, name, measure, median, low, high, (high - low) / 2 / median AS spread, repeats,
       is_rate, taken, build, engine, compiler, flags, processor, quick
FROM bench_runs JOIN timing_rows USING (run);
