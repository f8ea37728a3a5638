#!/usr/bin/env bats
# shellcheck disable=SC2154 # `run --separate-stderr` sets stderr

bats_require_minimum_version 1.5.0

setup() {
    ROOT=$BATS_TEST_DIRNAME/../../..
    cd "$BATS_TEST_TMPDIR" || return
}

@test "every shipped file is sound" {
    local files
    mapfile -t files < <(find "$ROOT/scenarios" -name '*.json' ! -name standard.json ! -name micro.json ! -name suite.json -o -name '*.map')
    run -0 --separate-stderr "$SKIRMISH" check "${files[@]}"
    [ "${#lines[@]}" = "${#files[@]}" ]
    [ "$stderr" = "" ]
}

@test "kinds are told by content" {
    cp "$ROOT/scenarios/maps/arena.map" a
    cp "$ROOT/scenarios/duel.json" b
    echo '{"do": "idle"}' >c
    echo '{"healer": "c"}' >d
    run -0 "$SKIRMISH" check --json a b c d utility
    [ "$(jq -r '[.files[].kind] | join(" ")' <<<"$output")" = "map scenario brain lineup brain" ]
}

@test "all of a file's errors come at once" {
    echo '{"do": "atack(nearest_enemy)"}' >broken.json
    cat >ambush.json <<'JSON'
{"map": "arena", "time_limit": "60", "colour": 1,
 "red": {"base": [70, 16], "spawn": "scater", "ai": "broken", "agents": [{"type": "solder"}]},
 "blue": {"base": [44, 16], "ai": "utilty", "agents": [{"type": "tank", "speed": -1}]}}
JSON
    run -2 --separate-stderr "$SKIRMISH" check ambush.json duel
    for place in time_limit colour red.base red.spawn blue.ai 'blue.agents[0].speed'; do
        [[ $stderr == *"ambush.json: $place: "* ]]
    done
    [[ $stderr == *'ambush.json: red.agents[0].type: no type "solder"; did you mean "soldier"?'* ]]
    [[ $stderr == *"broken.json: do: "* && $stderr == *"errors in 1 of 2 files" ]]
    [ "$output" = "duel: ok: scenario, 1 against 1, map 11 by 5" ]
}

@test "a brain may use the tags of a scenario named with it" {
    echo '{"do": "follow(nearest(boss))"}' >guard.json
    echo '{"extends": "arena", "types": {"tank": {"tags": ["boss"]}}}' >court.json
    run -2 "$SKIRMISH" check guard.json
    run -0 "$SKIRMISH" check guard.json court.json
}

@test "warnings leave a brain sound" {
    echo '{"params": {"spare": 1}, "do": "idle"}' >lazy.json
    run -0 --separate-stderr "$SKIRMISH" check lazy.json
    [[ $stderr == "warning: lazy.json: params.spare: "* ]]
}

@test "entries and settings that affect nothing are errors" {
    echo '{"extends": "arena", "red": {"ai": {"heeler": "fsm"}}}' >typo.json
    run -2 "$SKIRMISH" check typo.json
    [[ $output == *'typo.json: red.ai.heeler: affects nothing'*'did you mean "healer"?'* ]]
    run -2 "$SKIRMISH" check duel --set types.tank.speed=1
    run -0 "$SKIRMISH" check duel arena --set types.tank.speed=1
}

@test "files that can't be read say why" {
    printf '{"map": "arena",\n}' >comma.json
    iconv -t UTF-16 "$ROOT/scenarios/duel.json" >wide.json
    run -2 "$SKIRMISH" check comma.json wide.json $'no\e[2Jwhere'
    [[ $output == *"comma.json: line 2"*"remove the comma"* && $output == *"wide.json: "*UTF-16* ]]
    [[ $output == *"no?[2Jwhere: no such file"* ]]
}

@test "a list of errors is whole, or says that it isn't" {
    jq -n '{sequence: [range(40) | {do: "idle", hold: -1}]}' >b.json
    run -2 "$SKIRMISH" check b.json
    [[ $output == *'[39]'* && $output != *'and more'* ]]
    jq -n '{sequence: [range(200) | {do: "idle", hold: -1}]}' >b.json
    jq -n '{extends: "duel", doors: [range(60) | 1]}' >s.json
    local file
    for file in b.json s.json; do
        run -2 "$SKIRMISH" check "$file"
        [[ $output == *'... and more than there is room for; fix these first'* ]]
    done
}
