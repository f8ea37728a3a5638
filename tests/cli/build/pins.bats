#!/usr/bin/env bats
# What `make pins` recorded.

load ../support/lab

PINS=$BATS_TEST_DIRNAME/../../pins

plays_pinned_games() {
    local status=0
    SKIRMISH_ISA=$1 "$(dirname "$SKIRMISH")/hashes" >hashes.txt || status=$?
    ((status != 77)) || skip "this processor lacks $1"
    ((status == 0))
    diff "$PINS/hashes.txt" hashes.txt || {
        echo "If the rules or brains were meant to change, run make pins."
        false
    }
}

@test "every shipped scenario plays its pinned games with baseline instructions" {
    plays_pinned_games baseline
}

@test "every shipped scenario plays its pinned games with AVX2" {
    plays_pinned_games avx2
}

@test "every shipped scenario plays its pinned games with AVX-512" {
    plays_pinned_games avx512
}

@test "a database of each format opens, replays, reports and merges" {
    [ -e "$PINS/format-2.db" ] || skip "nothing is pinned; run make pins"
    local file ticks dead
    play new.db duel --games 1
    [ -e "$PINS/format-$(sql new.db 'PRAGMA user_version').db" ]
    for file in "$PINS"/format-*.db; do
        rm -f old.db merged.db
        cp "$file" old.db
        [ "$("$SKIRMISH" list games --db old.db --json | jq '.games | length')" = 4 ]
        IFS='|' read -r ticks dead < <(sql old.db "SELECT games.ticks, agent FROM games
            JOIN agents USING (game) WHERE game = 1 AND NOT survived LIMIT 1")
        run -0 "$SKIRMISH" log 1 --event death --db old.db
        [[ $output == *"$dead"* ]]
        run -0 "$SKIRMISH" replay 1 --tick $((ticks - 1)) --db old.db
        "$SKIRMISH" replay 1 --html page.html --db old.db
        "$SKIRMISH" report --db old.db --out report
        "$SKIRMISH" merge old.db --db merged.db
        is_whole merged.db
        diff <(contents old.db) <(contents merged.db)
        run "$SKIRMISH" list benchmarks --db old.db
        [[ $output == "run  taken"* ]]
        cmp "$file" old.db
    done
}

# layout DATABASE
layout() {
    sql "$1" "PRAGMA user_version;
              SELECT s.name, iif(s.type = 'table', '', sql), c.* FROM sqlite_schema AS s
              LEFT JOIN pragma_table_info(s.name) AS c ORDER BY s.name, cid"
}

@test "writing to a database of each format gives it today's layout, and keeps its games" {
    local file
    play new.db duel --games 1
    for file in "$PINS"/format-*.db; do
        rm -f old.db
        cp "$file" old.db
        cp "$file" before.db
        play old.db duel --games 3 --seed 7
        diff <(layout new.db) <(layout old.db)
        is_whole old.db
        "$SKIRMISH" delete 4 --db old.db
        diff <(contents before.db) <(contents old.db)
    done
}

@test "a database older than any release is refused, and left as it is" {
    cp "$PINS/format-2.db" old.db
    sql old.db 'PRAGMA user_version = 1'
    cp old.db before.db
    run -2 "$SKIRMISH" run duel --games 1 --db old.db
    [[ $output == *'has format 1'* ]]
    cmp before.db old.db
}
