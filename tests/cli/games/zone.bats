#!/usr/bin/env bats
# The zone of `eliminate`, and what variants inherit of default_objective and default_props.

load ../support/lab

# row RED BLUE ACTION: the result for unarmed agents in a row, of which blue's stand still.
row() {
    cat >row.json <<END
{"map": ["......................"], "time_limit": 20, "objective": {"zone_radius": 2},
 "types": {"soldier": {"damage": 0}},
 "red": {"base": [1, 0.5], "ai": "red", "agents": $1},
 "blue": {"base": [21, 0.5], "ai": "blue", "agents": $2}}
END
    echo "{\"do\": \"$3\"}" >red.json
    echo '{"do": "idle"}' >blue.json
    rm -f row.db
    play row.db row.json --games 1
    sql row.db 'SELECT winner, reason, red_score, blue_score FROM games'
}

at() {
    jq -nc '$ARGS.positional | map({type: "soldier", at: [tonumber, 0.5]})' --args "$@"
}

@test "the squad with more agents in the zone scores each second, and wins on time" {
    [ "$(row "$(at 10.5)" "$(at 20.5)" idle)" = 'red|time_limit|20.0|0.0' ]
    [ "$(row "$(at 9.5)" "$(at 11.5 12.5)" idle)" = 'blue|time_limit|0.0|20.0' ]
    [ "$(row "$(at 10.5)" "$(at 11.5)" idle)" = 'draw|time_limit|0.0|0.0' ]
    [ "$(row "$(at 1.5)" "$(at 20.5)" idle)" = 'draw|time_limit|0.0|0.0' ]
}

@test "an empty zone stays with its holder" {
    [ "$(row "$(at 10.5)" "$(at 20.5)" 'move_to(base)')" = 'red|time_limit|20.0|0.0' ]
    [ "$(row "$(at 1.5)" "$(at 20.5)" 'occupy(objective)' | cut -d'|' -f1)" = red ]
}

# has KEY FILE [OPTION]...: whether the scenario as played mentions the key.
has() {
    rm -f has.db
    play has.db "${@:2}" --games 1 --set time_limit=1 >/dev/null
    "$SKIRMISH" fork 1 --db has.db --tick 0 --save moment.out --quiet >/dev/null
    grep -c "$1" moment.out | sed 's/^[1-9].*/yes/; s/^0$/no/'
    rm moment.out
}

variant() {
    echo "{\"extends\": \"$1\", $2}" >variant.json
    echo variant.json
}

@test "a variant keeps the defaults only with the same level and rules" {
    [ "$(has zone_radius "$(variant arena '"types": {"tank": {"speed": 1}}')")" = yes ]
    [ "$(has zone_radius warren --set map.seed=3)" = yes ]
    [ "$(has red_guns "$(variant squares '"objective": {"win_at": 5}')")" = yes ]
    [ "$(has red_guns "$(variant squares '"objective": "capture_the_flag"')")" = no ]
    [ "$(has red_guns "$(variant squares '"red": {"base": [4, 20]}')")" = no ]
    for change in '"map": "blocks-64"' '"objective": {"win_at": 3}' '"blue": {"base": [40, 16]}' \
        '"props": [{"name": "well", "at": [8, 8]}]' '"doors": [{"at": [23, 0]}]' \
        '"triggers": [{"every": 1, "heal": 1}]'; do
        [ "$(has zone_radius "$(variant arena "$change")")" = no ]
    done
    [ "$(has zone_radius "$(variant arena '"map": "blocks-64", "objective": {"zone_radius": 9}')")" = yes ]
}
