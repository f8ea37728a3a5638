#!/usr/bin/env bats
# The ladder's levels, and `skirmish rate`.

load ../support/lab

SHIPPED=$BATS_TEST_DIRNAME/../../../scenarios/brains
LEVELS=$BATS_TEST_DIRNAME/../../../analysis/experiments/ladder/levels.json

rate() {
    "$SKIRMISH" rate "$@" --quiet
}

# score LINEUP OPPONENT GAMES, on the standard suite without its dearest scenario
score() {
    "$SKIRMISH" compare arena rations warren wilds flags squares quarry siege last-stand \
        --ai "$1" --ai "$2" --games "$3" --log results --quiet --json | jq '.overall[0].score'
}

@test "each level beats the one below, by about what their ratings say" {
    local below above gap found count=0
    while read -r below above gap; do
        found=$(score "$above" "$below" 20)
        echo "$above against $below: $found"
        jq -ne "(1 / (1 + pow(10; -$gap / 400))) as \$rated |
                \$rated >= 0.65 and \$rated <= 0.85 and $found > 0.57 and ($found - \$rated | fabs) < 0.11"
        count=$((count + 1))
    done < <(jq -r '.elo | to_entries | [.[:-1], .[1:]] | transpose[] |
                    "\(.[0].key) \(.[1].key) \(.[1].value - .[0].value)"' "$LEVELS")
    [ "$count" -ge 6 ]
}

@test "champion beats tactician" {
    jq -ne "$(score champion tactician 20) > 0.6"
}

@test "levels pass check, and use no other brain" {
    local level
    for level in $(jq -r '.elo | keys[]' "$LEVELS"); do
        [ "$("$SKIRMISH" check "$level" 2>&1)" = "$level: ok: brain" ]
        jq -e '[.. | objects | select(has("use"))] == []' "$SHIPPED/$level.json"
    done
}

@test "a copy of a level gets its rating, whatever files have the levels' names" {
    cp "$SHIPPED/level-2.json" mine.json
    for level in 1 2 3 4; do echo '{"do": "idle"}' >"level-$level.json"; done
    rate mine rations squares --games 200 --json >out.json
    jq -e --slurpfile ladder "$LEVELS" '.level == "level-2" and .elo == $ladder[0].elo["level-2"] and
        .elo_ci[0] < .elo and .elo < .elo_ci[1] and .games == 200 and ([.levels[].games] | add) == 200 and
        (.levels | max_by(.games).level) == "level-2"' out.json
    rate mine rations squares --games 200 --json --jobs 3 --db other.db | jq -e --slurpfile first out.json \
        'del(.lost_game.game) == ($first[0] | del(.lost_game.game))'
}

@test "the scores, the worst scenario and the lost game are the database's" {
    jq '.rules |= [{"if": "is(objective, mine)", "do": "idle"}] + .' "$SHIPPED/level-4.json" >mine.json
    rate mine arena quarry siege --games 120 --json >out.json
    jq -e '.worst_scenario == "quarry" and .lost_game.scenario == "quarry"' out.json
    local game side level score
    read -r game side level < <(jq -r '.lost_game | "\(.game) \(.side) \(.level)"' out.json)
    [ "$(sql results/skirmish.db "SELECT scenario, $side, winner NOT IN ('$side', 'draw'), '$level' IN (red, blue)
                                  FROM games WHERE game = $game")" = 'quarry|mine|1|1' ]
    while read -r level score; do
        [ "$(sql results/skirmish.db "
            SELECT abs(avg(CASE winner WHEN 'draw' THEN 0.5 ELSE (winner = 'red') = (red = 'mine') END) - $score) < 1e-9
            FROM games WHERE '$level' IN (red, blue)")" = 1 ]
    done < <(jq -r '.levels[] | "\(.level) \(.score)"' out.json)
    run -0 rate mine arena quarry siege --games 120
    [[ $output == *"worst in quarry"*"skirmish replay $game" ]]
    "$SKIRMISH" replay "$game" --html lost.html
}

@test "a brain below the ladder has no level, and fails what is expected of it" {
    run -3 rate 'idler:{"do":"idle"}' arena --games 100 --expect 'level >= 1'
    [[ $output == *"short of level-1"* ]]
    rate 'idler:{"do":"idle"}' arena --games 100 --json | jq -e '.level == null and .elo_ci[1] < 0'
}

@test "an end of the interval that the games leave open is shown as open" {
    run -3 rate bt duel --games 2 --expect 'ci_low > -10000 or ci_high < 10000'
    [[ ${output//$'\n'/ } == *"open at both ends"* ]]
    rate bt duel --games 2 --json | jq -e '.elo_ci == [null, null]'
    run -0 rate 'idler:{"do":"idle"}' arena --games 100
    [[ ${output//$'\n'/ } == *" or lower)"*"lost every game"*"go by the interval"* ]]
}

@test "an outside program is rated, and its forfeits are told" {
    "$SKIRMISH" new agent bot
    rate bot duel --agent 'bot=python3 bot.py' --games 40 --json | jq -e '.games == 40 and .forfeits == 0'
    rate bot duel --agent 'bot=true' --games 4 --json | jq -e '.forfeits == 4 and .level == null'
}

@test "a lineup that changes stats or the roster is refused before any game" {
    run -2 rate bt,all.max_health=500
    [[ $output == *"all.max_health=500"* ]]
    run -2 rate no-healer arena
    [[ $output == *"a roster of"* ]]
    [ ! -e results ]
    rate bt,all.think=0.5 duel --games 2
}

@test "it counts each game once, as played or as stored, over all rounds" {
    run -0 "$SKIRMISH" rate bt arena duel --games 79
    [[ $output == 'Played 80 games in '*'; 0 were in'* ]]
    run -0 "$SKIRMISH" rate bt arena duel --games 120
    [[ $output == 'Played 40 games in '*'; 80 were in'* ]]
    [ "$(sql results/skirmish.db 'SELECT count(*) FROM games')" = 120 ]
}
