#!/usr/bin/env bats
# shellcheck disable=SC2154 # `run --separate-stderr` sets stderr
# What results say of who played, and what scripts can expect of them.

load ../support/lab

# skirmish COMMAND [ARGUMENT]...
skirmish() {
    "$SKIRMISH" "$@" --db t.db --log results --jobs 1
}

holds() {
    jq --exit-status --slurp "length == 1 and (.[0] | $1)" >/dev/null
}

# Two brains with one file name, of which v2's wins every duel.
write_versions() {
    mkdir v1 v2
    echo '{"do": "idle"}' >v1/x.json
    echo '{"params": {"far": {"value": 50, "range": [40, 60]}},
           "if": "distance(nearest_enemy) < far", "do": "attack(nearest_enemy)"}' >v2/x.json
}

@test "files of one name are told apart, whichever was stored first" {
    write_versions
    for first in v1 v2; do
        rm -f t.db
        play t.db duel --games 1 --red $first/x.json
        skirmish compare duel --ai v2/x.json --ai v1/x.json --games 40 --json >out.json
        holds '(.verdict[0] | startswith("v2/x.json beats v1/x.json (")) and
               [.standings[].lineup] == ["v2/x.json", "v1/x.json"]' <out.json
        holds ".lineups[] | select(.typed == \"$first/x.json\") | .label == \"x\"" <out.json
        skirmish compare duel --ai v2/x.json --ai random --games 2 --json | holds '.matchups[0].a == "x"'
        skirmish compare duel --ai v2/x.json --against v1/x.json --side blue --games 2 --json |
            holds '.matchups[0] | .a == "v2/x.json" and .b == "v1/x.json"'
        run -0 skirmish run duel --red v1/x.json --blue v2/x.json --games 5
        [[ $output =~ blue\ +v2/x.json\ +5\  ]]
        [[ $output == *"In t.db, $first/x.json has the label x."* ]]
    done
    run -0 "$SKIRMISH" contrast 1 2 --db t.db --side blue
    [[ $output == *"Epoch 2 is x#2 (from v1/x.json) against x (from v2/x.json) in duel."* ]]
}

@test "experiments tell files of one name apart" {
    write_versions
    skirmish sweep duel --ai v1/x.json --ai v2/x.json --vary time_limit=30 --games 2 --json |
        holds '[.points[] | [.lineup, .score]] == [["v1/x.json", 0], ["v2/x.json", 1]]'
    run -0 skirmish sweep duel --ai v1/x.json --against v2/x.json --vary time_limit=30 --games 2
    [[ $output == *"Score against v2/x.json"* && $output == *"The score of v1/x.json"* ]]
    run -0 skirmish tune duel --ai v2/x.json --against v1/x.json --budget 100 --games 2
    [[ $output == *"The brain was v2/x.json, and it played against v1/x.json."* ]]
    run -0 skirmish draft duel --ai v1/x.json --ai v2/x.json --against random --budget 100 --games 2
    [[ $output == *"soldier=v2/x.json"* ]]
}

@test "a report says which file is which, and which changes stats" {
    write_versions
    skirmish compare duel --ai v2/x.json --ai v1/x.json --ai big:bt,all.max_health=500 --games 2
    "$SKIRMISH" report --db t.db --out out
    grep -q 'x (from v2/x.json) and x#2 (from v1/x.json)' out/index.html
    grep -q 'big has all.max_health=500' out/index.html
}

@test "scenarios of one name are told apart" {
    mkdir a b
    echo '{"extends": "duel", "time_limit": 1}' >a/s.json
    echo '{"extends": "duel", "time_limit": 2}' >b/s.json
    echo '{"suite": ["b/s.json", "a/s.json"]}' >both.json
    skirmish run both.json --games 1 --json |
        holds '[.runs[] | [.scenario[-8:], .mean_seconds]] == [["b/s.json", 2], ["a/s.json", 1]]'
    skirmish compare a/s.json b/s.json --ai bt --ai fsm --games 2 --json |
        holds '[.matchups[].scenario] == ["a/s.json", "b/s.json"]'
}

@test "a verdict says when lineups differ in stats or roster, and only then" {
    verdict() {
        skirmish compare duel --games 2 --json "$@" | jq -r '.verdict[] | select(test("differ in"))'
    }
    local big=big:bt,all.max_health=500 says='so this compares more than brains'
    echo '{"default": "bt", "agents": [{"type": "scout", "count": 2}, {"type": "tank"}]}' >three.json
    echo '{"default": "bt", "agents": [{"type": "soldier", "damage": 99}]}' >hard.json
    [ "$(verdict --ai bt --ai $big)" = "The lineups differ in stats, $says: big has all.max_health=500." ]
    [ "$(verdict --ai three.json --ai bt)" = \
        "The lineups differ in roster, $says: three has a roster of 2 scout + 1 tank." ]
    [[ $(verdict --ai hard.json --ai bt) == *"stats and roster"*"soldier.damage=99"* ]]
    [[ $(verdict --ai bt --against $big --side red) == *"big has"* ]]
    [ -z "$(verdict --ai bt --ai fsm --against $big --side red)" ]
    [ -z "$(verdict --ai fsm,all.max_health=500 --ai $big)" ]
    [ -z "$(verdict --ai bt --ai bt,all.pathfinder=astar,all.think=1)" ]
    rm t.db
    skirmish run duel --games 2 --red $big | grep -q "big has all.max_health=500"
    play t.db duel --games 2 --red bt --seed 2
    "$SKIRMISH" contrast 1 2 --db t.db | grep -q "big has all.max_health=500"
    skirmish sweep duel --ai bt --ai $big --vary time_limit=3 --games 2 | grep -q "big has all.max_health=500"
}

@test "run gives each type's figures to --json and --expect" {
    skirmish run arena --games 6 --json >out.json
    sql -json t.db "SELECT squad, type, count(*) / 6 AS count, avg(survived) AS survives,
            avg(damage_dealt) AS deals, avg(damage_taken) AS takes, avg(healing_given) AS heals,
            1.0 * sum(hits) / sum(shots) AS hits, 1.0 * sum(stuck_ticks) / sum(ticks) AS stuck,
            1.0 * sum(dither_ticks) / sum(ticks) AS dithers
        FROM agents GROUP BY 1, 2" >rows.json
    jq -e --slurpfile rows rows.json '([.types[][]] | length) == ($rows[0] | length) and
        ([$rows[0][] as $row | .types[$row.squad][$row.type] | to_entries[] |
          .value == $row[.key] or (.value - $row[.key] | fabs) < 0.01] | length > 14 and all)' out.json
    local deals
    deals=$(jq .types.blue.tank.deals out.json)
    run -0 skirmish run arena --games 6 --expect "abs(blue.tank.deals - $deals) < 0.01"
    run -3 --separate-stderr skirmish run arena --games 6 --quiet --expect 'red.tank.count > 7'
    [ "$stderr" = "--expect 'red.tank.count > 7' is false of arena: red.tank.count = $(jq .types.red.tank.count out.json)" ]
    run -2 skirmish run arena --expect 'red.tnk.deals > 0'
    [[ $output == *'did you mean "red.tank.deals"'* ]]
}

@test "--expect holds of every point of a sweep" {
    sweep() {
        skirmish sweep duel --vary red.all.damage=0,100 --games 30 --quiet --expect "$@"
    }
    run -2 sweep 'gain.valu > 0'
    [ ! -e t.db ]
    run -0 sweep 'score > 2' --dry-run
    run -0 sweep 'baseline or gain.value > 0.5 and gain.p_holm < 0.05'
    run -0 sweep '(score > 0.5) == (red.all.damage == 100)'
    run -3 --separate-stderr sweep 'score > 0.5'
    [[ $stderr == *" at red.all.damage=0: score = 0" ]]
}

@test "--expect holds of a contrast's measures" {
    play t.db duel --games 30 --red stand-and-fire,all.aim=1
    play t.db duel --games 30 --red stand-and-fire,all.aim=0.3 --seed 2
    run -0 "$SKIRMISH" contrast 1 2 --db t.db --expect 'accuracy.a > accuracy.b and accuracy.p_holm < 0.05'
    run -3 "$SKIRMISH" contrast 2 1 --db t.db --expect 'accuracy.effect > 0'
    [[ $output == *"false of epochs 2 and 1: accuracy.effect = -"* ]]
    run -2 "$SKIRMISH" contrast 1 2 --db t.db --expect 'acuracy.p < 1'
}

@test "a slow run's rate has a fitting unit" {
    run -0 skirmish run duel --games 1 --set time_limit=0.1
    [[ $output =~ \([1-9][0-9.]*(\ [kM])?\ agent-ticks\ a\ second ]]
}

@test "check says in one line that a foreign file is not ours" {
    echo '{"compressionlevel": -1, "height": 2, "width": 2, "infinite": false, "layers": [{"data": [1]}],
           "orientation": "orthogonal", "tiledversion": "1.10", "tilesets": [], "type": "map"}' >tiled.json
    echo '<?xml version="1.0"?><map version="1.10"></map>' >tiled.tmx
    echo '<root BTCPP_format="4"><Script code="{x}"/></root>' | tee tree.xml >tree.json
    echo '{"name": "x", "version": "1", "scripts": {"test": "t"}, "dependencies": {}}' >package.json
    echo '[1, 2]' >list.json
    echo 'Some notes' >notes.txt
    printf '\x89PNG\0\0' >picture.png
    for file in *.*; do
        run -2 --separate-stderr "$SKIRMISH" check --json "$file"
        holds '.files[0] | .kind == null and (.errors | length == 1 and (.[0] | test("not a Skirmish file")))' <<<"$output"
    done
    for faulty in '{"healer": 3}' '{"sniper": "utilty"}' '{"sequnce": [{"do": "idle"}]}' '{"map": 1}' '{"do":'; do
        echo "$faulty" >ours.json
        run -2 "$SKIRMISH" check ours.json
        [[ $output != *"not a Skirmish file"* ]]
    done
}
