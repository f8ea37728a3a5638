#!/usr/bin/env bats
# Objectives, props, abilities and neutrals, from the file to the database, the log and the replay.

setup() {
    bats_require_minimum_version 1.5.0
    cd "$BATS_TEST_TMPDIR" || return
    cat > player.json <<'JSON'
{"method": "bt", "root": {"reactive_selector": [
  {"if": "health < max_health", "do": "use(potion)"}, {"do": "occupy"}]}}
JSON
    cat > raid.json <<'JSON'
{"map": ["....................", "....................", "...................."],
 "objective": {"type": "capture_the_flag", "win_at": 1},
 "variables": {"alarm": 0},
 "abilities": {"potion": {"uses": 1, "heal_share": 0.3}},
 "types": {"soldier": {"abilities": ["potion"], "max_health": 100}},
 "props": [{"name": "trap", "at": [9, 1.5], "radius": 2,
            "touch": {"affects": ["red"], "damage": 50, "set": {"alarm": 1}}}],
 "red": {"base": [1.5, 1.5], "ai": "player", "agents": [{"type": "soldier"}]},
 "blue": {"base": [18.5, 1.5], "ai": "stand-and-fire",
          "agents": [{"type": "healer", "at": [19.5, 0.5]}]},
 "neutral": {"base": [19.5, 2.5], "ai": "player", "hostile_to": [], "agents": [{"type": "scout"}]}}
JSON
}

skirmish() {
    "$SKIRMISH" "$@"
}

play() {
    skirmish run raid.json --games 2 --quiet "$@" > /dev/null
}

sql() {
    sqlite3 "${2:-results/skirmish.db}" "$1"
}

# Checks raid.json with these keys laid over it.
refuses() {
    echo "{\"extends\": \"raid\", $1}" > bad.json
    run -2 skirmish check bad.json
    [[ $output == *"bad.json: $2"* ]] || { echo "$output"; false; }
}

@test "scores, subjects, props as targets and neutrals are stored by name, and merge" {
    play
    skirmish merge results/skirmish.db --db copy.db
    for db in results/skirmish.db copy.db; do
        [ "$(sql 'SELECT DISTINCT winner, reason, red_score, blue_score FROM games' $db)" = 'red|score|1.0|0.0' ]
        [ "$(sql "SELECT group_concat(event || ' ' || subject, ', ') FROM events WHERE game = 1 AND subject NOT NULL" $db)" = \
          'touch trap, hit trap, set alarm, vanish trap, use potion, heal potion, take blue.flag, score blue.flag' ]
        [ "$(sql "SELECT agent FROM agents WHERE game = 1 AND squad = 'neutral'" $db)" = neutral.scout1 ]
    done
    echo '{"do": "move_to(objective)"}' > walker.json
    play --red walker --db walker.db
    [ "$(sql "SELECT target FROM actions WHERE game = 1 AND tick = 0 AND agent LIKE 'red%'" walker.db)" = blue.flag ]
    skirmish verify
}

@test "log and replay show them" {
    play
    run -0 skirmish log 1 --event trap --event use
    [[ $output == *"hit red.soldier1 with trap for 50"* && $output == *"red.soldier1 use potion"* ]]
    [[ $output != *take* ]]
    run -0 skirmish replay 1 --tick 0
    [[ $output == *'..$..'* && $output == *"s left"* && $output =~ trap\ +9.00\ +1.50 ]]
    taken=$(sql "SELECT tick + 9 FROM events WHERE game = 1 AND event = 'take'")
    skirmish replay 1 --tick "$taken" --json |
        jq -e '[.props[].prop] == ["red.flag", "blue.flag"] and .props[1].held_by == "red"
               and (.props[1].x - .agents[0].x | fabs) < 0.02'
    skirmish replay 1 --tick "$(sql 'SELECT ticks FROM games WHERE game = 1')" --json | jq -e '.red_score == 1'
}

@test "--set reaches every rule, and the neutrals' brain is part of the scenario" {
    play
    play --set objective.win_at=2 --set 'props[0].touch.damage=20' --set abilities.potion.heal_share=0.1
    [ "$(sql "SELECT group_concat(amount) FROM events WHERE game = 3 AND event IN ('hit', 'heal')")" = 20.0,10.0 ]
    [ "$(sql 'SELECT red_score FROM games WHERE game = 3')" = 2.0 ]
    play --expect 'red_points == 1 and blue_points == 0'
    play --set neutral.ai=random
    [ "$(sql 'SELECT count(DISTINCT scenario_hash), count(DISTINCT red_hash) FROM epochs')" = '3|1' ]
    for unused in abilities.kick.push=1 'props[3].radius=1' 'triggers[0].every=1' variables.night=1; do
        run -2 skirmish run raid.json --set "$unused"
        [[ $output == *"affects nothing"* ]]
    done
}

@test "mistakes name the place and the fix" {
    refuses '"objective": "hodl"' 'objective: no objective "hodl"; did you mean "hold"?'
    refuses '"objective": {"type": "hold", "load": 2}' 'objective.load: unknown key'
    refuses '"objective": "gather"' 'objective: gather needs a mine with an amount'
    refuses '"props": [{"at": [40, 1]}]' 'props[0].at: [40, 1] lies outside the map'
    refuses '"props": [{"tags": ["x"]}]' 'props[0]'
    refuses '"props": [{"at": [1, 1], "expire": {}}]' 'props[0]: it never expires'
    refuses '"props": [{"at": [1, 1], "touch": {"give": "poton"}}]' 'props[0].touch.give: no ability "poton"; did you mean "potion"?'
    refuses '"abilities": {"potion": {"affects": ["not tnak"]}}' 'abilities.potion.affects[0]: no tag "tnak"; did you mean "tank"?'
    refuses '"types": {"scout": {"abilities": ["kick"]}}' 'types.scout.abilities: no ability "kick"'
    refuses '"triggers": [{"if": "alram"}]' 'triggers[0].if'
    refuses '"triggers": [{"win": true}]' 'triggers[0]: a trigger belongs to nobody'
    refuses '"triggers": [{"affects": "not enemy", "heal": 1}]' 'triggers[0]: a trigger belongs to nobody'
    refuses '"props": [{"at": [1, 1], "lasts": 1, "expire": {"affects": "enemy"}}]' 'props[0].expire: this prop belongs to nobody'
    refuses '"props": [{"at": [1, 1], "tags": ["key"], "touch": {"open": "key"}}]' 'props[0].touch.open: nothing in "doors" has the tag "key"'
    refuses '"triggers": [{"show": "soldier"}]' 'triggers[0].show: nothing in "props" has the tag "soldier"'
    refuses '"map": ["...#####............", "...#####............", "...#####............"],
             "objective": "hold", "props": [{"tags": ["zone"], "at": [5.5, 2], "radius": 2}]' 'objective: zone1 at [5.5, 2] covers no floor'
    refuses '"variables": {"health": 1}' 'variables.health: "health" already means something'
    refuses '"red": {"lives": 2}' "red.lives: the dead don't return"
    refuses '"red": {"hostile_to": []}' 'red.hostile_to: unknown key'
}

@test "a brain can use only what is an ability" {
    for node in '"do": "use(trap)"' '"if": "ready(soldier)"' '"if": "uses(red) > 0"'; do
        echo "{$node}" > player.json
        run -2 skirmish check raid.json
        [[ $output == *'no ability "'*potion* ]]
    done
}

@test "a game's hash doesn't depend on what abilities and variables are called" {
    for names in 'potion alarm' 'zpotion zalarm'; do
        read -r potion alarm <<< "$names"
        jq '.variables.mood = 7 | .abilities.shout = {} | .abilities.potion.takes = 0.3' raid.json |
            sed "s/potion/$potion/g; s/alarm/$alarm/g" > renamed.json
        sed -i "s/(potion)/($potion)/" player.json
        skirmish run renamed.json --games 1 --quiet > /dev/null
    done
    [ "$(sql "SELECT count(*), count(DISTINCT hash) FROM games JOIN events USING (game) WHERE event = 'use'")" = '2|1' ]
}

@test "an objective's who must match an agent of red or blue" {
    for who in '"tank"' '"scout"' '["soldier", "healer"]' '"enemy"'; do
        refuses "\"objective\": {\"who\": $who}" 'objective.who: matches no agent'
    done
    echo '{"extends": "raid", "objective": {"who": "healer"}}' > good.json
    skirmish check good.json
}

@test "a door that toggles at time 0 has done so by tick 0" {
    door() {
        echo "{\"extends\": \"raid\", \"doors\": [{\"at\": [3, 0], \"size\": [1, 3], $2}]}" > "$1.json"
        skirmish run "$1.json" --games 1 --quiet --db "$1.db" > /dev/null
        sql 'SELECT hash FROM games' "$1.db"
    }
    toggled=$(door toggled '"open": false, "toggles": [0, 9]')
    [ "$toggled" = "$(door open '"open": true, "toggles": [9]')" ]
    [ "$toggled" != "$(door late '"open": false, "toggles": [0.1, 9]')" ]
}

@test "what follows a timetable is logged at the first tick in which it holds" {
    echo '{"do": "idle"}' > still.json
    echo '{"extends": "duel", "time_limit": 3, "red": {"ai": "still"}, "blue": {"ai": "still"},
           "doors": [{"name": "gate", "at": [0, 0], "toggles": [1, 2, 3]},
                     {"name": "barred", "at": [1, 0], "toggles": [1], "tags": ["barred"]}],
           "props": [{"name": "gift", "at": [3, 1], "appear": 1}],
           "triggers": [{"if": "time >= 0.85", "shut": "barred"}]}' > timed.json
    skirmish run timed.json --games 1 --quiet > /dev/null
    [ "$(sql "SELECT group_concat(tick || ' ' || event || ' ' || subject, ', ') FROM events
              WHERE event IN ('open', 'shut', 'appear')")" = '10 appear gift, 10 open gate, 20 shut gate' ]
}

@test "switches that are due in one tick all fire, and the last gives the brain" {
    jq -n '{default: "bt", switches: [range(31) | {if: "time == 1", to: "fsm"}]}
           | .switches += [{if: "time == 1", to: "utility"}]' > fickle.json
    skirmish run duel --red fickle --games 1 --quiet > /dev/null
    [ "$(sql "SELECT tick, brain, count(*) FROM events WHERE event = 'switch' GROUP BY 1, 2")" = \
        $'10|fsm|31\n10|utility|1' ]
    [ "$(sql "SELECT DISTINCT brain FROM actions WHERE agent LIKE 'red%' AND tick >= 10")" = utility ]
}

@test "a query finds a far agent in a crowd by a tag past the 32nd" {
    echo '{"do": "move_to(nearest(is(it, enemy) and is(it, zz)))"}' > seeker.json
    echo '{"do": "idle"}' > still.json
    jq -n '{map: [range(3) | "." * 30], time_limit: 0.2,
            types: {soldier: {view_distance: 40, view_angle: 360}},
            red: {base: [0.5, 1.5], ai: "seeker",
                  agents: [{type: "soldier", at: [0.5, 1.5], tags: [range(32) | "t\(.)"]}]},
            blue: {base: [29.5, 1.5], ai: "still",
                   agents: ([range(20) | {type: "soldier", at: [. + 2.5, 1.5]}] +
                            [{type: "soldier", name: "far", at: [28.5, 1.5], tags: ["zz"]}])}}' > crowd.json
    skirmish run crowd.json --games 1 --quiet > /dev/null
    [ "$(sql "SELECT target FROM actions WHERE tick = 0 AND agent LIKE 'red%'")" = blue.far ]
}
