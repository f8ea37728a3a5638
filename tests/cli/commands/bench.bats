#!/usr/bin/env bats
# Stored timings are compared with figures that the tests write, so no test depends on a clock.

load ../support/lab

# add_run BUILD PROCESSOR ROW...: a row is "name, is_rate, median, low, high".
add_run() {
    [ -e a.db ] || play a.db duel --games 1
    sql a.db "INSERT INTO bench_runs VALUES (NULL, '2030-01-01', '$1', 'e', 'cc', '-O3', '$2', 0)"
    local row
    for row in "${@:3}"; do
        sql a.db "INSERT INTO timing_rows (run, suite, measure, repeats, name, is_rate, median, low, high)
                  SELECT max(run), 'games', 'unit', 5, $row FROM bench_runs"
    done
}

compare() {
    "$SKIRMISH" bench --db a.db "$@"
}

@test "a timing has changed when its quartiles are further apart than the tolerance" {
    add_run old cpu "'time', 0, 100, 98, 102" "'rate', 1, 10, 9.9, 10.1" "'noisy', 0, 100, 70, 130" \
        "'better', 1, 10, 9.9, 10.1" "'gone', 0, 1, 1, 1"
    add_run new cpu "'time', 0, 120, 118, 122" "'rate', 1, 8, 7.9, 8.1" "'noisy', 0, 150, 120, 180" \
        "'better', 1, 20, 19, 21" "'added', 0, 1, 1, 1"
    run -3 compare --stored 2 --against last --out out
    [[ $output == *'Of 4 timings in both, 2 are slower and 1 faster'* ]]
    [ "$(tr -d '"\r' <out/changes.csv | tail -n +2 | cut -d, -f1,5,6 | xargs)" = \
        'rate,25,slower time,20,slower better,-50,faster' ]
    run -3 compare --stored 2 --against 1 --tolerance 20
    [[ $output == *'1 are slower and 1 faster'* ]]
    run -0 compare --stored 2 --against 1 --tolerance 23
}

@test "other runs of a build widen its spread, unless the build is compared with itself" {
    add_run old cpu "'time', 0, 100, 99, 101"
    add_run new cpu "'time', 0, 130, 129, 131"
    add_run old other "'time', 0, 125, 124, 126"
    run -3 compare --stored 2 --against 1
    add_run old cpu "'time', 0, 125, 124, 126"
    run -0 compare --stored 2 --against 1
    run -3 compare --stored 4 --against 1
}

@test "runs that can't be compared are refused, before anything is measured" {
    add_run old 'an old processor' "'time', 0, 1, 1, 1"
    add_run new cpu "'time', 0, 1, 1, 1"
    add_run newer cpu "'other', 0, 1, 1, 1"
    run -2 compare --stored 2 --against 1
    [[ $output == *'measured on an old processor, not on cpu'* ]]
    run -2 compare steering --against 1
    [[ $output == *'measured on an old processor'* && $output != *Measuring* ]]
    run -2 compare steering --against last
    [[ $output == *'no run of another build'* ]]
    run -2 compare --stored 3 --against 2
    [[ $output == *'no timing in common'* ]]
    run -2 compare --stored 3 --against 9
    [[ $output == *'no benchmark run 9'* ]]
    sql a.db 'UPDATE bench_runs SET quick = 1 WHERE run = 2'
    run -2 compare --stored 3 --against 2
    [[ $output == *'measured with --quick'* ]]
    run -2 compare --stored 3
    run -2 compare games --stored 3 --against 2
}

@test "a rival run must have one of the suites" {
    add_run old cpu "'time', 0, 1, 1, 1"
    add_run old cpu "'time', 0, 1, 1, 1"
    add_run new cpu "'time', 0, 1, 1, 1"
    sql a.db "UPDATE timing_rows SET suite = 'paths' WHERE run = 2"
    run -0 compare --stored 3 --against last
    [[ $output == *'Before: run 1,'* ]]
    compare steering --quick
    run -2 compare games paths --quick --against 4
    [[ $output == *'run 4 has none of these suites'* && $output != *Measuring* ]]
    compare steering --quick --against 4 --tolerance 1000000
}

@test "bench commands times each command at two sizes, stores that, and leaves no files" {
    mkdir scratch
    TMPDIR=$PWD/scratch "$SKIRMISH" bench commands --quick --db a.db
    rmdir scratch
    timings_are_sound a.db 26
    [ "$(sql a.db "SELECT measure FROM timings WHERE name = 'commands-one / explain / 20,000'")" = 'time (ms)' ]
    [ "$("$SKIRMISH" list benchmarks --db a.db --json | jq -r '.benchmarks[] | .size + " " + .suites')" = 'quick commands' ]
}

@test "merge copies each run once, with timings that it gained since, and last goes by the date" {
    local timings='SELECT taken, build, processor, name, median, low, high FROM timings ORDER BY 1, 2, 4, 5'
    add_run old cpu "'time', 0, 100, 99, 101"
    add_run old cpu "'time', 0, 102, 101, 103" "'rate', 1, 8, 7, 9"
    "$SKIRMISH" merge a.db --db all.db
    sql a.db "INSERT INTO timing_rows VALUES (1, 'paths', 'later', 'unit', 0, 5, 4, 6, 3)"
    add_run new cpu "'time', 0, 100, 99, 101"
    add_run oldest cpu "'time', 0, 100, 99, 101"
    sql a.db "UPDATE bench_runs SET taken = '2020-01-01' WHERE run = 4"
    "$SKIRMISH" merge a.db a.db --db all.db
    diff <(sql a.db "$timings") <(sql all.db "$timings")
    [ "$(sql all.db 'SELECT count(*) FROM timings GROUP BY run' | xargs)" = '2 2 1 1' ]
    run -0 "$SKIRMISH" bench --stored 3 --against last --db all.db
    [[ $output == *'Before: run 2,'* ]]
}
