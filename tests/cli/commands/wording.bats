#!/usr/bin/env bats
# Each objective's tasks, progress and ending, in the words of `log` and `replay`.

load ../support/lab

# tell MEMBERS: plays a red scout that follows the objective against an idle, unarmed blue one in a
# corner, and leaves the last frame's status and ending in lines 1 and 2, and the tasks in $tasks.
tell() {
    echo '{"do": "occupy(objective)"}' >go.json
    echo '{"do": "idle"}' >stay.json
    jq "{map: [range(7) | \".\" * 16], time_limit: 20,
         red: {base: [2, 3], ai: \"go\", agents: [{type: \"scout\", damage: 0}]},
         blue: {base: [13, 3], ai: \"stay\", agents: [{type: \"scout\", damage: 0, at: [6.5, 6.5]}]}} + ." \
        <<<"{$1}" >told.json
    rm -f a.db*
    play a.db told.json --games 1
    tasks=$("$SKIRMISH" replay 1 --tick 0 --db a.db | sed -n 3p)
    run -0 "$SKIRMISH" replay 1 --tick "$(sqlite3 a.db 'SELECT ticks FROM games')" --db a.db
    [[ $("$SKIRMISH" log 1 --db a.db 2>&1) == *"$tasks"*"Result: ${lines[2]}" ]]
}

@test "in an assault only the attacker has progress, and the defender wins on time" {
    tell '"objective": {"type": "assault", "win_at": 2}'
    [ "$tasks" = 'Red must hold the goal for 2 s; blue must defend the goal until time runs out' ]
    [[ ${lines[1]} == *'red 1/1, 2 of 2 s   blue 1/1' ]]
    [[ ${lines[2]} == 'red wins after '*': red held the goal for 2 s' ]]
    tell '"objective": {"type": "assault", "attacker": "blue"}'
    [[ ${lines[2]} == *': red defended the goal until time ran out; blue had 0 of 10 s' ]]
}

@test "flags, zones, ore and survivors are counted in their own units" {
    tell '"objective": {"type": "capture_the_flag", "win_at": 1}'
    [ "$tasks" = 'Each squad must bring home 1 flag' ]
    [[ ${lines[2]} == *': red brought home 1 flag' ]]
    tell '"objective": {"type": "hold", "win_at": 3, "who": ["scout"]},
          "props": [{"tags": ["zone"], "at": [2, 2], "radius": 2}]'
    [ "$tasks" = 'Each squad must hold zones for 3 s (only agents tagged scout count)' ]
    [[ ${lines[2]} == *': red held zones for 3 s' ]]
    tell '"objective": "gather", "props": [{"tags": ["mine"], "at": [3, 2], "amount": 2}]'
    [[ ${lines[2]} == *': the ore ran out with red at 2 ore and blue at 0 ore' ]]
    tell '"objective": "survive"'
    [ "${lines[2]}" = 'a draw after 20.0s: time ran out with red at 1 survivor and blue at 1 survivor' ]
    tell '"objective": "eliminate"'
    [ "${lines[2]}" = 'a draw after 20.0s: time ran out' ]
}

@test "a scenario's own rules are named, and their points aren't called flags" {
    tell '"triggers": [{"name": "dusk", "if": "time >= 1", "win": true, "squad": "blue"}]'
    [[ ${lines[2]} == *': the trigger "dusk" gave the game to blue' ]]
    tell '"objective": "capture_the_flag", "triggers": [{"if": "time >= 1", "score": 5, "squad": "blue"}]'
    [[ ${lines[2]} == *': blue scored 5 points' ]]
}

@test "an objective that this engine doesn't know is still told" {
    tell '"objective": "survive"'
    sqlite3 a.db "UPDATE legends SET scenery = json_set(scenery, '$.objective', 'race');
                  UPDATE game_rows SET reason = 'lapped'; UPDATE epoch_rows SET definition = '{'"
    run -0 "$SKIRMISH" log 1 --db a.db
    [[ $output == *'Each squad must race'*'a draw after 20.0s: lapped' ]]
}
