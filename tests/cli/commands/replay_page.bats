#!/usr/bin/env bats
# Writing the replay page. tests/web/replay.test.js plays it.

load ../support/lab

@test "a 5v5 page is under 1 MB, even if everyone lives to the time limit" {
    play a.db yardstick-5v5 --red decider --blue random --games 1 \
        --set red.all.max_health=1000000 --set blue.all.max_health=1000000
    [ "$(sqlite3 a.db 'SELECT reason FROM games')" = time_limit ]
    run -0 "$SKIRMISH" replay 1 --db a.db --html a.html --json --quiet
    [ "$(jq -r .file <<<"$output")" = a.html ]
    grep -q '"traces":' a.html
    (($(stat -c %s a.html) < 1000000))
}

@test "a merged game gives the same page, which names no folder" {
    echo '{"extends": "arena", "objective": "capture_the_flag", "time_limit": 5}' >flags.json
    play a.db "$PWD/flags.json" --games 1
    "$SKIRMISH" merge a.db --db b.db
    "$SKIRMISH" replay 1 --db a.db --html a.html
    "$SKIRMISH" replay 1 --db b.db --html b.html
    cmp a.html b.html
    run -1 grep -F "$PWD" a.html
}

@test "a page that can't be written says so, and destroys nothing" {
    play a.db duel --games 1
    run -2 "$SKIRMISH" replay 1 --db a.db --html ./a.db
    [[ $output == *"that is a database"* ]]
    run -1 "$SKIRMISH" replay 1 --db a.db --html no/folder.html
    [[ $output == *"no/folder.html: cannot write"* ]]
    run -1 "$SKIRMISH" replay 1 --db a.db --html /dev/full

    echo earlier >a.html
    sqlite3 a.db "UPDATE tracks SET chunk = x'00'"
    run ! "$SKIRMISH" replay 1 --db a.db --html a.html --overwrite
    [[ $output == *damaged* ]]
    [ "$(cat a.html)" = earlier ]
}

@test "a game too large for a page is refused" {
    play a.db yardstick-100v100 --games 1 --set time_limit=1
    sqlite3 a.db 'UPDATE game_rows SET ticks = 60000'
    run -2 "$SKIRMISH" replay 1 --db a.db --html a.html
    [[ $output == *"watch it in the terminal"* ]]
    [ ! -e a.html ]
}
