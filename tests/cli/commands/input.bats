#!/usr/bin/env bats
# Files and names as people make them, through every command.

load ../support/lab

@test "files as people save them give the same games" {
    local scenario='{"map": "field.map",
        "red": {"base": [0, 0], "ai": "mine", "agents": [{"type": "soldier", "count": 2}]},
        "blue": {"base": [5, 1], "ai": "bt", "agents": [{"type": "soldier"}]}}'
    local brain='{"if": "enemies > 0 and ammo > 0",
        "do": "attack(nearest_enemy)"}'
    local map=$'type octile\nheight 2\nwidth 6\nmap\n......\n..+...' edit folder count=0
    for edit in '' 's/$/\r/' '1s/^/\xEF\xBB\xBF/' 's/$/ \t/' 's/soldier/Soldier/' 's/ and / \&\& /'; do
        folder="мой отряд $((++count))"
        mkdir "$folder"
        printf %s "$scenario" | sed "$edit" >"$folder/é.json"
        printf %s "$brain" | sed "$edit" >"$folder/mine.json"
        printf %s "$map" | sed "$edit" >"$folder/field.map"
        play "$folder/a.db" "$folder/é.json" --games 3
        sql "$folder/a.db" 'SELECT group_concat(hash) FROM games' >>hashes
    done
    [ "$(uniq -c hashes | awk '{ print $1 }')" = 6 ]
}

@test "a file of too many values is refused before it is parsed" {
    { echo '{"map": ['; yes 0, | head -n 1000001; } >many.json
    run -2 "$SKIRMISH" check many.json
    [[ $output == *'more values than the limit of 1000000'* ]]
}

@test "a name stays text in every command's output" {
    # shellcheck disable=SC2016 # the backticks are the point
    local name=$'=\e[31m<i>\'";`touch ran`$(touch ran)\\input{x}%s&_' command
    jq -n --arg name "$name" '{name: $name, do: "attack(nearest_enemy)"}' >"$name.json"
    echo '{"extends": "duel"}' >"s$name.json"
    ln -s "$name.json" brain.json
    {
        "$SKIRMISH" check "./$name.json" "./s$name.json"
        "$SKIRMISH" compare "./s$name.json" --ai "./$name.json" --ai bt --games 4
        "$SKIRMISH" sweep "./s$name.json" --ai "./$name.json" --against bt --games 4 \
            --vary time_limit=5,9
        "$SKIRMISH" report
        for command in list 'list games' 'log 1' 'replay 1 --tick 3' 'explain 1 red.soldier1 3' \
            verify 'replay 1 --html results/page.html' 'graph brain.json'; do
            # shellcheck disable=SC2086 # several words
            "$SKIRMISH" $command
        done
        run -2 "$SKIRMISH" run "no$name"
        echo "$output"
    } >said 2>&1
    "$SKIRMISH" graph brain.json | dot -Tsvg >results/graph.svg
    [ -z "$(find . -name ran)" ]
    [ "$(sql results/skirmish.db "SELECT DISTINCT node FROM actions WHERE node LIKE '=%'")" = "$name" ]
    grep -q 'touch ran' said
    grep -rq --include=*.tex 'touch ran' results
    run -1 grep -rlF $'\e' said results --exclude=*.db*
    run -1 grep -rlF '<i>'"'" results --include=*.{html,svg}
    run -1 grep -rlF '\input{x}' results --include=*.tex
    run -1 grep -rlE '(^|,)"?=' results --include=*.csv
}
