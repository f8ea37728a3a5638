#!/usr/bin/env bats
# log, replay and verify.

load ../support/lab

# Two sure shots: red kills with its fourth, in tick 30.
sure_duel() {
    cat >sure.json <<<'{"extends": "duel", "types": {"soldier": {"damage": 25}},
        "red": {"agents": [{"type": "soldier", "at": [3.5, 2.5], "accuracy": 1}]},
        "blue": {"agents": [{"type": "soldier", "at": [7.5, 2.5], "accuracy": 1, "damage": 2.5}]}}'
    play a.db sure.json --games 1 "$@"
}

@test "log tells a game from the database alone" {
    sure_duel
    rm sure.json
    run -0 "$SKIRMISH" log 1 --db a.db --quiet --event hit --event death
    [ "${lines[0]}" = '0.0s red.soldier1 hit blue.soldier1 for 25' ]
    [ "${lines[3]}" = '1.0s blue.soldier1 hit red.soldier1 for 2.5' ]
    [ "${lines[8]}" = '3.0s blue.soldier1 death by red.soldier1' ]
    run -0 "$SKIRMISH" log 1 --db a.db --quiet --event attack
    [[ ${lines[1]} == '0.0s blue.soldier1 attack red.soldier1 for 3.1s, died [stand-and-fire'* ]]
    "$SKIRMISH" verify --db a.db
}

@test "log's filters agree with SQL" {
    play a.db arena --games 1
    count() {
        "$SKIRMISH" log 1 --db a.db --json "$@" | jq '.entries | length'
    }
    local rows='SELECT count(*) FROM (SELECT event AS kind, agent, target FROM events
                                      UNION ALL SELECT action, agent, target FROM actions)'
    [ "$(count)" = "$(sql a.db "$rows")" ]
    [ "$(count --event events)" = "$(sql a.db 'SELECT count(*) FROM events')" ]
    [ "$(count --agent Red.Tank1 --event hit --event attack)" = \
        "$(sql a.db "$rows WHERE 'red.tank1' IN (agent, target) AND kind IN ('hit', 'attack')")" ]
    [ "$(count --agent soldier --event spawn)" = 6 ]
    [ "$(count --event blue --agent spawn)" = 7 ]
    "$SKIRMISH" log 1 --db a.db --json | jq -e '[.entries[].tick] | . == sort'
    run -2 "$SKIRMISH" log 1 --db a.db --agent red.solder1
    [[ $output == *'did you mean "red.soldier1"?' ]]
}

@test "a missing game, log, tick or terminal is named" {
    sure_duel --log results
    run -2 "$SKIRMISH" log 2 --db a.db
    [[ $output == 'a.db: no game 2; the last is 1'* ]]
    run -2 "$SKIRMISH" replay 1 --tick 0 --db a.db
    [[ $output == *'with --log all'* ]]
    sure_duel
    run -2 "$SKIRMISH" replay 1 --tick 32 --db a.db
    [[ $output == *'from 0 to 31' ]]
    run -2 "$SKIRMISH" replay 1 --db a.db
    [[ $output == *'needs a terminal'* ]]
    sql a.db 'UPDATE tracks SET chunk = substr(chunk, 1, 90)'
    run -2 "$SKIRMISH" replay 1 --tick 0 --db a.db
    [[ $output == *'the track of game 1 is damaged'* ]]
}

@test "replay --tick draws the frame" {
    sure_duel
    run -0 "$SKIRMISH" replay 1 --tick 15 --db a.db
    [ "${lines[1]}" = 'tick 15 of 31, 1.5s   red 1/1   blue 1/1   598.5s left' ]
    [ "${lines[5]}" = '.......S.......s......' ]
    [[ ${lines[11]} =~ blue.soldier1\ +7.50\ +2.50\ +180\ +50/100\ +1998\ .*attack\ +red.soldier1 ]]
    run -0 "$SKIRMISH" replay 1 --tick 31 --db a.db
    [[ ${lines[2]} == 'red wins after 3.1s: blue has nobody left' && ${lines[5]} == .......S*x...... ]]
}

@test "replay shows doors, and reaches any tick of a long game" {
    cat >door.json <<<'{"extends": "duel", "time_limit": 300, "red": {"ai": {"default": "idler"}},
        "blue": {"ai": {"default": "idler"}},
        "doors": [{"name": "gate", "at": [0, 0], "size": [2, 1], "toggles": [250]}]}'
    echo '{"do": "idle"}' >idler.json
    play a.db door.json --games 1
    run -0 "$SKIRMISH" replay 1 --tick 2490 --db a.db
    [[ ${lines[3]} == '####..'* ]]
    run -0 "$SKIRMISH" replay 1 --tick 2510 --db a.db
    [[ ${lines[3]} == '......'* ]]
}

@test "replay plays, pauses, steps both ways and restarts on a terminal" {
    sure_duel
    # shellcheck disable=SC2016 # the inner shell expands it
    run -0 script -qec '"$SKIRMISH" replay 1 --db a.db' /dev/null <<<$' r..\e[C,e\e[Dr q'
    local seen
    seen=$(grep -Eo '(playing|paused ) 1x +tick [0-9]+' <<<"$output" | awk '{ printf "%s %s,", $1, $4 }')
    [[ $seen == 'playing 0,'*'paused 0,paused 1,paused 2,paused 3,paused 2,paused 31,paused 30,paused 0,playing 0,' ]]
    [[ $output == *$'\e[?25h\e[?1049l'* ]]
}

@test "verify --current names the first tick that differs, with or without a track" {
    echo '{"do": "attack(nearest_enemy)"}' >mine.json
    sure_duel --red mine
    sure_duel --red mine --seed 2 --log results
    run -0 "$SKIRMISH" verify --current --db a.db
    echo '{"do": "attack(nearest_enemy)", "if": "time < 1.5"}' >mine.json
    run -0 "$SKIRMISH" verify --db a.db
    [ "$output" = '2 of 2 games came out as stored.' ]
    run -1 "$SKIRMISH" verify --current --db a.db --json
    jq -e '[.differences[] | [.game, .tick, .now.winner]] == [[1, 20, "blue"], [2, 20, "blue"]]' <<<"$output"
    run -1 "$SKIRMISH" verify 2 --current --db a.db
    [[ ${lines[0]} == 'game 2 first differs at tick 20 (2.0s)'* ]]
}

@test "verify notices a changed result, and another engine" {
    play a.db duel --games 4 --log results
    sql a.db "UPDATE game_rows SET winner = (winner + 1) % 3 WHERE game = 3;
              UPDATE epoch_rows SET engine = 'old'"
    run -1 "$SKIRMISH" verify --db a.db
    [[ ${lines[0]} == 'game 3 differs in its result'* && ${lines[2]} == 'Another engine'* ]]
    [ "${lines[1]}" = '3 of 4 games came out as stored.' ]
}
