#!/usr/bin/env bats
# `skirmish bench steering`.

load ../support/lab

@test "bench steering writes a table and a plot that cover every behaviour" {
    "$SKIRMISH" bench steering --quick --out out --db a.db
    timings_are_sound a.db 38
    for part in simple surroundings neighbours flocking; do
        grep -q 'time a frame' "out/steering-$part.svg"
        grep -q 'of a 60 Hz frame' "out/steering-$part.csv"
    done
    for work in seek flee arrive pursue evade face wander orbit 'follow leader' 'follow path' \
        'avoid circles' 'avoid walls' 'avoid cells' separation alignment cohesion 'avoid agents' \
        scattered 'after 10 s'; do
        grep -q "^\"$work\",10000,[0-9]" out/steering-*.csv
        grep -q "$work" out/index.md
    done
}
