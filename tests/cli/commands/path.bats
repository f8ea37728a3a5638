#!/usr/bin/env bats
# `skirmish path`.

bats_require_minimum_version 1.5.0

setup() {
    MOVING_AI=$BATS_TEST_DIRNAME/../../../../shared/movingai
    cd "$BATS_TEST_TMPDIR" || return
    # The last column is cut off by water.
    printf '%s\n' 'type octile' 'height 3' 'width 7' map '..@..W.' '..@..W.' '.....W.' >'a room.map'
    printf '%s\n' 'version 1' \
        $'0\tmaps/a room.map\t7\t3\t0\t0\t4\t0\t6.82843' \
        $'0\tmaps/a room.map\t7\t3\t0\t0\t6\t0\t0' \
        $'0\tmaps/a room.map\t7\t3\t1\t1\t1\t1\t0' >room.scen
}

path() {
    "$SKIRMISH" path 'a room.map' "$@"
}

# Usage: rejects MESSAGE ARGUMENT...
rejects() {
    run -2 path "${@:2}"
    [[ $output == *"$1"* ]]
}

# Usage: matches_moving_ai ALGORITHM EVERY_NTH_ROW
matches_moving_ai() {
    [[ -d $MOVING_AI ]] || skip "no Moving AI maps in $MOVING_AI"
    local scen name
    for scen in "$MOVING_AI"/*.scen; do
        name=$(basename "$scen")
        awk -v n="${PATH_TEST_STRIDE:-$2}" 'NR == 1 || (NF && (NR - 2) % n == 0)' "$scen" >sample.scen
        "$SKIRMISH" path "$MOVING_AI/$(sed -E 's/(.map|-random-1).scen$/.map/' <<<"$name")" \
            --scen sample.scen --algorithm "$1" --json | jq -r '.lengths[] | . // 0' >found
        tail -n +2 sample.scen | tr -d '\r' | paste - found |
            awk -v name="$name" 'NF != 10 || ($9 - $10) ^ 2 > 0.0001 {print name, $0; exit 1}'
    done
}

@test "one query gives its length and waypoints" {
    run -0 path --from 0,0 --to '3, 2'
    [[ ${lines[0]} == 'found: length 4.41' && ${lines[1]} == '0,0 '*'1,2 3,2' ]]
}

@test "the four statuses are told apart" {
    path --from 0,0 --to 0,0 --json | jq -e '.status == "found" and .lengths == [0] and .waypoints == [[0, 0]]'
    path --from 3,0 --to 6,0 --json | jq -e '.status == "unreachable" and .lengths == [null]'
    path --from 3,0 --to 6,0 --partial --json |
        jq -e '.status == "partial" and .lengths == [null] and .partial_length == 1 and .waypoints[-1] == [4, 0]'
    path --from 2,0 --to 0,0 --json | jq -e '.status == "blocked_start" and .lengths == [null]'
}

@test "a .scen file gives the fixed JSON keys" {
    path --scen room.scen --json | jq -e '
        .algorithm == "hierarchy" and .matching == 3 and .lengths[1:] == [null, 0]
        and (.lengths[0] * 1000 | round) == 6828 and .preprocess_seconds >= 0 and .query_seconds >= 0'
}

@test "lengths that differ from the file are named" {
    run -0 path --scen room.scen --algorithm astar_manhattan
    [[ ${lines[0]} == '2 of 3 lengths match the file' ]]
    [[ ${lines[1]} == '  line 2: 8.00, where the file has 6.83' ]]
}

@test "a .scen file reads the same however it is saved" {
    sed 's/$/\r/' room.scen >1.scen
    tr '\n' '\r' <room.scen >2.scen
    { printf '\xef\xbb\xbfVersion 1.0\n\n' && tail -n +2 room.scen | sed 's/\t/  /g' && echo; } >3.scen
    printf %s "$(tail -n +2 room.scen)" >4.scen
    for scen in [1-4].scen; do
        run -0 path --scen "$scen"
        [[ ${lines[0]} == '3 of 3 lengths match the file' ]]
    done
}

@test "a bad .scen file is rejected with its line" {
    rejects 'line 2: length "6,82843" is not a number from 0 up; write a decimal point' --scen <(tr . , <room.scen)
    rejects 'line 3: goal x is 7; use a whole number up to 6' --scen <(sed '3s/\t6\t/\t7\t/' room.scen)
    rejects 'line 2: for a map of 8x3, but a room.map is 7x3' --scen <(sed 's/\t7\t/\t8\t/' room.scen)
    rejects 'line 4: for a map of 8x3, but earlier rows' --scen <(sed '4s/\t7\t/\t8\t/' room.scen)
    rejects 'line 2: too few columns' --scen <(cut -f 1-6 room.scen)
    rejects 'holds no queries' --scen <(head -1 room.scen)
}

@test "water is traversable within water, and not from or to land" {
    printf '%s\n' 'type octile' 'height 3' 'width 4' map WWWW W..W WW.W >lake.map
    # Round the island without cutting its corners; over land; into water; out of it.
    printf '0 lake.map 4 3 %s\n' '1 2 3 2 8' '1 1 2 2 2' '1 1 0 1 0' '0 1 1 1 0' '0 0 3 0 3' >lake.scen
    for algorithm in hierarchy jps astar; do
        "$SKIRMISH" path lake.map --scen lake.scen --algorithm $algorithm --cache kept --json |
            jq -e '.lengths == [8, 2, null, null, 3] and .matching == 5'
    done
    run -0 "$SKIRMISH" path lake.map --scen lake.scen --cache kept
    [[ $output != *Rebuilt* ]]
    run -0 "$SKIRMISH" path lake.map --from 1,2 --to 3,2
    [[ ${lines[0]} == 'found: length 8.00' && ${lines[1]} == '1,2 0,2 0,0 3,0 3,2' ]]
    run -0 "$SKIRMISH" path lake.map --from 0,0 --to 1,1
    [[ ${lines[0]} == 'unreachable: 1,1 is not water'* ]]
}

@test "rows that name another map never pass unnoticed" {
    rejects 'line 3: for the map "hall.map", but earlier rows are for "a room.map"' \
        --scen <(sed '3s/a room/hall/' room.scen)
    run -0 --separate-stderr path --scen <(sed 's/a room/hall/' room.scen) --quiet
    [[ $stderr == *'are for the map "hall.map", but are answered on a room.map' ]]
    run -0 --separate-stderr path --scen <(sed '3s|maps/a|C:\\nowhere\\A|' room.scen)
    [ -z "$stderr" ]
}

@test "bad usage names the fix" {
    rejects 'give both --from X,Y and --to X,Y' --from 0,0
    rejects '--svg is for one query' --scen room.scen --svg a.svg
    rejects '"1.5,2" is not a cell' --from 1.5,2 --to 0,0
    rejects '65536,0 is outside a room.map; use 0,0 to 6,2' --from 0,0 --to 65536,0
    rejects 'did you mean "astar"?' --scen room.scen --algorithm astr
    rejects 'add --algorithm regions' --scen room.scen --region-size 4
}

@test "preprocessing is kept, and rebuilt when stale or damaged" {
    cached() {
        run -0 path --from 0,0 --to 4,0 --cache kept/here
        [[ $output == *"$1 kept/here/a room.map.hierarchy.nav"* && $output == *"found: length $2"* ]]
    }
    cached Wrote 6.83
    cached Loaded 6.83
    truncate -s -1 kept/here/*.nav
    cached 'Rebuilt the damaged' 6.83
    sed -i 's/@/./' 'a room.map'
    cached 'Rebuilt the stale' 4.00
    cached Loaded 4.00
}

@test "--svg draws the walls and the path" {
    path --from 0,2 --to 4,2 --svg a.svg
    grep -q 'points="0,2 4,2"' a.svg
    grep -q 'd="M2 0H3v1H2zM2 1H3v1H2z"' a.svg
    run -1 path --from 0,2 --to 4,2 --svg nowhere/a.svg
}

@test "bench paths measures every pathfinder on grids and files" {
    "$SKIRMISH" bench paths room.scen --quick --region-size 8 --out out
    grep -q '^"\?9500"\?,"\?regions' out/paths-grids.csv
    grep -q '^"\?room.scen"\?,"\?hierarchy' out/paths-maps.csv
    rm 'a room.map'
    run -2 "$SKIRMISH" bench room.scen
    [[ $output == *'no map a room.map; put it beside this file'* ]]
}

# The slow pathfinders answer a sample; with PATH_TEST_STRIDE=1 they answer every row.
@test "hierarchy matches every Moving AI length" {
    matches_moving_ai hierarchy 1
}

@test "the other exact pathfinders match the Moving AI lengths" {
    for algorithm in subgoals jps; do
        matches_moving_ai "$algorithm" 10
    done
    for algorithm in alt flow astar astar_euclidean; do
        matches_moving_ai "$algorithm" 200
    done
}
