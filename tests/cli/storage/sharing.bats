#!/usr/bin/env bats
# A finished database is a plain file, which anyone can read anywhere.

load ../support/lab

# as_user COMMAND...: bound by files' modes, which root is not.
as_user() {
    if ((EUID == 0)); then
        setpriv --bounding-set=-all --inh-caps=-all "$@"
    else
        "$@"
    fi
}

teardown() {
    chmod -R u+w "$BATS_TEST_TMPDIR"
}

# is_plain DATABASE: not in WAL mode, and with nothing beside it.
is_plain() {
    [ "$(od -An -tu1 -j18 -N2 "$1" | xargs)" = '1 1' ] && [ "$(echo "$1"*)" = "$1" ]
}

@test "whatever wrote a file leaves it plain, also runs that end together" {
    seq 4 | xargs -P 4 -n 1 "$SKIRMISH" run duel --games 5 --db a.db --quiet --seed
    is_plain a.db
    "$SKIRMISH" merge a.db --db b.db
    is_plain b.db
    "$SKIRMISH" delete 1 --db b.db
    is_plain b.db
    [ "$(sql b.db 'SELECT count(*) FROM games')" = 15 ]
}

@test "a killed run's file is read where nothing can be written, and tidied by the next reader" {
    mkdir kept
    "$SKIRMISH" run arena --games 1000000 --jobs 1 --db kept/a.db --quiet 3>&- &
    wait_for_games kept/a.db 0
    kill -9 $!
    wait $! || true
    [ -s kept/a.db-wal ]
    chmod -R a-w kept
    as_user "$SKIRMISH" list games --db kept/a.db --json >before
    chmod u+w kept kept/a.db
    as_user "$SKIRMISH" list games --db kept/a.db --json | cmp before -
    is_plain kept/a.db
    is_whole kept/a.db
}

@test "a read-only file or folder is read and left as it was, even in WAL mode" {
    local mode locked file='kept/a?%41#é.db'
    for mode in DELETE WAL; do
        for locked in kept "$file"; do
            rm -rf kept merged.db
            play "$file" duel --games 2
            sql "$file" "PRAGMA journal_mode = $mode"
            cp "$file" before.db
            chmod a-w "$locked"
            as_user "$SKIRMISH" verify --db "$file" 3>&- &
            [ "$(as_user "$SKIRMISH" list games --db "$file" --json | jq '.games | length')" = 2 ]
            wait $!
            as_user "$SKIRMISH" merge "$file" --db merged.db
            run -2 as_user "$SKIRMISH" run duel --games 3 --db "$file"
            [[ $output == *'must both be writable' ]]
            [ "$(echo kept/*)" = "$file" ]
            cmp before.db "$file"
            chmod u+w "$locked"
            as_user "$SKIRMISH" run duel --games 3 --db "$file"
            is_plain "$file"
        done
    done
}

@test "a read-only -shm that another program left stops no run" {
    play a.db duel --games 1
    sql a.db 'PRAGMA journal_mode = WAL'
    chmod 444 a.db
    as_user sqlite3 a.db 'SELECT count(*) FROM games'
    [ "$(stat -c %a a.db-shm)" = 444 ]
    chmod 644 a.db
    as_user "$SKIRMISH" run duel --games 2 --db a.db
    is_plain a.db
}

@test "nothing that is written names the user or an absolute path" {
    export HOME=$PWD/marigold USER=marigold
    mkdir -p "$HOME/work"
    cd "$HOME/work"
    local shipped=$BATS_TEST_DIRNAME/../../../scenarios db
    cp "$shipped/brains/bt.json" ../mine.json
    cp "$shipped/brains/fsm.json" mine.json
    cp "$shipped/maps/arena.map" field.map
    for db in "$PWD/out/a.db" "$BATS_TEST_TMPDIR/out/a.db"; do
        local out=${db%/*}
        play "$db" arena --red "bt,tank=$HOME/mine.json" --set "map=$PWD/field.map" --games 1
        "$SKIRMISH" draft duel --ai "$HOME/mine.json" --ai "$PWD/mine.json" --against random \
            --budget 80 --games 2 --db "$db" --out "$out/draft" --save "$PWD/drafted.json" --quiet
        "$SKIRMISH" tune duel --ai "$HOME/mine.json" --against "$HOME/mine.json" --budget 200 \
            --games 2 --db "$db" --out "$out/tune" --quiet
        "$SKIRMISH" sweep duel --ai "$HOME/mine.json" --against random --games 2 --db "$db" \
            --vary "map=$PWD/field.map,arena" --out "$out/sweep" --quiet
        "$SKIRMISH" compare duel --ai "$HOME/mine.json" --ai "$PWD/mine.json" --games 2 --db "$db"
        "$SKIRMISH" fork 1 --tick 5 --db "$db" --save "$out/moment.json"
        "$SKIRMISH" replay 1 --db "$db" --html "$out/replay.html"
        "$SKIRMISH" report --db "$db" --out "$out/report"
        "$SKIRMISH" merge "$db" --db "$out/merged/b.db"
        run -1 grep -ralF -e marigold -e "$BATS_TEST_TMPDIR" -e "$(realpath "$shipped")" \
            "$out" drafted.json
        (cd / && "$SKIRMISH" verify 1 --current --db "$out/merged/b.db")
    done
}

@test "a database finds today's files after it has moved with them" {
    mkdir first
    cp "$BATS_TEST_DIRNAME/../../../scenarios/brains/bt.json" first/mine.json
    (cd first && play results/a.db duel --red "$PWD/mine.json" --blue mine --games 1)
    mv first second
    "$SKIRMISH" verify --current --db second/results/a.db
    echo '{"do": "wander"}' >second/mine.json
    run -1 "$SKIRMISH" verify --current --db second/results/a.db
    [[ $output == *differs* ]]
}

@test "merging takes the absolute paths out of a file of format 2" {
    cp "$BATS_TEST_DIRNAME/../../pins/format-2.db" old.db
    sql old.db "UPDATE epoch_rows SET origin = json_set(origin, '$.folder', '$PWD/work');
                UPDATE requests SET command = 'skirmish run $PWD/work/a.json'"
    "$SKIRMISH" merge old.db --db new.db
    [ "$(sql new.db "SELECT DISTINCT json_extract(origin, '$.folder'), command
                     FROM epoch_rows JOIN requests USING (epoch)")" = './work|skirmish run ./a.json' ]
}
