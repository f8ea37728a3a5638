#!/usr/bin/env bats
# A finished database is a plain file, which anyone can read anywhere.

load lab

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
    local runs=() seed process
    for seed in 1 2 3 4; do
        play a.db duel --games 5 --seed $seed 3>&- &
        runs+=($!)
    done
    for process in "${runs[@]}"; do wait "$process"; done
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
