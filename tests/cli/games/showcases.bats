#!/usr/bin/env bats
# What should happen in each showcase.

load ../support/lab

# holds QUERY: its one value is true in a.db. A failure shows the query.
holds() {
    echo "$1"
    [ "$(sql a.db "$1")" = 1 ]
}

@test "burglary: the gate takes five seconds, fights are close, and the last life runs" {
    play a.db burglary --games 100
    holds "SELECT red_wins > 10 AND blue_wins > 10 FROM epochs"
    holds "SELECT avg(node = 'patrol') > 0.75 FROM actions WHERE agent = 'blue.guard1' AND tick = 0"
    holds "SELECT count(*) > 0 FROM actions WHERE node = 'hide'"
    holds "SELECT min(game IN (SELECT game FROM events WHERE event = 'open'))
           FROM games WHERE reason = 'score'"
    # Nothing but the burglar's standing at the gate opens it.
    play b.db burglary --games 1 --set red.spawn=formation --set 'red.base=[23.5, 7.5]' \
        --set types.guard.speed=0 --set 'blue.base=[1, 1]'
    [[ $(sql b.db "SELECT tick FROM events WHERE event = 'open'") == 49 ]]
    sql a.db "CREATE TABLE last_life AS SELECT game, target AS agent, max(tick) AS since FROM (
                  SELECT *, row_number() OVER (PARTITION BY game, target ORDER BY tick) AS n
                  FROM events WHERE event = 'hit') WHERE n = 2 GROUP BY game, target"
    holds "SELECT count(DISTINCT agent) = 2 FROM last_life"
    holds "SELECT sum(action = 'flee') > 0 AND sum(action IN ('attack', 'patrol', 'occupy')) = 0
           FROM last_life JOIN actions USING (game, agent) WHERE tick + ticks > since + 1"
}

@test "mining: the miner empties the mines, the nearest first, and then idles" {
    play a.db mining --games 1
    [ "$(sql a.db "SELECT group_concat(subject, ' ') FROM events WHERE event = 'take'")" = \
        'near near near middle middle far far' ]
    local trip='find a mine,collect,find home,drop off,'
    [ "$(sql a.db "SELECT group_concat(node) FROM (SELECT node FROM actions
                   WHERE action <> 'idle' OR ticks > 1 ORDER BY tick)")" = \
        "$trip$trip$trip$trip$trip$trip${trip}idle" ]
    holds "SELECT red_score = 7 FROM games"
}

@test "farm: all wander by day, and each has its part at night" {
    play a.db farm --games 10
    # doing TYPE NIGHT: the actions that fill its days or its nights.
    doing() {
        sql a.db "SELECT group_concat(action, ' ') FROM (
                      SELECT DISTINCT action FROM actions JOIN agents USING (game, agent)
                      WHERE type = '$1' AND (tick + actions.ticks / 2 - 1) / 300 % 2 = $2
                        AND action <> 'idle' AND tick % 300 + actions.ticks > 2 ORDER BY 1)"
    }
    [ "$(doing hen 0)" = wander ]
    [ "$(doing dog 0)" = wander ]
    [ "$(doing hen 1)" = arrive ]
    [ "$(doing dog 1)" = pursue ]
    [ "$(doing snake 1)" = 'attack evade seek' ]
    holds "SELECT avg((x - 26) * (x - 26) + (y - 4) * (y - 4) < 9) > 0.95
           FROM actions WHERE agent LIKE 'red.hen%' AND action = 'wander' AND tick > 0"
    holds "SELECT min(tick / 300 % 2) = 1 FROM events WHERE event = 'death'"
}

# troll BRAIN HEALTH KNIGHT_X BOMB [GAMES]: a troll at [6, 9], and a knight who stands and strikes.
troll() {
    rm -f a.db*
    cat >set.json <<E2
{"extends": "lair", "time_limit": 3, "props": [{"tags": ["bomb"], "at": $4}],
 "types": {"knight": {"speed": 0, "accuracy": 1}},
 "red": {"ai": "$1", "agents": [{"type": "troll", "at": [6, 9], "health": $2}]},
 "blue": {"agents": [{"type": "knight", "at": [$3, 9]}]}}
E2
    play a.db set.json --games "${5:-1}"
}

# begins PATTERN: the troll's nodes, in order, start like this.
begins() {
    local nodes
    nodes=$(sql a.db "SELECT group_concat(node) FROM (
                          SELECT node FROM actions WHERE agent = 'red.troll1' ORDER BY tick)")
    echo "$nodes"
    [[ $nodes == "$1"* ]]
}

@test "lair: the table and the tree both keep to each rule" {
    local far='[30, 4]'
    for brain in troll troll-bt; do
        troll $brain 400 30 "$far"
        begins idle
        troll $brain 400 13.5 "$far"
        begins attack
        troll $brain 400 14.5 "$far"
        begins charge,attack
        holds "SELECT amount = 44 FROM events WHERE event = 'hit' AND agent = 'red.troll1' LIMIT 1"
        troll $brain 79 16.5 "$far"
        begins drink,charge
        holds "SELECT amount = 120 FROM events WHERE event = 'heal'"
        troll $brain 81 16.5 "$far"
        begins charge
        troll $brain 79 15.5 "$far"
        begins charge
        troll $brain 130 7.2 "$far"
        begins 'attack,break off'
        holds "SELECT tick = 1 AND ticks = 20 FROM actions WHERE node = 'break off' LIMIT 1"
        troll $brain 400 13.5 '[6, 14.1]'
        begins attack
    done
}

@test "lair: a bomb within 5 m is fled 70% of the time, and else kicked" {
    for brain in troll troll-bt; do
        troll $brain 400 30 '[9, 9]' 500
        holds "SELECT abs(avg(action = 'flee') - 0.7) < 0.06 AND min(action IN ('flee', 'use'))
               FROM actions WHERE agent = 'red.troll1' AND tick = 0"
        holds "SELECT (SELECT count(*) FROM actions WHERE action = 'use' AND tick = 0) =
                      (SELECT count(DISTINCT game) FROM events WHERE event = 'push' AND tick < 12)"
    done
}

@test "ghosts: they scatter, chase with four aims, and run while frightened" {
    play a.db ghosts --games 30
    holds "SELECT red_wins > 3 AND blue_wins > 3 FROM epochs"
    holds "SELECT min(node = 'to its corner') FROM actions WHERE agent LIKE 'blue%' AND tick = 0"
    [ "$(sql a.db "SELECT DISTINCT agent, node FROM actions
                   WHERE action = 'move_to' AND agent LIKE 'blue%' ORDER BY 1")" = \
        "blue.ambusher1|ahead of the runner
blue.chaser1|at the runner
blue.flanker1|across from the chaser
blue.loner1|only from afar" ]
    holds "SELECT min(node = 'frightened') FROM events AS pill JOIN actions AS a USING (game)
           WHERE event = 'set' AND a.agent LIKE 'blue%' AND action <> 'idle'
             AND a.tick + ticks > pill.tick + 1 AND a.tick < pill.tick + 60"
    # Without pills, the first chase starts when five seconds of scattering are over.
    play b.db ghosts --games 1 --set types.runner.speed=0 --set types.runner.max_health=1000
    [ "$(sql b.db "SELECT min(tick) FROM actions WHERE node = 'at the runner'")" = 50 ]
    [ "$(sql b.db "SELECT min(tick) FROM actions
                   WHERE agent = 'blue.chaser1' AND node = 'to its corner' AND tick > 60")" = 200 ]
}
