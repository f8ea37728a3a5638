#!/usr/bin/env bats
# The standard suite can't be won by waiting, hiding or rushing. The brains are in cheap_wins/.

load ../support/lab

BRAINS=$BATS_TEST_DIRNAME/../support/cheap_wins

# expect CONDITION GAMES BRAIN SCENARIO...: of each scenario, against a brain that shoots alike.
expect() {
    for scenario in "${@:4}"; do
        "$SKIRMISH" compare "$scenario" --ai "$BRAINS/$3.json" --against "$BRAINS/fair_play.json" \
            --games "$2" --db a.db --log results --quiet --json |
            jq -e ".matchups[0] | debug | .a == \"$3\" and .$1"
    done
}

EVEN=(arena rations warren wilds flags squares quarry)

@test "camping at home loses" {
    expect 'score < 0.25' 6 camp_at_home "${EVEN[@]}"
    expect 'score < 0.25' 2 camp_at_home battle
}

@test "running away and rushing lose" {
    for brain in run_out_the_clock score_and_run; do
        expect 'score <= 0.25' 4 $brain "${EVEN[@]}" siege last-stand
    done
    expect 'score <= 0.25' 4 rush arena rations warren wilds flags squares siege last-stand
    expect 'score < 0.5' 30 rush quarry
}

@test "scoring and then camping loses" {
    expect 'score < 0.5' 20 score_and_camp arena rations squares quarry siege
}

@test "camping on the objective or at the respawn point is no sure win" {
    expect 'score < 0.85' 30 camp_on_objective arena rations
    expect 'score < 0.8' 20 camp_at_spawn flags squares quarry
}
