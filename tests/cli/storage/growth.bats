#!/usr/bin/env bats
# What is stored grows with the distinct maps and brains, not with the matchups.

load ../support/lab

compare_lineups() {
    local db=$1 scenario=$2 count=$3 lineups=()
    for i in $(seq "$count"); do
        lineups+=(--ai "l$i:bt(flee_below=0.1$i)")
    done
    "$SKIRMISH" compare "$scenario" "${lineups[@]}" --games 2 \
        --jobs 1 --log results --set time_limit=1 --db "$db" >/dev/null 2>&1
}

@test "each brain, map and set of types is stored once, and goes with its last epoch" {
    compare_lineups x.db arena 4
    [ "$(sql x.db 'SELECT count(*) FROM epochs')" = 12 ]
    [ "$(sql x.db 'SELECT count(*) FROM definition_parts')" = 7 ] # bt, four variants, map, types
    [ "$(sql x.db 'SELECT max(length(definition)) < 1500 FROM epoch_rows')" = 1 ]
    # shellcheck disable=SC2046
    "$SKIRMISH" delete $(sql x.db "SELECT epoch FROM epochs WHERE 'l4' IN (red, blue)") --db x.db
    [ "$(sql x.db 'SELECT count(*) FROM definition_parts')" = 6 ]
    "$SKIRMISH" verify --db x.db
}

@test "a command is stored once, and goes with its last epoch" {
    compare_lineups x.db duel 3
    play x.db arena --games 1
    [ "$(sql x.db 'SELECT count(*), count(DISTINCT command) FROM requests')" = '7|2' ]
    [ "$(sql x.db 'SELECT count(*) FROM commands')" = 2 ]
    "$SKIRMISH" delete 1 7 --db x.db
    [[ $(sql x.db 'SELECT group_concat(command) FROM commands') == "skirmish compare duel "*x.db ]]
}

@test "an upgrade keeps the requests of format 2" {
    cp "$BATS_TEST_DIRNAME/../../pins/format-2.db" old.db
    sql old.db 'SELECT * FROM requests ORDER BY 1, 2' >before
    [ -s before ]
    play old.db duel --games 1 --seed 77
    sql old.db "SELECT * FROM requests WHERE command NOT LIKE '%--seed 77%' ORDER BY 1, 2" | diff - before
}

@test "merging brings the parts along, and keeps definitions of format 2 whole" {
    compare_lineups a.db arena 2
    compare_lineups b.db duel 3
    "$SKIRMISH" merge a.db b.db --db all.db
    [ "$(sql all.db "SELECT count(*) FROM definition_parts WHERE json ->> 'method' = 'bt'")" = 4 ]
    "$SKIRMISH" verify --db all.db

    # An earlier engine played the pinned games, so they replay to other hashes.
    cp "$BATS_TEST_DIRNAME/../../pins/format-2.db" old.db
    "$SKIRMISH" merge all.db --db old.db
    "$SKIRMISH" merge old.db --db new.db
    for db in old.db new.db; do
        run "$SKIRMISH" verify --db "$db"
        [[ $output == *"8 of 12 games came out as stored"* ]]
    done
}

@test "a missing part is named as damage" {
    play x.db arena --games 1
    sql x.db "DELETE FROM definition_parts WHERE rowid = 1"
    run ! "$SKIRMISH" verify --db x.db
    [[ $output == *"x.db: an epoch's definition is damaged: a part of it is missing"* ]]
}

@test "over a thousand brains, which are compiled compactly, play as one that decides alike" {
    # Soldiers never heal, so the value changes nothing.
    jq -n '[range(1; 1002) | {"soldier\(.)": "bt(heal_below=\(0.5 + . / 10000))"}] | add' >many.json
    echo '{"extends": "arena", "map": {"generate": "open", "size": [96, 64], "seed": 1},
           "time_limit": 6, "blue": {"base": [50, 32]},
           "red": {"base": [24, 32], "agents": [{"type": "soldier", "count": 1001}]}}' >crowd.json
    play x.db crowd --red many --games 1 --log results
    play x.db crowd --red bt --games 1 --log results
    [ "$(sql x.db 'SELECT count(*), count(DISTINCT hash) FROM games')" = '2|1' ]
    [ "$(sql x.db 'SELECT sum(shots) > 0 FROM agents')" = 1 ]
}

@test "compact brains of every method share terms, yet keep their games and their own words" {
    local name
    for name in apples pears; do
        echo '{"variables": {"'$name'": 3}, "if": "'$name' > 2", "do": "idle"}' >$name.json
    done
    jq -n '["bt", "fsm", "decision_tree", "utility", "rules", "fuzzy", "goap", "decider"] as $all |
        [range(32) | {"soldier\(. + 1)": $all[. % 8]}] | add |
        . + {soldier33: "apples", soldier34: "pears", scout: "spare"}' >few.json
    echo '{"params": {"n": 0}, "if": "n >= 0", "do": "idle"}' >spare.json
    jq '. + ([range(1; 1002) | {"scout\(.)": "spare(n=\(.))"}] | add) | del(.scout)' few.json >many.json
    echo '{"extends": "arena", "map": {"generate": "open", "size": [96, 64], "seed": 1}, "time_limit": 8,
           "red": {"base": [24, 32], "agents": [{"type": "soldier", "count": 34}, {"type": "scout", "count": 1001}]},
           "blue": {"base": [50, 32], "agents": [{"type": "soldier", "count": 40}]}}' >crowd.json
    play x.db crowd --red many --games 1
    play x.db crowd --red few --games 1
    [ "$(sql x.db 'SELECT count(*), count(DISTINCT hash) FROM games')" = '2|1' ]
    [ "$(sql x.db "SELECT count(DISTINCT brain) >= 4 FROM agents WHERE squad = 'red' AND shots > 0")" = 1 ]
    for name in red.soldier{1,33,34}; do
        diff <("$SKIRMISH" explain 1 "$name" 0 --db x.db | tail -n +2) <("$SKIRMISH" explain 2 "$name" 0 --db x.db | tail -n +2)
    done
    run -0 "$SKIRMISH" explain 1 red.soldier34 0 --db x.db
    [[ $output == *"pears = 3"* ]]
}
