#!/usr/bin/env bats
# Sweeps and the other experiments.

load ../support/lab

json() {
    "$SKIRMISH" "$@" --quiet --json --log results
}

games() {
    sql "$1" 'SELECT e.red, e.blue, seed, number, hash FROM games JOIN epochs AS e USING (epoch)' | sort
}

# Two armed types a side on open ground, and brains whose worth is known: `shy` fights only when
# `nerve` is above 0.7, `left` only with a soldier, and `right` only with a scout.
make_known_odds() {
    local row='"................"' agents='"spawn": "scatter", "agents": [{"type": "soldier"}, {"type": "scout"}]'
    echo "{\"map\": [$row, $row, $row, $row, $row], \"time_limit\": 20,
           \"red\": {\"base\": [4, 2], $agents}, \"blue\": {\"base\": [12, 2], $agents}}" |
        jq '.red.set = {all: {damage: 30, range: 12, max_health: 100}} | .blue.set = .red.set' >open.json
    echo '{"do": "attack(nearest_enemy)"}' >brave.json
    echo '{"note": "mine", "params": {"nerve": {"value": 0.4, "range": [0, 1]}},
           "if": "nerve > 0.7", "do": "attack(nearest_enemy)"}' >shy.json
    echo '{"if": "is(self, soldier)", "do": "attack(nearest_enemy)"}' >left.json
    echo '{"if": "is(self, scout)", "do": "attack(nearest_enemy)"}' >right.json
}

@test "a sweep's points are what compare finds, and are stored with their settings" {
    json sweep arena --ai bt --ai fsm --vary types.tank.damage=20:40:20 --vary ai.flee_below=0.1,0.5 \
        --games 8 --db a.db --baseline types.tank.damage=40 >sweep.json
    jq -e '.games == 32 and ([.points[] | select(.baseline)][0].values
           == {"types.tank.damage": 40, "ai.flee_below": 0.1})' sweep.json
    json compare arena --ai 'bt(flee_below=0.5)' --ai 'fsm(flee_below=0.5)' \
        --set types.tank.damage=20 --games 8 --db a.db >compare.json
    [ "$(jq -c '.matchups[0] | [.score, .ci]' compare.json)" = "$(jq -c '.points[2] | [.score, .ci]' sweep.json)" ]
    [ "$(sql a.db 'SELECT count(*) FROM games')" = 32 ]
    [ "$(sql a.db "SELECT count(*) FROM settings WHERE path = 'ai.flee_below' AND value = 0.5")" = 4 ]
    [ -s results/sweep/heat-1.svg ] && [ -s results/sweep/curve-2.svg ] && [ -s results/sweep/gaps.csv ]
}

@test "a sweep shows a known change of score and of the gap, and none where there is none" {
    make_known_odds
    jq '.if = "1"' shy.json >bold.json
    json sweep open --ai bold --ai shy --against brave --vary ai.nerve=0,0.5,1 --games 60 >s.json
    jq -e '[.points[] | select(.lineup == "shy")] | .[0].score == 0 and .[1].gain.p_holm == 1
           and .[2].gain.value == 0.5 and .[2].gain.p_holm < 0.01
           and .[1].gap_change.value == 0 and .[2].gap_change.p_holm < 0.01' s.json
}

@test "a sweep's shards merge into the whole" {
    sweep=(sweep duel --vary 'red.all.damage=5,20' --games 9)
    json "${sweep[@]}" --shard 1/2 --db 1.db
    json "${sweep[@]}" --shard 2/2 --db 2.db
    json "${sweep[@]}" --db whole.db
    "$SKIRMISH" merge 1.db 2.db --db merged.db
    [ "$(games merged.db)" = "$(games whole.db)" ]
}

@test "tune finds a known gain, and judges it on seeds that the search never had" {
    make_known_odds
    json tune open --ai shy --against brave --budget 900 --games 60 --db a.db --save out/tuned.json >t.json
    jq -e '.params.nerve > 0.7 and .before.score == 0 and .gain.value == 0.5 and .gain.p < 0.01
           and .search_games <= 900 and .games == .search_games + 120' t.json
    jq -e --slurpfile t t.json '.note == "mine" and .params.nerve.value == $t[0].params.nerve' out/tuned.json
    [ "$(sql a.db 'SELECT sum(games) FROM epochs WHERE seed = 1')" = 120 ]
    json compare open --ai out/tuned.json --ai brave --games 60 --db a.db
    [ "$(sql a.db 'SELECT sum(games) FROM epochs WHERE seed = 1')" = 120 ]
}

@test "draft gives each role the brain that is known to suit it, and writes a lineup that plays" {
    make_known_odds
    json draft open --ai left --ai right --budget 600 --games 120 --switch 'time > 1' >d.json
    jq -e '.winner == {soldier: "left", scout: "right"} and (.switch.helps | not)
           and all(.pure[], .swaps[]; .gain.value < 0 and .gain.p_holm < 0.05)' d.json
    mkdir elsewhere && cd elsewhere
    json compare ../open.json --ai ../results/draft/drafted.json --ai ../brave.json --games 20 |
        jq -e '.matchups[0].score == 0.5'
}

@test "draft finds a switch that is known to help" {
    make_known_odds
    echo '{"if": "time < 1.5", "do": "attack(nearest_enemy)"}' >early.json
    echo '{"if": "time >= 1.5", "do": "attack(nearest_enemy)"}' >late.json
    json draft open --ai early --ai late --against brave --budget 3000 --games 200 \
        --switch 'time >= 1.5' --switch 'time < 1' >d.json
    jq -e '.switch | .helps and .to == "late" and .if == "time >= 1.5"' d.json
    jq -e '.switches[0].if == "time >= 1.5"' results/draft/drafted.json
}

@test "killed and run again with other jobs, each ends with the games and answer of an unbroken run" {
    make_known_odds
    for words in 'sweep open --ai shy --vary ai.nerve=0:1:0.1 --games 300' \
        'tune open --ai shy --against brave --budget 2500 --games 20' \
        'draft open --ai left --ai right --ai brave --budget 2500 --games 20'; do
        read -ra command <<<"$words"
        rm -f ./*.db*
        json "${command[@]}" --db whole.db --jobs 1 >whole.json
        "$SKIRMISH" "${command[@]}" --log results --db killed.db --jobs 2 >/dev/null 3>&- &
        wait_for_games killed.db 0
        kill -9 $! || true
        wait $! || true
        json "${command[@]}" --db killed.db --jobs 3 | cmp - whole.json
        [ "$(games killed.db)" = "$(games whole.db)" ]
    done
}

@test "a file says the same as options, finds what lies beside it, and yields to the command line" {
    mkdir paper && (cd paper && make_known_odds)
    echo '{"note": "figure 2", "command": "sweep", "scenarios": ["open"], "ai": "shy",
           "against": [{"default": "brave"}], "vary": {"ai.nerve": [0.5, 1], "time_limit": "10:20:10"},
           "set": {"types.soldier.speed": 2}, "games": 1000, "seed": "18446744073709551615"}' >paper/e.json
    json sweep --file paper/e.json --games 4 --db a.db >a.json
    "$SKIRMISH" verify --current --db a.db
    (cd paper && json sweep open --ai shy --against brave --vary ai.nerve=0.5,1 --vary time_limit=10,20 \
        --set types.soldier.speed=2 --games 4 --seed -1) | cmp - a.json
    echo '{"scenarios": "duel", "ai": ["bt", "fsm"], "games": 4, "measures": true}' >c.json
    json compare --file c.json | jq -e '.matchups[0] | .pairs == 2 and has("measures")'
}

@test "the manual's file runs, and a lineup that is written out in it is swept like a typed one" {
    awk '/^```json/ {on = 1; next} /^```/ {on = 0} on' "$BATS_TEST_DIRNAME/../../../docs/guides/experiments.md" >f.json
    json sweep --file f.json --games 2 --db a.db
    json sweep --file f.json --games 2 --db b.db --ai bt --ai fsm,healer=bt
    local games='SELECT hash FROM games ORDER BY 1'
    [ "$(sql a.db "$games")" = "$(sql b.db "$games")" ]
}

@test "bad input is refused before any game, and --dry-run only counts" {
    refused() {
        run -2 "$SKIRMISH" "${@:2}" --db never.db
        [[ $output == *"$1"* ]]
    }
    refused 'no option "--shard"' tune arena --ai bt --shard 1/2
    refused 'no option "--shard"' draft arena --shard 1/2
    refused 'did you mean "flee_below"' tune arena --ai bt --param flee_belwo
    refused 'nothing to tune' tune arena --ai control-bt
    refused 'at least' tune arena --ai bt --budget 10
    refused 'outside the range' sweep arena --ai bt --vary ai.flee_below=0,2
    refused 'LOW:HIGH:STEP' sweep arena --vary time_limit=10:20
    refused 'affects nothing' sweep duel --vary types.healer.speed=1,2
    refused 'as in --ai bt;' tune arena --ai 'bt(x=1)'
    refused '--role: no agent has the type or name "soldeir"; did you' draft arena --role soldeir
    [ "${#lines[@]}" = 1 ]
    json draft arena --role Soldier2 --role tank --dry-run --db never.db
    refused 'the same brain' draft arena --ai bt --ai BT
    echo '{"scenarios": ["arena"], "gaems": 4, "plugin": "x.so", "seed": 18446744073709551615}' >e.json
    refused 'did you mean "games"' compare --file e.json
    [[ $output == *"never runs code"* && $output == *"put it in quotes"* ]]
    json sweep arena --vary time_limit=10:50:10 --games 7 --dry-run --db never.db | jq -e '.games == 35'
    [ ! -e never.db ]
}

@test "a sweep of one squad names no opponent" {
    run -0 "$SKIRMISH" sweep mining --vary time_limit=1,2 --games 2 --log results --quiet
    [[ $output == *Score* && $output != *'against bt'* ]]
}
