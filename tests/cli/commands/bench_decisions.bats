#!/usr/bin/env bats
# `skirmish bench decisions`.

load ../support/lab

@test "bench decisions covers every method and pace, and a frame allocates nothing" {
    "$SKIRMISH" bench decisions --quick --out out --db a.db
    timings_are_sound a.db 40
    for method in bt decision_tree 'fsm, state to state' 'fsm, any state' utility rules fuzzy goap decider; do
        for load in empty heavy; do
            grep -q "^\"$method\",1000,.*,1000,1000,[0-9]*,0\s*$" "out/decisions-$load.csv"
        done
        grep -q "^\"$method\",4," out/decisions-sizes.csv
    done
    grep -q '^"100 a frame",1000,.*,100,1000,[0-9]*,0\s*$' out/decisions-paces-heavy.csv
    grep -q '^"every 100 ms, chance 0.5",1000,.*,8[0-9][.0-9]*,1000,' out/decisions-paces-empty.csv
    grep -q 'time a frame' out/decisions-empty.svg
}
