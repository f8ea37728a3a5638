#!/usr/bin/env bats
# The tactician's strength, on fewer games than docs/reference/suite.md reports.

load ../support/lab

SMALL=(arena rations warren wilds flags squares quarry siege last-stand)

compare() {
    "$SKIRMISH" compare --db a.db --log results --quiet --json "$@"
}

@test "the tactician beats the four main brains, in every scenario" {
    compare "${SMALL[@]}" --ai tactician --against={bt,fsm,decision_tree,utility} --games 4 | jq -e '
        def mean: map(.score) | add / length;
        .matchups | (mean | debug > 0.9) and (group_by(.scenario) | length == 9 and all(mean > 0.7))'
    compare battle --ai tactician --against bt --games 2 --expect 'score == 1'
}

@test "the tactician wins the even fights of micro" {
    compare micro-{3m,8m,25m,2s3z,3s5z} --ai tactician --against bt --games 10 |
        jq -e '.matchups | length == 5 and all(.a == "tactician" and .score > 0.6)'
}

@test "no cheap plan beats the tactician" {
    for brain in camp_at_home camp_on_objective rush score_and_run; do
        compare "${SMALL[@]}" --ai "$BATS_TEST_DIRNAME/../support/cheap_wins/$brain.json" --against tactician \
            --games 2 | jq -e '.matchups | map(.score) | add / length | debug < 0.25'
    done
}

@test "against itself, the tactician seldom draws, dithers or is stuck" {
    for scenario in "${SMALL[@]}"; do
        play a.db "$scenario" --red tactician --blue tactician --games 4 --log results
    done
    [ "$(sql a.db "SELECT count(*), avg(winner = 'draw') < 0.1 FROM games")" = '36|1' ]
    [ "$(sql a.db 'SELECT total(dither_ticks + stuck_ticks) / sum(ticks) < 0.005 FROM agents')" = 1 ]
}
