#!/usr/bin/env bats
# `skirmish fork`, and saved moments.

load ../support/lab

fork() {
    "$SKIRMISH" fork --quiet --json --db a.db "$@"
}

# All that is logged of a game, from one tick to before another.
story() {
    sql a.db "SELECT tick, event, agent, target, amount FROM events
              WHERE game = $1 AND tick < ${2:-1e9} ORDER BY 1, 2, 3;
              SELECT tick, ticks, agent, action, target, outcome, brain, node, x FROM actions
              WHERE game = $1 AND tick + ticks < ${2:-1e9} ORDER BY 1, 3"
}

@test "an unchanged fork ends as its game did, in every shipped scenario" {
    local game=0 ticks
    for scenario in $("$SKIRMISH" list scenarios --json | jq -r '.scenarios[].name' | grep -vE '1000v|^standard$'); do
        "$SKIRMISH" run "$scenario" --quiet --db "$scenario.db" --games 1 --log results >/dev/null
        ticks=$(sql "$scenario.db" 'SELECT ticks FROM games WHERE game = 1')
        for tick in $((ticks / 2)) $((ticks - 1)); do
            echo "$scenario $tick"
            "$SKIRMISH" fork 1 --tick "$tick" --db "$scenario.db" --log results --json | jq -e .same
        done
        game=$((game + 1))
    done
    [ "$game" -gt 3 ]
}

@test "an unchanged fork has its game's log, with memories, switches, pacing and blunders" {
    echo '{"default": {"brain": "goap", "think": 0.3}, "set": {"all.expertise": 0.8},
           "switches": [{"who": "soldier", "if": "time > 4", "to": "fsm(flee_below=0.5)"}]}' >mixed.json
    play a.db arena --red mixed --blue decider --games 2 --seed 0xffffffffffffffff
    rm mixed.json
    for tick in 0 17 90; do
        game=$(fork 2 --tick "$tick" | jq -e 'select(.same) | .first.game')
        [ "$(story "$game")" = "$(story 2)" ]
    done
    is_whole a.db
}

@test "changes begin at the tick, and the games are whole, verified and replayed" {
    play a.db arena --games 1
    game=$(fork 1 --tick 60 --blue healer=utility --add red.tank@5.5,16.5 --add blue.scout \
        --set red.soldier1.health=7 | jq -e 'select(.same | not) | .first.game')
    [ "$(story "$game" 60)" = "$(story 1 60)" ]
    [ "$(sql a.db "SELECT event, agent FROM events WHERE game = $game AND tick = 60
                   AND event IN ('spawn', 'switch') ORDER BY 1, 2")" = \
        $'spawn|blue.scout2\nspawn|red.tank2\nswitch|blue.healer1' ]
    [ "$(sql a.db "SELECT tick, x, y FROM actions WHERE game = $game AND agent = 'red.tank2'
                   ORDER BY tick LIMIT 1")" = '60|5.5|16.5' ]
    fork "$game" --tick 60 --save m.json
    jq -e '.moment.layout.red.set.soldier1.health == 7' m.json
    fork "$game" --tick 80 | jq -e .same
    is_whole a.db
    "$SKIRMISH" verify --db a.db
    "$SKIRMISH" verify --db a.db --current
    "$SKIRMISH" replay "$game" --tick 70 --db a.db | grep -q tank2
}

@test "many games have their own luck, whatever the jobs and the log, and show a change's effect" {
    play a.db arena --games 1
    cp a.db b.db
    fork 1 --tick 40 --games 24 --set red.all.damage=0 --jobs 2 >a.json
    "$SKIRMISH" fork 1 --tick 40 --games 24 --set red.all.damage=0 --jobs 1 --log results --db b.db
    jq -e '.score < .unchanged.score and .gain.p < 0.05' a.json
    hashes='SELECT epoch, number, hash, agent_ticks FROM games ORDER BY 1, 2'
    [ "$(sql a.db "$hashes")" = "$(sql b.db "$hashes")" ]
    [ "$(sql a.db 'SELECT count(DISTINCT hash) FROM games')" = 48 ]
}

@test "a saved moment starts epochs; where the past no longer replays, from its layout" {
    play a.db arena --games 1 --blue fsm
    tick=$(($(sql a.db "SELECT min(tick) FROM events WHERE event = 'death'") + 1))
    fork 1 --tick "$tick" --save m.json
    "$SKIRMISH" check m.json
    play b.db m.json --games 1
    [ "$(sql b.db 'SELECT blue, hash FROM games')" = "$(sql a.db 'SELECT blue, hash FROM games')" ]

    jq '.moment.hash = "1"' m.json >old.json
    run -0 "$SKIRMISH" run old.json --games 1 --db c.db
    [[ $output == *"start from its layout"* ]]
    [ "$(sql c.db 'SELECT agent FROM agents ORDER BY 1')" = "$(sql a.db "
        SELECT agent FROM agents EXCEPT SELECT agent FROM events WHERE event = 'death' AND tick < $tick")" ]
}

@test "a fork keeps its game's generated map, whoever is placed on it" {
    for seed in 0 5; do
        rm -f a.db*
        play a.db warren --games 2 --set map.seed=$seed
        local cells='SELECT cells FROM games JOIN epoch_rows AS e USING (epoch)
                     JOIN logs USING (game) JOIN maps ON maps.map = coalesce(logs.map, e.map)'
        map=$(sql a.db "$cells WHERE game = 2")
        width=$(sql a.db 'SELECT max(width) FROM maps')
        # The last floor that lies against a wall, which a clearing would take away.
        before=${map%.#*}
        place="$((${#before} % width)).5,$((${#before} / width)).5"
        game=$(fork 2 --tick 50 --add "red.scout@$place" | jq .first.game)
        [ "$(sql a.db "$cells WHERE game = $game")" = "$map" ]
        fork "$game" --tick 60 | jq -e .same
        run -2 fork 2 --tick 50 --add "red.scout@$((${#before} % width + 1)).5,${place#*,}"
        [[ $output == *'is not on floor'* ]]
        run -2 fork 2 --tick 50 --set map.density=0.9
        "$SKIRMISH" verify --db a.db
    done
}

@test "a fork that allows fewer lives than were spent ends the respawning" {
    echo '{"extends": "duel", "time_limit": 10, "red": {"respawn": 1},
           "triggers": [{"every": 2, "affects": "red", "damage": 1e5},
                        {"every": 0.1, "affects": "blue", "heal": 1e5}]}' >doomed.json
    play a.db doomed --games 1
    fork 1 --tick 55 --set red.lives=1 | jq -e '.first.winner == "blue" and .first.ticks == 61'
}

@test "a fork's new starting values of variables and props become present ones" {
    echo '{"extends": "duel", "time_limit": 2, "variables": {"alarm": 0},
           "props": [{"name": "trap", "at": [0.5, 0.5], "radius": 0.1,
                      "touch": {"affects": "red", "damage": 1e5}}],
           "triggers": [{"if": "alarm > 0", "affects": "blue", "damage": 1e5}]}' >set.json
    play a.db set --games 1
    fork 1 --tick 5 --set variables.alarm=1 | jq -e '.first.winner == "red" and .first.ticks == 6'
    place=$(sql a.db "SELECT x || ',' || y FROM actions WHERE game = 1 AND agent LIKE 'red%' LIMIT 1")
    fork 1 --tick 1 --set "props[0].at=[$place]" | jq -e '.first.winner == "blue"'
}

@test "a running boost multiplies a fork's new damage and speed" {
    echo '{"extends": "duel", "types": {"soldier": {"damage": 2, "speed": 1}},
           "triggers": [{"if": "time >= 0", "affects": "red", "lasts": 1000,
                         "boost": {"damage": 2, "speed": 2}}]}' >boosted.json
    jq '.triggers[0].boost = {damage: 1, speed: 1}' boosted.json >plain.json
    play a.db boosted --games 1
    game=$(fork 1 --tick 1 --set red.all.damage=3 --set red.all.speed=1.5 | jq .first.game)
    boosted=$(story "$game")
    rm a.db*
    play a.db plain --games 1
    game=$(fork 1 --tick 1 --set red.all.damage=6 --set red.all.speed=3 | jq .first.game)
    [[ $boosted == *'|hit|red.'*'|6.0'* && $boosted == "$(story "$game")" ]]
}

@test "fork names what it can't do" {
    play a.db arena --games 1
    run -2 fork 1
    [[ $output == *"--tick N"* ]]
    run -2 fork 1 --tick 99999
    [[ $output == *"has ticks 0 to"* ]]
    run -2 fork 1 --tick 5 --add soldier
    [[ $output == *"red.soldier"* ]]
    run -2 fork 1 --tick 5 --set 'red.agents[0].count=1'
    [[ $output == *"red.soldier2 is missing"* ]]
    run -2 fork 1 --tick 5 --set map=blocks-64
    [[ $output == *"keeps the map"* ]]
    play door.db arena --games 1 --set 'doors=[{"at": [23, 0], "open": false}]'
    run -2 "$SKIRMISH" fork 1 --tick 5 --db door.db --set 'doors[0].open=true'
    [[ $output == *'"door1" affects nothing in a fork'* ]]
    run -2 fork 1 --tick 5 --set red.spawn=random --add blue.tank
    [[ $output == *'red.spawn affects nothing in a fork'* ]]
    run -0 fork 1 --tick 5 --set red.spawn=random --add red.tank
    play lair.db lair --games 1
    run -2 "$SKIRMISH" fork 1 --tick 5 --db lair.db --set abilities.potion.uses=0
    [[ $output == *'"potion" affects nothing in a fork'* ]]
    run -2 "$SKIRMISH" fork 1 --tick 5 --db missing.db
    [ ! -e missing.db ]
}
