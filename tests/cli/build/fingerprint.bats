#!/usr/bin/env bats
# The engine's fingerprint, and the matches that it comes from.

load ../support/lab

ROOT=$BATS_TEST_DIRNAME/../../..
MATCHES=$ROOT/packaging/fingerprint/matches.jsonl

fingerprint() {
    "$(dirname "$SKIRMISH")/fingerprinter" "$1"
}

@test "the fingerprint is what the engine's games give, on any processor" {
    [[ $("$SKIRMISH" --version) == "skirmish "*", engine $(SKIRMISH_ISA=baseline fingerprint "$MATCHES")" ]]
}

@test "the fingerprint follows the games, and not the text that leads to them" {
    head -1 "$MATCHES" >same.jsonl
    sed 's/"scenario":"arena"/"scenario":"renamed"/' same.jsonl >renamed.jsonl
    sed 's/"accuracy":0.7/"accuracy":0.6/' same.jsonl >changed.jsonl
    run -1 cmp same.jsonl renamed.jsonl
    [ "$(fingerprint renamed.jsonl)" = "$(fingerprint same.jsonl)" ]
    [ "$(fingerprint changed.jsonl)" != "$(fingerprint same.jsonl)" ]
    echo '{}' >>same.jsonl
    run -1 fingerprint same.jsonl
    [[ $output == *"same.jsonl:2: no longer loads"* ]]
}

@test "the fingerprint's matches use every action, method, objective, pathfinder and steering" {
    local names name
    "$SKIRMISH" reference >reference.md
    # shellcheck disable=SC2016 # Markdown's backticks
    names=$(sed -nE '/^## (Actions|Objectives|Pathfinders|Steering)/,/^## (Stats|Nodes)/s/^\| `([a-z_]+)[^|]*` \| .*/\1/p
                     s/^`"method": "([a-z_]+)".*/\1/p' reference.md)
    [[ $names == *take_cover*goap*gather*jps*avoid* ]]
    for name in $names; do
        grep -qw "$name" "$MATCHES" || {
            echo "No match uses $name: add an epoch's definition to packaging/fingerprint/matches.jsonl."
            false
        }
    done
}

@test "another engine's games that go as stored are explained, forked, saved and verified without a warning" {
    play new.db arena --games 1
    sql new.db "UPDATE epoch_rows SET engine = '0123456789abcdef'"
    run -0 --separate-stderr "$SKIRMISH" explain 1 red.soldier1 25 --db new.db --json
    [[ -z ${stderr?} && $(jq -c '[.other_engine, .as_stored]' <<<"$output") == '[true,true]' ]]
    run -0 --separate-stderr "$SKIRMISH" fork 1 --tick 25 --save moment.json --db new.db --quiet
    [ -z "$stderr" ]
    "$SKIRMISH" verify --db new.db
}
