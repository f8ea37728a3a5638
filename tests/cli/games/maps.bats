#!/usr/bin/env bats
# Generated maps, suites and pictures.

load ../support/lab

caves() {
    echo '{"extends": "arena", "map": {"generate": "caves"}}' >caves.json
}

# ground DATABASE GAME: the walls that a replay shows.
ground() {
    "$SKIRMISH" replay "$2" --tick 0 --db "$1" | tail -n +5 | head -32 | tr -c '#\n' .
}

@test "each game replays on its own map, from the database alone and after a merge" {
    caves
    play a.db caves --games 3
    play b.db caves --games 3 --log results
    play b.db caves --games 3 --jobs 1
    rm caves.json
    "$SKIRMISH" verify --db a.db
    "$SKIRMISH" merge a.db --db c.db
    [ "$(sql a.db 'SELECT count(DISTINCT map) FROM logs')" = 3 ]
    local maps='SELECT number, cells FROM games JOIN logs USING (game) JOIN maps USING (map) ORDER BY 1'
    [ "$(sql a.db "$maps")" = "$(sql b.db "$maps")" ]
    [ "$(sql a.db "$maps")" = "$(sql c.db "$maps")" ]
    [ "$(ground c.db 1)" != "$(ground c.db 2)" ]
}

@test "the default pathfinder prepares only a map that lasts" {
    caves
    hashes() {
        rm -f a.db
        play a.db caves --games 20 --log results "$@" >/dev/null
        sql a.db 'SELECT hash FROM games ORDER BY number'
    }
    local jps=(--red 'bt,all.pathfinder=jps' --blue 'bt,all.pathfinder=jps')
    local hierarchy=(--red 'bt,all.pathfinder=hierarchy' --blue 'bt,all.pathfinder=hierarchy')
    local usual=(--red bt --blue bt) fixed=(--set map.seed=3)
    [ "$(hashes "${usual[@]}")" = "$(hashes "${jps[@]}")" ]
    [ "$(hashes "${usual[@]}")" != "$(hashes "${hierarchy[@]}")" ]
    [ "$(hashes "${usual[@]}" "${fixed[@]}")" = "$(hashes "${hierarchy[@]}" "${fixed[@]}")" ]
}

@test "every action starts on the floor of its game's map" {
    caves
    play a.db caves --games 6
    [ "$(sql a.db "
        SELECT DISTINCT substr(cells, CAST(y AS INT) * width + CAST(x AS INT) + 1, 1)
        FROM actions JOIN logs USING (game) JOIN maps USING (map)")" = . ]
}

@test "a report draws no terrain under games that each had their own" {
    caves
    play a.db caves --games 2
    play b.db caves --games 2 --set map.seed=4
    "$SKIRMISH" report --db a.db --out varied
    "$SKIRMISH" report --db b.db --out fixed
    grep -q 'no terrain is drawn' varied/index.md
    grep -q wall fixed/movement-1.dat
    run ! grep -q wall varied/movement-1.dat
}

@test "a suite stands for its scenarios" {
    mkdir mine
    (cd mine && caves)
    echo '{"note": "Two.", "suite": ["caves", "duel"]}' >mine/both.json
    run -0 "$SKIRMISH" run mine/both --games 2 --db a.db --json --quiet
    [ "$(jq -c '[.runs[].scenario]' <<<"$output")" = '["caves","duel"]' ]
    run -0 "$SKIRMISH" compare mine/both arena --ai bt --ai fsm --games 2 --db a.db --json --quiet
    [ "$(jq -c '[.matchups[].scenario]' <<<"$output")" = '["caves","duel","arena"]' ]
    run -0 "$SKIRMISH" check mine/both.json
    [ "${#lines[@]}" = 2 ]
}

@test "a faulty suite is named, and nothing is played" {
    echo '{"suite": ["arena", "deul"]}' >bad.json
    run -2 "$SKIRMISH" compare bad --db a.db
    [[ $output == *'bad.json: suite[1]: no scenario "deul"; did you mean "duel"?'* ]]
    echo '{"suite": ["bad"]}' >nested.json
    run -2 "$SKIRMISH" run nested --db a.db
    [[ $output == *'bad.json is a suite; name a scenario here'* ]]
    echo '{"suite": []}' >empty.json
    run -2 "$SKIRMISH" run empty --db a.db
    [ ! -e a.db ]
}

@test "draw shows every agent, on the map of the game asked for" {
    caves
    "$SKIRMISH" draw caves
    "$SKIRMISH" draw caves --number 2 --out second.svg
    [ "$(grep -c '<circle' caves.svg)" = 14 ]
    [ "$(grep crispEdges caves.svg)" != "$(grep crispEdges second.svg)" ]
    run -1 "$SKIRMISH" draw caves --out no/folder.svg
}

@test "new map writes what the same recipe gives in a scenario" {
    run -0 "$SKIRMISH" new map cellar --generate rooms --seed 7 --density 0.7 --asymmetric
    [[ $output == *"'red.base=[4, 16]' --set 'blue.base=[44, 16]'"* ]]
    play a.db arena --games 1 --set map=cellar.map
    play a.db arena --games 1 \
        --set 'map={"generate": "rooms", "seed": 7, "density": 0.7, "symmetric": false}'
    [ "$(sql a.db 'SELECT count(*), count(DISTINCT map) FROM epoch_rows')" = '2|1' ]
    run -2 "$SKIRMISH" new map other --generate cave --size 4,20
    [[ $output == *'did you mean "caves"?'* && $output == *size* ]]
    [ ! -e other.map ]
}
