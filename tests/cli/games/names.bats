#!/usr/bin/env bats
# A brain's named expressions, and its whole numbers, switches and choices.

load ../support/lab

# rejects BRAIN MESSAGE
rejects() {
    echo "$1" >bad.json
    run -2 "$SKIRMISH" check bad.json
    [[ $output == *"$2"* ]]
}

# chain COUNT TEXT: names n0 to nCOUNT, each TEXT with @ for the one before.
chain() {
    jq -nc --argjson count "$1" --arg text "$2" '{if: "n\($count)", do: "wander", define:
        ({n0: "health"} + ([range($count) as $i | {"n\($i + 1)": ($text | gsub("@"; "n\($i)"))}] | add))}'
}

write_named() {
    cat >named.json <<'EOF'
{"params": {"low": 90},
 "define": {"prey": "nearest(weak)", "weak": "enemy and hurt", "hurt": "it.health < low",
            "chance": "prey_count > 0 and health > 10", "prey_count": "count(weak)"},
 "subtrees": {"hunt": {"params": {"whom": "nothing"}, "define": {"weak": "whom"}, "do": "attack(weak)"}},
 "method": "utility",
 "options": [{"if": "chance", "score": 3, "use": "hunt", "with": {"whom": "prey"}},
             {"for_each": "enemy", "score": "1 + weak", "do": "attack(it)"},
             {"score": 0.1, "do": "move_to(enemy_base)"}]}
EOF
}

write_typed() {
    cat >typed.json <<'EOF'
{"params": {"awake": {"value": false, "type": "switch"},
            "pause": {"value": 3, "type": "whole", "range": [0, 3]},
            "whom": {"value": "nothing", "choices": ["foe", "nothing", "self"]}},
 "define": {"foe": "nearest_enemy"},
 "if": "awake and time >= pause", "do": "attack(whom)"}
EOF
}

@test "named expressions play as their text would" {
    write_named
    cat >plain.json <<'EOF'
{"method": "utility",
 "options": [{"if": "count(enemy and it.health < 90) > 0 and health > 10", "score": 3,
              "do": "attack(nearest(enemy and it.health < 90))"},
             {"for_each": "enemy", "score": "1 + (is(it, enemy) and it.health < 90)", "do": "attack(it)"},
             {"score": 0.1, "do": "move_to(enemy_base)"}]}
EOF
    for brain in named plain 'named(low=0)'; do
        play x.db arena --red "$brain" --games 4
    done
    [ "$(sql x.db 'SELECT count(*), count(DISTINCT hash) FROM games WHERE epoch < 3')" = '8|4' ]
    [ "$(sql x.db 'SELECT count(DISTINCT hash) FROM games')" -gt 4 ]
    rm named.json
    "$SKIRMISH" verify --db x.db
}

@test "a named expression may be about the place of best_place" {
    local act='"do": "move_to(best_place(self, 5, SCORE))"}'
    echo '{"define": {"far": "gap * 2", "gap": "distance(place, enemy_base)"},' "${act/SCORE/-far}" >named.json
    echo "{${act/SCORE/-(distance(place, enemy_base) * 2)}" >plain.json
    play x.db arena --red named --games 1
    play x.db arena --red plain --games 1
    [ "$(sql x.db 'SELECT count(*), count(DISTINCT hash) FROM games')" = '2|1' ]
    rejects '{"define": {"a": "b", "b": "place.x"}, "if": "a"}' '"a" asks about "place"'
}

@test "explain shows named expressions with their values" {
    write_named
    play x.db duel --red named --games 1
    run -0 "$SKIRMISH" explain 1 red.soldier1 0 --db x.db
    [[ $output == *'if chance is false  {prey_count = 0, health = 100}'* ]]
    [[ $output == *'1 + weak = 1  {weak = 0, hurt = 0'* ]]
    play y.db duel --red 'named(low=200)' --games 1
    run -0 "$SKIRMISH" explain 1 red.soldier1 0 --db y.db
    [[ $output == *'argument weak = blue.soldier1'* ]]
}

@test "faults in named expressions are named" {
    rejects '{"define": {"a": "b", "b": "1 + a"}, "do": "wander"}' 'itself: a uses b uses a'
    rejects '{"define": {"a": "helth"}, "do": "wander"}' 'define.a: column 1: no name "helth"'
    rejects '{"define": {"a": "enemy"}, "if": "a", "do": "wander"}' 'needs a candidate'
    rejects '{"define": {"a": 1}, "params": {"A": 1}, "do": "wander"}' 'a parameter has this name'
    rejects '{"define": {"a": 1}, "if": "a(2)"}' 'takes no arguments'
    rejects "$(chain 15 '@ + @ + @')" 'too large'
    rejects "$(chain 16 @)" 'deeper than the limit of 16'
    rejects "$(chain 16 @ | jq '.define |= (to_entries | reverse | from_entries)')" 'limit of 16'
    chain 15 '@ + @ + @ + @ + @ + @ + @ + @' | jq '.define.n0 = 1' >folded.json
    "$SKIRMISH" check folded.json
    echo '{"define": {"a": 1}, "do": "wander"}' >unused.json
    run "$SKIRMISH" check unused.json
    [[ $output == *'define.a: this named expression is never used'* ]]
}

@test "a typed parameter takes only its own values, however they are written" {
    write_typed
    run -0 "$SKIRMISH" check typed.json
    [[ $output != *never* ]]
    for case in 'awake=0.5|is a switch' 'pause=1.5|whole number' 'pause=time|whole number' \
        'pause=4|outside the range' 'whom=base|no choice of "whom"'; do
        run -2 "$SKIRMISH" run duel --db x.db --red "typed(${case%|*})"
        [[ $output == *"${case#*|}"* ]]
    done
    run -2 "$SKIRMISH" run duel --db x.db --set 'red.ai=typed(pause=1.5)'
    [[ $output == *'whole number'* ]]
    rejects '{"params": {"a": {"value": 1, "choices": [1, "self"]}}, "if": "a"}' 'all numbers or all things'
    rejects '{"params": {"a": {"value": 1, "choices": [1, "helth"]}}, "if": "a"}' 'choices[1]: column 1'
    rejects '{"params": {"a": {"value": 1, "choices": [1, "1.0"]}}, "if": "a"}' 'is repeated'
    rejects '{"params": {"a": {"value": 1, "choices": []}}, "if": "a"}' 'no choice'

    echo '{"params": {"w": {"value": "foe", "choices": ["self", "foe"]}}, "define": {"foe": "base"},
           "use": "typed", "with": {"whom": "w", "awake": true}}' >outer.json
    for brain in 'typed(awake=true,whom=foe)' 'typed(awake=1,whom=FOE)' outer; do
        play x.db duel --red "$brain" --games 2
    done
    [ "$(sql x.db 'SELECT count(*), count(DISTINCT hash) FROM games')" = '4|2' ]
}

@test "sweep and tune keep to whole numbers, switches and choices" {
    write_typed
    run -2 "$SKIRMISH" sweep duel --ai typed --vary ai.pause=0:1:0.5 --db x.db
    [[ $output == *'whole number'* ]]
    echo '{"do": "idle"}' >still.json
    local short=(--db x.db --log results --jobs 1 --against still --set time_limit=8)
    "$SKIRMISH" sweep duel --ai 'typed(pause=0)' --vary ai.awake=false,true --vary ai.whom=self,foe \
        --games 4 "${short[@]}"
    [ "$(sql x.db 'SELECT count(*) FROM epochs WHERE red_wins + blue_wins > 0')" = 2 ]
    "$SKIRMISH" tune duel --ai typed --budget 2000 --games 20 --save tuned.json --json "${short[@]}" >out.json
    jq -e '.params | .awake == true and .whom == "foe" and .pause == (.pause | floor)' out.json
    [ "$(jq -cS '.params | map_values(.value)' tuned.json)" = "$(jq -cS .params out.json)" ]
    "$SKIRMISH" check tuned.json
}

@test "a named query that ignores place counts once against the limit on work" {
    # check_place FILTER: a place query that uses the nearest such enemy in many of its terms.
    check_place() {
        jq -n --arg filter "$1" '{define: {threat: "nearest(enemy and \($filter))"},
            do: "move_to(best_place(self, 4, \([range(8) | "distance(place, threat)"] | join(" + "))))"}' >b.json
        "$SKIRMISH" check b.json
    }
    check_place 'it.damage > 0'
    run check_place 'can_hit(it, place)'
    [[ $status != 0 && $output == *'too large'* ]]
}
