#!/usr/bin/env bats
# new, the schemas and the reference.

load ../support/lab

ROOT=$BATS_TEST_DIRNAME/../../..

# validate KIND FILE...
validate() {
    local kind=$1
    shift
    /usr/bin/jsonschema "${@/#/--instance=}" "$ROOT/analysis/reference/schemas/$kind.json"
}

@test "every written method has a starter without findings, which beats the random brain" {
    local methods method
    methods=$(jq -r '.definitions.any_node.properties.method.enum - ["playback"] | .[]' \
        "$ROOT/analysis/reference/schemas/brain.json")
    [ "$(wc -l <<<"$methods")" -ge 8 ]
    for method in $methods; do
        "$SKIRMISH" new brain "my_$method" --method "$method"
        [ "$(jq -r .method "my_$method.json")" = "$method" ]
        cmp "$(jq -r '."$schema"' "my_$method.json")" "$ROOT/analysis/reference/schemas/brain.json"
        run -0 "$SKIRMISH" check "my_$method.json" --quiet --json
        [ "$(jq -c '.files[0].warnings' <<<"$output")" = '[]' ]
        play x.db arena --red "my_$method" --blue random --games 20 --log results --expect 'score > 0.7'
    done
    validate brain my_*.json
}

@test "a new scenario plays with a new lineup, and \$schema is no part of their identity" {
    "$SKIRMISH" new scenario field.json
    "$SKIRMISH" new lineup team
    validate scenario field.json
    validate lineup team.json
    play x.db field --red team --games 4 --expect 'shots > 0'
    sed -i '/schema/d' field.json team.json
    play x.db field --red team --games 4
    [ "$(sql x.db 'SELECT count(*) FROM epochs')" = 1 ]
}

@test "a new file finds its schema after its folder has moved, and holds no absolute path" {
    local kind
    mkdir before
    echo mine >before/.lineup.schema.json
    for kind in brain scenario lineup; do
        "$SKIRMISH" new "$kind" "before/$kind"
    done
    mv before after && cd after
    for kind in brain scenario lineup; do
        [ -f "$(jq -r '."$schema"' "$kind.json")" ]
    done
    run -1 grep -rF "$(realpath "$ROOT")" .
    [ "$(cat .lineup.schema.json)" = mine ]
}

@test "new overwrites nothing, and names what is wrong" {
    echo keep >mine.json
    mkdir mine
    local kind
    for kind in brain scenario lineup plugin; do
        run -2 "$SKIRMISH" new "$kind" mine
        [[ $output == *"exists already"* ]]
    done
    run -2 "$SKIRMISH" new brain other --method utilty
    [[ $output == *'did you mean "utility"'* ]]
    run -2 "$SKIRMISH" new scenario other --method bt
    run -2 "$SKIRMISH" new plugin 'a"b'
    [ "$(cat mine.json)" = keep ]
    [ "$(find . -mindepth 1 | wc -l)" = 2 ]
}

@test "the committed reference and schemas are current (if not: make reference)" {
    "$SKIRMISH" reference | diff "$ROOT/docs/reference/tables.md" -
    local kind
    for kind in brain scenario lineup; do
        "$SKIRMISH" reference --schema "$kind" | diff "$ROOT/analysis/reference/schemas/$kind.json" -
    done
}

@test "every shipped file is valid under its schema" {
    local file kind files
    while read -r file; do
        kind=scenario
        if jq -e 'has("method") or has("do") or has("use") or ("'"$file"'" | test("/brains/"))' \
            "$file" >/dev/null; then
            kind=brain
        elif [[ $file == */lineups/* ]]; then
            kind=lineup
        fi
        echo "$file" >>"$kind.list"
    done < <(find "$ROOT/scenarios" -name '*.json' ! -name types.json ! -name standard.json)
    jq '{types: del(.note)}' "$ROOT/scenarios/types.json" >types.json
    echo types.json >>scenario.list
    for kind in *.list; do
        mapfile -t files <"$kind"
        validate "${kind%.list}" "${files[@]}"
    done
}

@test "the schemas refuse what the engine refuses" {
    local kind text
    while read -r kind text; do
        echo "$text" >bad.json
        run -2 "$SKIRMISH" check bad.json
        run -1 validate "$kind" bad.json
    done <<'EOF'
brain {"method": "bt", "root": {"sequence": [{"od": "idle"}]}}
brain {"method": "fsm", "initial": "a", "states": {"a": {"do": "idle", "next": [{"if": "1"}]}}}
brain {"method": "rules", "match": "some", "rules": [{"do": "idle"}]}
scenario {"extends": "arena", "types": {"tank": {"accuracy": 2}}}
scenario {"extends": "arena", "objective": "win"}
scenario {"extends": "arena", "types": {"tank": {"tags": "big"}}}
scenario {"extends": "arena", "abilities": {"kick": {"push": -1}}}
scenario {"extends": "arena", "red": {"respawn": 0}}
lineup {"default": {"brain": "bt", "pathfinder": "psychic"}}
EOF
}
