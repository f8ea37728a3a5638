#!/usr/bin/env bats
# explain, graph, and the findings of check.

load ../support/lab

@test "explain agrees with the log, with a log or without" {
    play all.db arena --red bt --blue utility --games 1
    play bare.db arena --red bt --blue utility --games 1 --log results
    local rows agent tick rest
    rows=$(sql all.db "SELECT agent, tick + ticks / 2, action, coalesce(target, ''),
                              coalesce(node, ''), tick FROM actions ORDER BY x * y * 977 % 89 LIMIT 12")
    [ "$(wc -l <<<"$rows")" = 12 ]
    while IFS='|' read -r agent tick rest; do
        "$SKIRMISH" explain 1 "$agent" "$tick" --db all.db --json >why.json
        [ "$(jq -r '[.action, .target, .node, .since] | join("|")' why.json)" = "$rest" ]
        "$SKIRMISH" explain 1 "$agent" "$tick" --db bare.db --json | cmp - why.json
    done <<<"$rows"
}

@test "explain tells seen from heard, told and remembered, though no brain asks about allies" {
    cat >post.json <<'EOF'
{"map": ["............", "............", "############", "............", "............"],
 "time_limit": 3,
 "types": {"soldier": {"view_angle": 90, "hearing": 0, "comm_range": 0, "memory": 9, "damage": 1,
                       "cooldown": 0.1, "turn_rate": 720, "range": 10, "view_distance": 12}},
 "red": {"base": [0.5, 0.5], "ai": {"default": "still", "turner": "turn"}, "agents": [
    {"type": "soldier", "name": "lookout", "at": [2.5, 0.5], "facing": 0, "comm_range": 3.2},
    {"type": "soldier", "name": "radio", "at": [2.5, 3.5], "facing": 180},
    {"type": "soldier", "name": "ear", "at": [9.5, 3.5], "facing": 0, "hearing": 6},
    {"type": "soldier", "name": "turner", "at": [6.5, 1.5], "facing": 0}]},
 "blue": {"base": [11.5, 0.5], "ai": "stand-and-fire",
          "agents": [{"type": "soldier", "name": "foe", "at": [9.5, 0.5], "facing": 180}]}}
EOF
    echo '{"do": "idle"}' >still.json
    echo '{"do": "face(base)"}' >turn.json
    play x.db post.json --games 1
    knows() {
        "$SKIRMISH" explain 1 "$1" 20 --db x.db --json |
            jq -r '.known[] | [.agent, .how, .told_by, .age > 1] | join(" ")'
    }
    [[ $(knows red.lookout) == *"blue.foe seen  false"* ]]
    [[ $(knows red.radio) == *"blue.foe told red.lookout false"* ]]
    [[ $(knows red.radio) == *"red.lookout told red.lookout false"* ]]
    [ "$(knows red.ear)" = "blue.foe heard  false" ]
    [[ $(knows red.turner) == *"blue.foe remembered  true"* ]]
}

@test "explain shows scores, inputs and the route" {
    echo '{"method": "utility", "options": [{"name": "rest", "score": "health / 400", "do": "idle"},
          {"name": "go", "score": 0.5, "do": "move_to(point(40.5, 3.5))"}]}' >mine.json
    play x.db arena --red mine --games 1 --set red.all.max_health=100
    run -0 "$SKIRMISH" explain 1 RED.soldier1 3 --db x.db
    [[ $output == *"score health / 400 = 0.25  {health = 100}"* ]]
    [[ $output == *"> go: move_to("* && $output == *"Route: "*"(40.5, 3.5)."* ]]
}

@test "explain names a wrong agent or tick, and says when the engine differs" {
    play x.db duel --games 1
    run -2 "$SKIRMISH" explain 1 red.solder1 0 --db x.db
    [[ $output == *'did you mean "red.soldier1"'* ]]
    run -2 "$SKIRMISH" explain 1 red.soldier1 99999 --db x.db
    [[ $output == *"has ticks 0 to"* ]]
    run -0 --separate-stderr "$SKIRMISH" explain 1 red.soldier1 5 --db x.db
    [ -z "${stderr?}" ]
    sql x.db "UPDATE epoch_rows SET engine = 'old';
              UPDATE definition_parts SET json = replace(json, '\"damage\":25', '\"damage\":26')"
    run -0 --separate-stderr "$SKIRMISH" explain 1 red.soldier1 25 --db x.db --json
    [[ $stderr == *"another engine"*"goes differently from tick"* ]]
    [ "$(jq -c '[.other_engine, .as_stored]' <<<"$output")" = '[true,false]' ]
}

@test "graph draws every method, and keeps names as text" {
    local method
    for method in bt fsm decision_tree utility rules fuzzy goap decider; do
        run -0 "$SKIRMISH" graph "$method" --out "$method.svg"
        [ -z "$output" ]
        grep -q 'id="n3"' "$method.svg"
    done
    printf '%s' '{"name": "<b>\"&\\N</td>", "do": "idle"}' >odd.json
    "$SKIRMISH" graph odd.json | dot -Tsvg | grep -qF '&lt;b&gt;&quot;&amp;\N&lt;/td&gt;'
}

@test "graph names the brains and subtrees that a brain uses" {
    echo '{"do": "idle"}' >resting.json
    echo '{"params": {"limit": 1}, "subtrees": {"roam": {"do": "wander"}}, "method": "bt",
           "root": {"selector": [{"use": "resting", "if": "time < limit"}, {"use": "roam"}]}}' >user.json
    run -0 "$SKIRMISH" graph 'user(limit=2)'
    [[ $output == *'>use</td></tr><tr><td>resting<'*'>use</td></tr><tr><td>roam<'* ]]
}

@test "graph's shares are those of the actions table" {
    echo '{"method": "bt", "root": {"sequence": [{"name": "short", "do": "wait(0.3)"},
          {"name": "long", "do": "wait(0.7)"}]}}' >mine.json
    play x.db duel --red mine --blue mine --games 2 --set time_limit=10
    run -0 "$SKIRMISH" graph mine.json --epoch 1 --db x.db
    local node share
    for node in short long; do
        share=$(sql x.db "SELECT printf('%.1f%%', 100.0 * sum(ticks * (node IS '$node')) / sum(ticks))
                          FROM actions")
        [[ $(grep "<b>$node</b>" <<<"$output") == *"<b>$share</b>"* ]]
    done
    run -2 "$SKIRMISH" graph fsm --epoch 1 --db x.db
    [[ $output == *'no brain "fsm" played in it'* ]]
}

@test "check finds unreachable states, dead branches, unused parameters and cycles of use" {
    echo '{"params": {"spare": 1}, "method": "fsm", "initial": "a", "states": {"lost": {"do": "idle"},
          "a": {"selector": [{"do": "wander"}, {"do": "idle"}]}}}' >odd.json
    run -0 "$SKIRMISH" check odd.json
    [[ $output == *"warning: odd.json: states.lost"* ]]
    [[ $output == *"warning: odd.json: states.a.selector[1]"* ]]
    [[ $output == *"warning: odd.json: params.spare"* ]]
    echo '{"use": "pong"}' >ping.json
    echo '{"use": "ping"}' >pong.json
    run -2 "$SKIRMISH" check ping.json
    [[ $output == *ping*pong*ping* ]]
}

@test "explain names props, and sees inside neutrals and forks" {
    echo '{"extends": "arena", "objective": "hold", "time_limit": 5,
           "props": [{"name": "hill", "tags": ["zone"], "at": [24, 16], "radius": 4}],
           "neutral": {"base": [24, 16], "ai": "bt", "agents": [{"type": "tank"}]}}' >hill.json
    echo '{"do": "occupy(nearest(zone))"}' >mine.json
    play x.db hill --red mine --games 1
    "$SKIRMISH" explain 1 red.soldier1 3 --db x.db --json |
        jq -e '.target == "hill" and .props[0].prop == "hill" and any(.steps[]; .value == "hill")'
    "$SKIRMISH" explain 1 neutral.tank1 3 --db x.db --json | jq -e '.steps | length > 2'

    play y.db arena --games 1
    "$SKIRMISH" fork 1 --tick 80 --red fsm --games 1 --db y.db --quiet
    local fork
    fork=$(sql y.db 'SELECT max(game) FROM games')
    why() { "$SKIRMISH" explain "$1" blue.tank1 70 --db y.db --json | jq 'del(.game)'; }
    [ "$(why "$fork")" = "$(why 1)" ]
    "$SKIRMISH" explain "$fork" red.tank1 80 --db y.db --json | jq -e '.brain == "fsm"'
}
