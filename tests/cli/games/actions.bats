#!/usr/bin/env bats
# How actions end under brains, and how dithering and stuck agents are pointed out.

load ../support/lab

# scene BRAIN [SECONDS]: one logged game of that brain, with a weak enemy near and another far off.
scene() {
    rm -f t.db*
    echo "$1" >brain.json
    echo '{"do": "idle"}' >idle.json
    local row='".............................."'
    cat >scene.json <<EOF
{"map": [$row, $row, "...#.........................."], "time_limit": ${2:-5},
 "red": {"base": [1.5, 2.5], "ai": "./brain.json", "agents": [{"type": "soldier", "at": [1.5, 0.5], "accuracy": 1}]},
 "blue": {"base": [28.5, 1.5], "ai": "./idle.json",
          "agents": [{"type": "soldier", "at": [6.5, 0.5], "max_health": 20}, {"type": "soldier"}]}}
EOF
    "$SKIRMISH" run scene.json --games 1 --jobs 1 --log all --db t.db >out.txt 2>&1
}

first() {
    sqlite3 t.db "SELECT $1 FROM actions WHERE agent LIKE 'red%' AND $2 ORDER BY tick LIMIT 1"
}

@test "a kill under for_each is a success, at any rate of thinking" {
    for think in 0.1 0.3 0.7; do
        scene '{"think": '$think', "selector": [{"sequence": [
            {"method": "utility", "options": [{"for_each": "enemy", "score": 1, "do": "attack(it)"}]},
            {"do": "idle", "name": "won"}]}, {"do": "idle", "name": "lost"}]}'
        [ "$(first outcome "action = 'attack'")" = success ]
        [ "$(first node "node IN ('won', 'lost')")" = won ]
    done
}

@test "a wait runs out beside other actions, and leaves them the body" {
    local end='{"do": "idle", "name": "end"}'
    for pair in '{"do": "wander"}, {"do": "wait(1)"}' '{"do": "wait(1)"}, {"do": "wander"}'; do
        scene '{"sequence": [{"parallel": ['"$pair"'], "successes": 1}, '"$end"']}'
        [ "$(first 'action, ticks' 1)" = 'wander|10' ]
    done
    scene '{"sequence": [{"parallel": [{"do": "wait(1)"}, {"do": "wait(2)"}]}, '"$end"']}'
    [ "$(first tick "node = 'end'")" = 20 ]
    scene '{"parallel": [{"do": "wander"}, {"do": "wait(1)", "priority": 1}]}'
    [ "$(first 'action, ticks' 1)" = 'wait|10' ]
}

# Changes action every SECONDS.
alternate() {
    scene '{"repeat": {"sequence": [{"do": "wait('"$1"')", "name": "rest"},
        {"succeed": {"timeout": {"do": "wander", "name": "roam"}, "seconds": '"$1"'}}]}}' 10
}

@test "run and report point out dithering, with its nodes and a tick" {
    alternate 0.7
    # 14 changes, from tick 7 to tick 98.
    [ "$(sqlite3 t.db "SELECT dither_ticks FROM agents WHERE squad = 'red'")" = 91 ]
    grep -F 'red.soldier dithers for 91.0% of its time, as between "rest" (wait) and "roam" (wander).' out.txt
    grep -E 'Watch red.soldier1? in game 1, from tick 7\.' out.txt
    "$SKIRMISH" report --db t.db --out report --quiet
    grep -rE 'red.soldier1? in game 1, from tick 7' report
    alternate 0.8
    [ "$(grep -c dithers out.txt)" = 0 ]
}

@test "run points out a stuck agent, with its node and a tick" {
    scene '{"sequence": [{"do": "move_to(point(1.5, 2.5))"}, {"do": "seek(point(9, 2.5))", "name": "push"}]}' 10
    grep -E 'red.soldier is stuck for [0-9.]+% of its time, as in "push" \(seek\)\.' out.txt
    grep -F "from tick $(first tick "node = 'push'")." out.txt
    [ "$(first stuck_ticks "node = 'push'")" = "$(sqlite3 t.db 'SELECT sum(stuck_ticks) FROM agents')" ]
}

@test "the shipped brains hardly dither" {
    for brain in bt decider decision_tree fsm fuzzy goap rules utility; do
        "$SKIRMISH" run standard --red $brain --blue $brain --games 2 --jobs 1 --db t.db --quiet
    done
    [ "$(sqlite3 t.db 'SELECT total(dither_ticks) / sum(ticks) < 0.0005 FROM agents')" = 1 ]
}

@test "stepping aside between shots is not dithering, but wavering between them is" {
    # between_shots COOLDOWN CONDITION: red's shots and dither ticks, if it attacks on that condition.
    between_shots() {
        scene '{"test": "'"$2"'", "then": {"do": "attack(nearest_enemy)"}, "else": {"do": "idle"}}' 10
        "$SKIRMISH" run scene.json --games 1 --db t.db --quiet \
            --set types.soldier.damage=0.1 --set types.soldier.cooldown="$1" >/dev/null
        sqlite3 t.db "SELECT shots >= 10, dither_ticks > 0 FROM agents WHERE squad = 'red' AND game = 2"
    }
    [ "$(between_shots 0.5 'reloading == 0')" = '1|0' ]
    [ "$(between_shots 0.5 'reloading < 0.05 or abs(reloading - 0.3) < 0.05')" = '1|1' ]
}
