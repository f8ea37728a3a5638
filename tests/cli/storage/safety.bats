#!/usr/bin/env bats
# Kills, crashes, disks and deleting.

load ../support/lab

# shared_library NAME
shared_library() {
    cc -shared -fPIC -I"$BATS_TEST_DIRNAME/../../../include" -o "$1.so" "$BATS_TEST_DIRNAME/../support/$1.c"
}

# Writes ./remote, the program on a small network file system.
pretend_network() {
    shared_library disk
    cat >remote <<END
#!/bin/sh
LD_PRELOAD="$PWD/disk.so" ASAN_OPTIONS=\$ASAN_OPTIONS:verify_asan_link_order=0 exec "$SKIRMISH" "\$@"
END
    chmod +x remote
}

@test "the commands that play many games survive kills at random moments" {
    SIZE=1 "$BATS_TEST_DIRNAME/../../checks/kills" 2
}

@test "a crashing plug-in loses only the game in progress" {
    shared_library crash
    echo '{"if": "fuse", "use": "advance"}' >fused.json
    local command=(duel --plugin crash.so --red fused.json --games 400 --jobs 1)
    ulimit -c 0
    run -139 play a.db "${command[@]}"
    is_whole a.db
    # Red reads the sense once a tick, so the game after those that are stored is the fatal one.
    local stored
    stored=$(sql a.db 'SELECT count(*) FROM games')
    MENDED=1 play a.db "${command[@]}"
    MENDED=1 play b.db "${command[@]}"
    diff <(contents a.db) <(contents b.db)
    [ "$(sql b.db "SELECT sum(ticks * (number <= $stored)) < 20000
                      AND sum(ticks * (number <= $stored + 1)) >= 20000
                   FROM (SELECT number, a.ticks FROM agents AS a JOIN games USING (game)
                         WHERE squad = 'red')")" = 1 ]
}

@test "after a full disk, the same command finishes with the games of an unbroken run" {
    # shellcheck disable=SC2016 # the inner shell expands it
    run -1 bash -c 'ulimit -f 600; "$SKIRMISH" compare duel --games 200 --db a.db'
    is_whole a.db
    "$SKIRMISH" compare duel --games 200 --db a.db
    "$SKIRMISH" compare duel --games 200 --db b.db
    diff <(contents a.db) <(contents b.db)
}

@test "a network file system gets a rollback journal, which survives kills and sharing" {
    pretend_network
    play a.db duel --games 2
    ./remote run duel --games 300 --db a.db 3>&- &
    ./remote run duel --games 300 --db a.db
    ./remote list --db a.db
    wait $!
    [ "$(sql a.db 'PRAGMA journal_mode; SELECT games FROM epochs')" = $'delete\n300' ]
    is_whole a.db
    SIZE=2 SKIRMISH=$PWD/remote "$BATS_TEST_DIRNAME/../../checks/kills" 3 run
}

@test "a run that would outgrow the disk says so, and one that fits doesn't" {
    pretend_network
    run -0 ./remote run duel --games 1000 --db a.db --quiet
    [[ $output != *Warning* ]]
    # Even the shortest games could not fit; or only these, once their size is known.
    local games size
    for games in '100000000 at least' '1000000 about'; do
        read -r games size <<<"$games"
        rm -f said
        ./remote run duel --games "$games" --jobs 1 --db b.db --quiet 2>said 3>&- &
        for _ in {1..1000}; do
            [ ! -s said ] || break
            sleep 0.02
        done
        kill $!
        wait $! || true
        [[ $(<said) == "Warning: these games will take $size "*'B, and the disk has 100 MB free. Use --log results'* ]]
    done
    FREE_MB=60 run -1 ./remote run duel --games 100000000 --db c.db
    [[ $output == *'the disk is nearly full'*'--log results'* ]]
    is_whole c.db
}

@test "a report reads during a run, and delete waits for its end" {
    "$SKIRMISH" run arena --games 1000000 --jobs 1 --db a.db --quiet 3>&- &
    local player=$! reported=0
    wait_for_games a.db 0
    "$SKIRMISH" report --db a.db --out report || reported=$?
    run "$SKIRMISH" delete 1 --db a.db
    kill "$player"
    wait "$player" || true
    [[ $reported == 0 && $status == 1 && $output == *'another program has it open'* ]]
}

@test "deleting an epoch leaves the file as if it had never been played" {
    play a.db arena --games 200 --set time_limit=100
    play a.db duel --games 50 --red fsm
    play b.db duel --games 50 --red fsm
    run -2 "$SKIRMISH" delete 1 7 --db a.db
    [[ $output == *'no epoch 7'* ]]
    run -0 "$SKIRMISH" delete 1 --db a.db
    [[ $output == 'a.db: deleted 200 games, which frees '* ]]
    (($(stat -c %s a.db) < $(stat -c %s b.db) + 100000))
    is_whole a.db
    diff <(contents a.db) <(contents b.db)
    local table
    for table in $(sql a.db "SELECT name FROM sqlite_schema WHERE type = 'table'
                             AND name NOT IN ('legends', 'names', 'nodes')"); do
        [ "$(sql a.db "SELECT count(*) FROM $table")" = "$(sql b.db "SELECT count(*) FROM $table")" ]
    done
    "$SKIRMISH" verify --db a.db
    run -2 "$SKIRMISH" delete 1 --db none.db
    [ ! -e none.db ]
}

@test "deleting actions leaves what --log results stores, and they can be filled in again" {
    play a.db arena --games 100
    cp a.db full.db
    play results.db arena --games 100 --log results
    "$SKIRMISH" delete 1 --actions --db a.db
    diff <(contents a.db) <(contents results.db)
    (($(stat -c %s a.db) < $(stat -c %s results.db) + 100000))
    play a.db arena --games 100
    diff <(contents a.db) <(contents full.db)
}

@test "epochs whose games lie among one another's are deleted, and the others stay whole" {
    local games seed
    for games in 3 6 9; do
        for seed in 1 2 3; do
            play a.db duel --games $games --seed $seed --log results
            ((games == 6)) || play a.db duel --games $((games - 1)) --seed $seed
        done
    done
    play b.db duel --games 9 --seed 2 --log results
    play b.db duel --games 8 --seed 2
    run -0 "$SKIRMISH" delete 3 1 3 --db a.db
    [[ $output == 'a.db: deleted 18 games'* ]]
    is_whole a.db
    diff <(contents a.db) <(contents b.db)
    [ "$(sql a.db 'SELECT count(*) FROM event_rows')" = "$(sql b.db 'SELECT count(*) FROM events')" ]
}

@test "an epoch that an interrupted delete left takes no games until that is finished" {
    play full.db duel --games 6
    for option in --actions ''; do
        cp full.db a.db
        # What the first transaction of a delete does.
        sql a.db 'DELETE FROM action_totals; DELETE FROM heat; UPDATE epoch_totals SET logged = 0, deleting = 1'
        [ "$option" ] || sql a.db 'DELETE FROM agent_totals; UPDATE epoch_totals SET deleting = 2'
        run -1 "$SKIRMISH" merge full.db --db a.db
        run -1 play a.db duel --games 8
        [[ $output == *"skirmish delete 1${option:+ $option}\`"* ]]
        "$SKIRMISH" delete 1 ${option:+"$option"} --db a.db
        play a.db duel --games 6
        diff <(contents a.db) <(contents full.db)
    done
}

@test "on a network file system, delete refuses during a run, and readers open no log" {
    pretend_network
    FREE_MB=1000000 ./remote run duel --games 10000000 --log results --jobs 1 --db a.db --quiet 3>&- &
    local player=$!
    wait_for_games a.db 0
    run ./remote delete 1 --db a.db
    kill "$player"
    wait "$player" || true
    [[ $status == 1 && $output == *'another program has it open'* ]]
    sql a.db 'PRAGMA journal_mode = WAL'
    # Making a file, even for a moment, would change the folder's time.
    touch -d @1 .
    ./remote list --db a.db
    [ "$(stat -c %Y .)" = 1 ]
    ./remote delete 1 --db a.db
}
