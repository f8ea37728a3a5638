#!/usr/bin/env bats
# The results database's tables and views.

load ../support/lab

@test "every tick of every living agent is in exactly one row of actions" {
    cat >shaky.json <<<'{"default": "utility", "set": {"all.expertise": 0.6},
                         "switches": [{"who": "all", "if": "time >= 5", "to": "fsm"}]}'
    play a.db arena --games 8 --red shaky.json --blue decision_tree
    is_whole a.db
    [ "$(sql a.db "
        SELECT count(*) FROM (SELECT tick, ticks, lag(tick + ticks, 1, 0)
                              OVER (PARTITION BY game, agent ORDER BY tick) AS due FROM actions)
        WHERE tick <> due OR ticks < 1;
        SELECT count(*) FROM agents JOIN games USING (game)
        LEFT JOIN (SELECT game, agent, tick FROM events WHERE event = 'death') USING (game, agent)
        LEFT JOIN (SELECT game, agent, sum(ticks) AS lived FROM actions GROUP BY 1, 2)
            USING (game, agent)
        WHERE lived IS NOT coalesce(tick + 1, games.ticks);
        SELECT max(node = '(blunder)') FROM actions;
        SELECT DISTINCT tick, brain FROM events WHERE event = 'switch'")" = $'0\n0\n1\n50|fsm' ]
}

@test "heat maps count every second alive and every death" {
    play a.db arena --games 5
    [ "$(sql a.db 'SELECT squad, sum(visits), sum(deaths) FROM heat GROUP BY 1')" = \
        "$(sql a.db 'SELECT squad, sum((ticks + 9) / 10), sum(NOT survived) FROM agents GROUP BY 1')" ]
}

@test "a query for one game scans no table" {
    play a.db duel --games 1
    local view
    for view in games agents actions events; do
        run -0 sql a.db "EXPLAIN QUERY PLAN SELECT * FROM $view WHERE game = 1"
        [[ $output == *SEARCH* && $output != *SCAN* ]]
    done
}

@test "games are the same for any --jobs or --log, and are filled in under their number" {
    play one.db arena --games 12 --jobs 1
    play many.db arena --games 7 --jobs 5 --log results
    [ "$(sql many.db 'SELECT count(*) FROM actions; SELECT count(*) FROM tracks')" = $'0\n0' ]
    local before
    before=$(sql many.db 'SELECT game, number FROM games ORDER BY game')
    play many.db arena --games 12 --jobs 3
    [ "$(sql many.db 'SELECT game, number FROM games WHERE number <= 7 ORDER BY game')" = "$before" ]
    diff <(contents one.db) <(contents many.db)
}

@test "a game that is filled in must match its hash" {
    play a.db duel --games 3 --log results
    sql a.db 'UPDATE game_rows SET hash = 0 WHERE number = 2'
    run -1 play a.db duel --games 3
    [[ $output == *'game number 2 of epoch 1 came out differently'* ]]
    [ "$(sql a.db 'SELECT count(*) FROM actions WHERE game = 2')" = 0 ]
}

@test "merged shards equal one run, in any order and twice over" {
    play whole.db arena --games 10
    play 1.db arena --games 10 --shard 1/3 --log results
    play 1-full.db arena --games 10 --shard 1/3
    play 2.db arena --games 10 --shard 2/3
    play 3.db arena --games 10 --shard 3/3
    run -0 "$SKIRMISH" merge 1.db --db all.db
    [ "${lines[1]}" = 'Epoch 1 is missing 6 games of shards 2/3 to 3/3.' ]
    run -0 "$SKIRMISH" merge 3.db --db all.db
    [ "${lines[1]}" = 'Epoch 1 is missing 3 games of shard 2/3.' ]
    run -0 "$SKIRMISH" merge 2.db 1-full.db 1.db 3.db all.db --db all.db --json
    [ "$output" = '{"added":3,"filled_in":4,"present":7,"missing":[]}' ]
    diff <(contents whole.db) <(contents all.db)
    "$SKIRMISH" verify --db all.db
}

@test "the empty file of a run that was stopped at its start holds no games" {
    play 1.db duel --games 4 --shard 1/2
    : >2.db
    run -0 "$SKIRMISH" merge 1.db 2.db --db all.db
    [ "${lines[1]}" = 'Epoch 1 is missing 2 games of shard 2/2.' ]
    run -0 "$SKIRMISH" list --db 2.db
    run -2 "$SKIRMISH" delete 1 --db 2.db
    [[ $output == '2.db: no epoch 1'* && ! -s 2.db ]]
}

@test "merge keeps apart what shares a label, and refuses one game with two hashes" {
    play a.db duel --games 2
    play b.db duel --games 2 --set types.soldier.damage=50
    "$SKIRMISH" merge b.db --db a.db
    [ "$(sql a.db 'SELECT scenario FROM epochs; SELECT * FROM settings')" = \
        $'duel\nduel#2\n2|types.soldier.damage|50' ]
    play c.db duel --games 9
    sql c.db 'UPDATE game_rows SET hash = 0 WHERE number = 2'
    play d.db duel --games 2 --seed 2
    run -2 "$SKIRMISH" merge d.db c.db --db a.db
    [[ $output == 'c.db: game 2 has another hash'* ]]
    [ "$(sql a.db 'SELECT count(*) FROM games')" = 4 ]
}

@test "a foreign or newer file is refused untouched" {
    echo 'some notes' >text.db
    sql other.db 'PRAGMA journal_mode = WAL; CREATE TABLE mine (x)'
    play newer.db duel --games 1
    sql newer.db 'PRAGMA user_version = 99'
    local before file
    before=$(cksum ./*.db*)
    for file in text other newer; do
        run -2 play $file.db duel
        [[ $output == "$file.db: "@(not a Skirmish|has format 99)* ]]
        run -2 "$SKIRMISH" list --db $file.db
        run -2 "$SKIRMISH" merge $file.db --db out.db
    done
    [ "$(cksum ./*.db*)" = "$before" ]
}

@test "no page, picture or scenario is written over a database" {
    play a.db duel --games 1
    cp a.db b.db
    run -2 "$SKIRMISH" replay 1 --db a.db --html b.db
    [[ $output == 'b.db: that is a database'* ]]
    run -2 "$SKIRMISH" draw duel --out b.db
    run -2 "$SKIRMISH" fork 1 --tick 1 --db a.db --save b.db
    cmp a.db b.db
}

@test "after SIGINT, SIGTERM or kill -9, the same command finishes with the games of an unbroken run" {
    local signal games=0 status
    for signal in INT TERM KILL; do
        "$SKIRMISH" run arena --games 1000000 --jobs 1 --db a.db --quiet 3>&- &
        wait_for_games a.db "$games"
        kill -s $signal $!
        wait $! && status=0 || status=$?
        [ $status = "$([ $signal = KILL ] && echo 137 || echo 130)" ]
        is_whole a.db
        games=$(sql a.db 'SELECT max(number) FROM games')
    done
    play a.db arena --games $((games + 5))
    play b.db arena --games $((games + 5))
    local query='SELECT number, hash FROM games ORDER BY 1; SELECT * FROM heat'
    diff <(sql a.db "$query") <(sql b.db "$query")
}

@test "a full disk ends a run with whole games" {
    play a.db duel --games 5
    # shellcheck disable=SC2016 # the inner shell expands it
    run -1 bash -c 'ulimit -f 2000; "$SKIRMISH" run duel --games 1000000 --db a.db'
    [[ $output == *'the games stored so far are safe'* ]]
    is_whole a.db
}

@test "runs can share a new file, even for one epoch" {
    local runs=() seed pid
    for seed in 1 1 1 2; do
        play shared.db duel --games 1500 --seed $seed 3>&- &
        runs+=($!)
    done
    for pid in "${runs[@]}"; do
        wait "$pid"
    done
    is_whole shared.db
    [ "$(sql shared.db 'SELECT seed, games, logged FROM epochs ORDER BY 1')" = \
        $'1|1500|1500\n2|1500|1500' ]
}

@test "a summary from the totals equals one from the games" {
    "$SKIRMISH" run arena --games 9 --db a.db --quiet >from-totals
    play a.db arena --games 12
    "$SKIRMISH" run arena --games 9 --db a.db --quiet | diff from-totals -
    sql a.db 'UPDATE agent_totals SET shots = 0'
    "$SKIRMISH" run arena --games 12 --db a.db --json | jq -e '.shots == 0'
}
