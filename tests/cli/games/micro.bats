#!/usr/bin/env bats
# The micro suite: its squads, its start, and its melee units.

load ../support/lab

@test "each fight has the units that its name says" {
    "$SKIRMISH" run micro --games 1 --db a.db --log results --quiet --json | jq -e '
        def name: to_entries | map("\(.value.count)\(.key[:1])") | join("");
        .runs | length == 11 and all(
            (.types | [(.red, .blue) | name] | if .[0] == .[1] then .[0] else join("_vs_") end)
            as $fight | .scenario == "micro-" + $fight)'
}

@test "packed squads start out of each other's reach" {
    "$SKIRMISH" run micro --games 20 --set time_limit=0.3 --db a.db --log results --quiet \
        --expect 'shots == 0'
}

@test "zealots reach the fight with every shipped brain" {
    for brain in bt fsm decision_tree utility rules fuzzy goap decider; do
        "$SKIRMISH" run micro-3s5z --red $brain --blue $brain --games 4 --db a.db --log results \
            --quiet --json | jq -e 'all(.types[].zealot; .deals > 60 and .stuck < 0.02)'
    done
}
