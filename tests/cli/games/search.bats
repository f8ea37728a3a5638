#!/usr/bin/env bats
# The search method in every command, and the forward model in a plug-in.

load ../support/lab

SMALL='search(budget=60,every=1)'

@test "search beats the best brain of its portfolio, and its playouts are in its cost" {
    "$SKIRMISH" new brain seeker --method search
    "$SKIRMISH" compare arena --ai seeker --against bt --games 40 \
        --log results --db x.db --quiet --expect 'ci_low > 0.5' --json >c.json
    jq -e '.standings | map({(.lineup[:2]): .decision_ns}) | add | .se > 20 * .bt' c.json
}

@test "with no budget it plays its first brain" {
    for scenario in arena squares quarry; do
        play x.db $scenario --red 'search(budget=0)' --blue bt --games 1
        play x.db $scenario --red tactician --blue bt --games 1
    done
    [ "$(sql x.db 'SELECT count(*), count(DISTINCT hash) FROM games')" = '6|3' ]
}

@test "it searches for zones, flags and ore, and picks either brain there" {
    for scenario in squares flags quarry; do
        play $scenario.db $scenario --red "$SMALL" --blue tactician --set time_limit=40 --games 1 --log all
        [ "$(sql $scenario.db "SELECT count(DISTINCT node) FROM actions
                               WHERE agent LIKE 'red%' AND node IN ('press on', 'fire')")" = 2 ]
    done
}

@test "its games verify on other threads, and a fork's first game is the original" {
    play x.db wilds --red "$SMALL" --blue "$SMALL" --games 3 --jobs 3
    "$SKIRMISH" verify --db x.db --jobs 1
    "$SKIRMISH" fork 1 --tick 125 --db x.db --save moment.json --quiet
    play y.db moment.json --games 1
    [ "$(sql y.db 'SELECT hash FROM games')" = "$(sql x.db 'SELECT hash FROM games WHERE game = 1')" ]
}

@test "explain shows each candidate's value, and the pick is the highest" {
    play x.db arena --red "$SMALL" --blue bt --games 1
    local agent tick
    IFS='|' read -r agent tick < <(
        sql x.db "SELECT agent, tick FROM actions WHERE node = 'run' ORDER BY tick LIMIT 1")
    run -0 "$SKIRMISH" explain 1 "$agent" "$tick" --db x.db
    [[ $output == *"searched at "*"of each brain, 60 ticks in all"* ]]
    [ "$(grep -c ' is worth ' <<<"$output")" = 2 ]
    sed -nE 's/.* is worth //p' <<<"$output" | sort -gr | head -1 | grep -q picked
    [[ $output =~ retreat\ is\ worth\ [-0-9.]+:\ picked ]]
}

@test "a search within a playout plays its first brain, and search nests in other methods" {
    echo '{"method": "rules", "rules": [{"if": "enemies > 0", "method": "search", "horizon": 0.5,
           "for_each": "squad", "commit": 0.2, "worth": "health + random()",
           "portfolio": [{"use": "search", "with": {"budget": 30}}, {"do": "idle"}],
           "opponent": {"use": "search"}}, {"use": "advance"}]}' >nested.json
    play x.db arena --red nested.json --games 1
    "$SKIRMISH" verify --db x.db
    "$SKIRMISH" graph nested.json | grep -q opponent
}

@test "a budget too small for one round, and a horizon of nothing, are refused" {
    run -2 "$SKIRMISH" run arena --red 'search(budget=29)' --db x.db
    [[ $output == *"budget"*"30"* ]]
    echo '{"method": "search", "horizon": 0, "portfolio": [{"do": "idle"}]}' >bad.json
    run -2 "$SKIRMISH" check bad.json
    [[ $output == *"horizon"*"must be from 0.1"* ]]
}

@test "a plug-in's method and sense search with the forward model" {
    local root=$BATS_TEST_DIRNAME/../../..
    cc -shared -fPIC -I"$root/include" -o search.so "$root/tests/api/search_plugin.c"
    echo '{"method": "search", "options": [{"do": "idle"},
           {"if": "lead_if_idle <= 0", "do": "attack(nearest_enemy)"}]}' >mine.json
    play x.db duel --plugin search.so --red mine.json --games 2
    [ "$(sql x.db "SELECT count(*) > 0 FROM actions WHERE agent LIKE 'red%' AND action = 'attack'")" = 1 ]
    "$SKIRMISH" verify --db x.db --plugin search.so
}
