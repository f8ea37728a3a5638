#!/usr/bin/env bats
# What output options may replace.

load ../support/lab

# refused TEXT WORD...: the command exits 2, says so, and changes no file.
refused() {
    local before
    before=$(fingerprints)
    run -2 "$SKIRMISH" "${@:2}"
    [[ $output == *"$1"* ]]
    [ "$(fingerprints)" = "$before" ]
}

fingerprints() {
    find . -type f ! -name 'x.db*' -exec md5sum {} + | sort
}

@test "each file option replaces its own work, and anything else only with --overwrite" {
    play x.db duel --games 1
    "$SKIRMISH" new map m --quiet
    local file words
    while read -r file line; do
        read -ra words <<<"$line $file"
        echo mine >"$file"
        refused "add --overwrite" "${words[@]}"
        "$SKIRMISH" "${words[@]}" --overwrite
        "$SKIRMISH" "${words[@]}"
        echo >>"$file"
        refused "$file: it was changed" "${words[@]}"
    done <<'EOF'
a.json fork 1 --tick 2 --db x.db --save
b.html replay 1 --db x.db --html
c.svg draw duel --out
d.svg path m.map --from 1,1 --to 2,2 --svg
e.png graph bt --out
f.json tune duel --ai bt --against bt --budget 200 --games 4 --set time_limit=1 --db x.db --save
g.json draft duel --ai bt --ai fsm --no-switch --budget 200 --games 4 --set time_limit=1 --db x.db --save
EOF
    [ -z "$(find . -name '.skirmish-*' -type d)" ]
}

@test "no output replaces another purpose's file, an input or a database" {
    "$SKIRMISH" new map m --quiet
    "$SKIRMISH" draw duel --out a.svg
    refused 'another purpose' path m.map --from 1,1 --to 2,2 --svg a.svg
    ln -s m.map link.svg
    refused 'this command reads it' path m.map --from 1,1 --to 2,2 --svg ./m.map --overwrite
    refused 'this command reads it' path m.map --from 1,1 --to 2,2 --svg link.svg --overwrite
    local tune=(tune duel --ai bt --budget 200 --games 4 --set time_limit=1 --save best.json)
    "$SKIRMISH" "${tune[@]}" --db x.db --against bt
    refused 'this command reads it' "${tune[@]}" --db y.db --against best
    refused 'that is a database' draw duel --out x.db --overwrite
    echo '{"overwrite": true}' >sent.json
    refused 'type --overwrite' "${tune[@]}" --file sent.json
}

@test "empty files, links, pipes and standard output are written through" {
    "$SKIRMISH" draw duel --out plain.svg
    touch empty.svg
    chmod 600 empty.svg
    ln -s empty.svg link.svg
    "$SKIRMISH" draw duel --out link.svg
    "$SKIRMISH" draw duel --out link.svg
    [[ -L link.svg && $(stat -c %a empty.svg) == 600 ]]
    cmp plain.svg empty.svg
    "$SKIRMISH" draw duel --out /dev/stdout | cmp plain.svg
    "$SKIRMISH" draw duel --out /dev/stdout >redirected.svg
    cmp plain.svg redirected.svg
}

@test "a write that fails leaves the old file whole, and Skirmish's own" {
    play x.db duel --games 1
    "$SKIRMISH" replay 1 --db x.db --html a.html
    cp a.html before
    # shellcheck disable=SC2016
    run -1 bash -c 'ulimit -f 40; "$SKIRMISH" replay 1 --db x.db --tick 1 --html a.html'
    [[ $output == 'a.html: cannot write'* ]]
    cmp a.html before
    "$SKIRMISH" replay 1 --db x.db --html a.html
}

@test "a second report removes the first one's leftovers, and nothing else" {
    play x.db duel --games 4
    play x.db arena --games 2
    play y.db duel --games 1 --log results
    mkdir paper
    echo mine >paper/index.md
    refused 'add --overwrite' report --db x.db --out paper
    mv paper/index.md paper/game-99.html
    echo mine >paper/notable.csv
    refused 'paper/notable.csv' report --db x.db --out paper
    rm paper/notable.csv
    "$SKIRMISH" draw duel --out paper/duel.svg
    "$SKIRMISH" report --db x.db --out paper
    local pages=(paper/game-?.html)
    ((${#pages[@]} > 1))
    echo >>"${pages[0]}"
    "$SKIRMISH" report --db y.db --out paper/
    "$SKIRMISH" report --db y.db --out fresh
    cp "${pages[0]}" paper/{game-99.html,duel.svg} fresh
    diff <(ls -A paper) <(ls -A fresh)
    refused 'another purpose' sweep duel --vary time_limit=1,2 --db z.db --out paper
}

@test "an experiment refuses before it plays, whichever of its files is the user's" {
    local line file words
    while read -r line; do
        read -ra words <<<"$line --games 4"
        rm -rf first
        "$SKIRMISH" "${words[@]}" --db x.db --out first
        for file in first/*; do
            rm -rf second
            mkdir second
            echo mine >"second/${file#*/}"
            refused "second/${file#*/}: it exists" "${words[@]}" --db y.db --out second
        done
    done <<'EOF'
sweep duel --ai bt --ai fsm --vary time_limit=1,2 --vary types.soldier.damage=5,10
tune duel --ai bt --against bt --budget 200 --set time_limit=1
draft arena --ai bt --ai fsm --no-switch --budget 400 --set time_limit=1
EOF
}

@test "the cache leaves a user's file of its name alone" {
    "$SKIRMISH" new map m --quiet
    echo mine >m.map.hierarchy.nav
    refused 'add --overwrite' path m.map --from 1,1 --to 2,2 --cache . --algorithm hierarchy
}

@test "commands that write to one folder at once all know their files again" {
    local file
    for file in {1..8}.svg {1..8}.svg; do
        "$SKIRMISH" draw arena --seed $RANDOM --out "$file" 2>>errors --quiet &
    done
    wait
    for file in {1..8}.svg; do
        "$SKIRMISH" draw duel --out "$file"
    done
    [ ! -s errors ]
}

@test "a lineup that is drafted into a new folder finds the user's brains" {
    "$SKIRMISH" new brain mine --quiet
    "$SKIRMISH" new brain other --method fsm --quiet
    "$SKIRMISH" draft duel --ai mine.json --ai other.json --no-switch --budget 200 --games 4 \
        --set time_limit=1 --db x.db --save new/deep/best.json
    play x.db duel --red new/deep/best.json --games 1
}
