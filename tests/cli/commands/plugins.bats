#!/usr/bin/env bats
# Building and loading plug-ins.

load ../support/lab

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    "$SKIRMISH" new plugin mine
    make -C mine CFLAGS='-O1 -Wall -Wextra -Werror'
    cp mine/mine.json brain.json
    export PLUGIN=$PWD/mine/mine.so BRAIN=$PWD/brain.json
}

# variant SED_SCRIPT: builds ./mine.so from an edited starter.
variant() {
    sed "$1" "$BATS_FILE_TMPDIR/mine/mine.c" >mine.c
    make -s -f "$BATS_FILE_TMPDIR/mine/Makefile" CFLAGS=
}

@test "the starter plays with its method, sense and action, on any number of threads" {
    play x.db arena --plugin "$PLUGIN" --red "$BRAIN" --games 8 --jobs 3
    [ "$(sql x.db "SELECT DISTINCT method FROM actions WHERE action = 'back_away'")" = mine ]
    "$SKIRMISH" verify --db x.db --plugin "$PLUGIN" --jobs 1
    local game agent tick
    IFS='|' read -r game agent tick < <(
        sql x.db "SELECT game, agent, tick FROM actions WHERE action = 'back_away' LIMIT 1")
    run -0 "$SKIRMISH" explain "$game" "$agent" "$tick" --db x.db --plugin "$PLUGIN"
    [[ $output == *"threat = "*"takes choice 1"* ]]
    "$SKIRMISH" check "$BRAIN" --plugin "$PLUGIN"
    "$SKIRMISH" graph "$BRAIN" --plugin "$PLUGIN" | grep -q back_away
    "$SKIRMISH" reference --plugin "$PLUGIN" | grep -q 'back_away(thing)'
}

@test "its bytes are part of the identity of the lineups that use it, and of no others" {
    play x.db duel --plugin "$PLUGIN" --red "$BRAIN" --games 1
    cp "$PLUGIN" copy.so
    play x.db duel --plugin copy.so --red "$BRAIN" --games 1
    [ "$(sql x.db 'SELECT count(*) FROM epochs')" = 1 ]
    variant 's/threat += /threat += 2 * /'
    play x.db duel --plugin mine.so --red "$BRAIN" --games 1
    [ "$(sql x.db 'SELECT count(DISTINCT red_hash), count(DISTINCT blue_hash) FROM epochs')" = '2|1' ]
    run -2 "$SKIRMISH" verify 1 --db x.db --plugin mine.so
    [[ $output == *"another build of the plug-in mine.so"* ]]

    play y.db duel --plugin "$PLUGIN" --games 1
    play y.db duel --games 1
    [ "$(sql y.db 'SELECT count(*) FROM epochs')" = 1 ]
    "$SKIRMISH" verify --db y.db
}

@test "a database loads no plug-in, but asks for it by name" {
    cp "$PLUGIN" .
    play x.db duel --plugin mine.so --red "$BRAIN" --games 1
    local words
    for words in verify 'verify --current' 'explain 1 red.soldier1 0' 'graph brain --epoch 1'; do
        # shellcheck disable=SC2086 # several words
        run -2 "$SKIRMISH" $words --db x.db
        [[ $output == *"add --plugin mine.so"* ]]
    done
    "$SKIRMISH" log 1 --db x.db
}

@test "a plug-in's own covered, best_place or strafe hides the built-in one" {
    local name
    for name in covered best_place; do
        variant "s/\"threat\"/\"$name\"/; s/\"back_away\"/\"strafe\"/"
        sed "s/threat/$name/g; s/back_away/strafe/g" "$BRAIN" >renamed.json
        "$SKIRMISH" check renamed.json --plugin mine.so
    done
}

@test "a faulty plug-in is refused with the cause" {
    local edit cause
    while IFS='|' read -r edit cause; do
        variant "$edit"
        run -2 "$SKIRMISH" run duel --plugin mine.so
        [[ $output == *"$cause"* ]]
    done <<'EOF'
s/{SK_PLUGIN_VERSION/{0/|another version
s/SkPlugin SKIRMISH_PLUGIN/SkPlugin OTHER/|defines no SKIRMISH_PLUGIN
s/{"threat"/{"Health"/|already a sense or function "Health"
s/.act = act_back_away,//|"back_away" needs
EOF
    run -2 "$SKIRMISH" run duel --plugin missing.so
    [[ $output == *missing.so* ]]
    [ ! -e results ]
}
