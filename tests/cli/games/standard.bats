#!/usr/bin/env bats
# What the standard suite promises, on fewer games than docs/reference/suite.md reports.

load ../support/lab

ROOT=$BATS_TEST_DIRNAME/../../..

compare() {
    "$SKIRMISH" compare --db a.db --log results --quiet "$@" >/dev/null
}

@test "every shipped brain beats random in every scenario, on both sides" {
    compare standard --ai={bt,fsm,decision_tree,utility,rules,fuzzy,goap,decider} \
        --against random --games 2 --expect 'score > 0.5'
    [ "$(sql a.db 'SELECT count(DISTINCT scenario), count(*) FROM epochs')" = '10|160' ]
}

@test "few games stall, and either side can win" {
    "$SKIRMISH" run standard --red bt --blue utility --games 20 --db a.db --log results --quiet \
        --expect 'time_limits <= 2 and red_wins > 0 and blue_wins > 0'
}

@test "healers, suppliers, scouts, cover and radio each earn their place" {
    local worse='score > 0.5 and p < 0.05'
    compare squares --ai bt --ai no-healer --games 40 --expect "$worse"
    compare rations --ai bt --ai no-suppliers --games 20 --expect "$worse"
    compare quarry --ai bt --ai no-scouts --games 200 --expect "$worse"
    compare last-stand --side blue --against bt --ai bt --ai 'bt(use_cover=0)' --games 40 \
        --expect "$worse"
    compare arena --set objective=eliminate --ai bt --ai bt,all.comm_range=0 --games 300 --expect "$worse"
}

@test "the even scenarios are the same for both squads after a half turn" {
    for scenario in arena rations warren battle flags squares quarry; do
        play "$scenario.db" "$scenario" --games 1 --log results
        cells=$(sql "$scenario.db" 'SELECT cells FROM maps')
        [ "$cells" = "$(jq -Rr 'explode | reverse | implode' <<<"$cells")" ]
        jq -e --argjson size "$(sql "$scenario.db" 'SELECT json_array(width, height) FROM maps')" '
            def turned: [$size[0] - .[0], $size[1] - .[1]];
            def places: [.at | flatten | _nwise(2)];
            (.red | .base |= turned) == .blue
            and all(.props[]?; (places | sort) == (places | map(turned) | sort))' \
            "$ROOT/scenarios/$scenario.json"
    done
}

@test "every shipped file has a summary" {
    for kind in scenarios brains lineups; do
        "$SKIRMISH" list $kind --json | jq -e ".$kind | length > 0 and all(.summary | length > 20)"
    done
}

@test "the gallery is current (if not: make gallery)" {
    "$ROOT/.ci/gallery" "$SKIRMISH" .
    diff gallery.md "$ROOT/docs/reference/gallery.md"
    diff -r -x .skirmish-outputs gallery "$ROOT/docs/reference/gallery"
}
