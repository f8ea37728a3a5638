#!/usr/bin/env bats
# The `neural` method: its choices, its identity, and its weights in the database.

load ../support/lab

weights() {
    python3 -B "$BATS_TEST_DIRNAME/../support/weights.py" "$@"
}

# recurrent SEED [TENSOR]...: net.json, with a GRU and the default spaces.
recurrent() {
    weights net.safetensors "$@" fc1.weight=20x140 fc1.bias=20 fc2.weight=33x10 \
        rnn.weight_ih=30x20 rnn.weight_hh=30x10 rnn.bias_hh=30
    echo '{"method": "neural", "weights": "net.safetensors", "layers": ["fc1", "rnn", "fc2"],
           "activation": "relu", "pick": "draw"}' >net.json
}

# fixed KEYS: a network whose outputs are always 0, 50 and ln 3, and whose second action is masked.
fixed() {
    python3 - <<'END'
import json, math, struct
header = json.dumps({"weight": {"dtype": "F64", "shape": [3, 1], "data_offsets": [0, 24]}}).encode()
open("fixed.safetensors", "wb").write(
    struct.pack("<Q", len(header)) + header + struct.pack("<3d", 0, 50, math.log(3)))
END
    echo '{"method": "neural", "weights": "fixed", '"$1"', "spaces": {
           "ticks_per_step": 1, "observations": ["1"],
           "actions": [{"do": "idle"}, {"do": "explore", "if": "time < 0"}, {"do": "wander"}]}}' >fixed.json
}

# The percentage of its ticks in which it wanders.
wandering() {
    rm -f a.db
    play a.db duel --red fixed --blue '{"do": "idle"}' --games 8 --log all
    sql a.db "SELECT CAST(round(100.0 * sum(ticks * (action = 'wander')) / sum(ticks)) AS INT)
              FROM action_totals WHERE squad = 'red'"
}

@test "it picks the best allowed action, or draws by the softmax" {
    fixed '"pick": "best"'
    [ "$(wandering)" = 100 ]
    fixed '"pick": "draw"'
    [[ $(wandering) =~ ^7[3-7]$ ]]
    fixed '"pick": "draw", "temperature": 0.5'
    [[ $(wandering) =~ ^(89|90|91)$ ]]
}

@test "nested, it plays the same games at every vector width" {
    recurrent 1
    echo '{"method": "rules", "rules": [{"if": "enemies > 0", "use": "net"}, {"use": "bt"}]}' >both.json
    for isa in baseline avx2 avx512; do
        SKIRMISH_ISA=$isa play $isa.db arena --red both --blue bt --games 2
    done
    [ "$(contents baseline.db)" = "$(contents avx2.db)" ]
    [ "$(contents baseline.db)" = "$(contents avx512.db)" ]
}

@test "only the tensors that are used make its identity, and they are stored once" {
    recurrent 1
    play a.db duel --red net --blue bt --games 1
    recurrent 1 critic.weight=1x10
    play a.db duel --red bt --blue net --games 1
    [ "$(sql a.db "SELECT count(*) FROM definition_parts WHERE instr(json, 'base64')")" = 1 ]
    recurrent 2
    play a.db duel --red net --blue bt --games 1
    [ "$(sql a.db "SELECT count(*) FROM definition_parts WHERE instr(json, 'base64')")" = 2 ]
}

@test "stored games need no file" {
    recurrent 1
    play a.db arena --red net --blue bt --games 2
    rm net.json net.safetensors
    "$SKIRMISH" merge a.db --db b.db
    "$SKIRMISH" verify --db b.db
    run -0 "$SKIRMISH" explain 1 red.soldier1 10 --db b.db
    [[ $output == *"has output"*"chooses"* ]]
    "$SKIRMISH" fork 1 --tick 12 --save moment.json --db b.db
    play c.db moment.json --games 1
    "$SKIRMISH" verify --db c.db
}

@test "a wrong file or key is explained" {
    recurrent 1
    jq 'del(.activation)' net.json >bad.json
    run ! "$SKIRMISH" check bad.json
    [[ $output == *'add "activation"'* ]]
    jq '.spaces.enemies = 5' net.json >bad.json
    run ! "$SKIRMISH" check bad.json
    [[ $output == *'"fc1.weight" has the shape [20, 140]; it needs [20, 130]'* ]]
    jq '.weights = "net.json"' net.json >bad.json
    run ! "$SKIRMISH" check bad.json
    [[ $output == *'net.json: not a safetensors file'* ]]
    jq '.weights = "data:;base64,?"' net.json >bad.json
    run ! "$SKIRMISH" check bad.json
    [[ $output == *'and then base64'* ]]
}

# train FOLDER [OPTION]...: on a short duel, in which the learner must shoot nearly all the time to win.
train() {
    echo '{"extends": "duel", "time_limit": 11}' >short.json
    "$SKIRMISH" evolve short.json --method neural --against '{"do": "idle"}' --games 32 --quiet \
        --json --log results --db "$1/a.db" --out "$1" --save "$1/net.json" "${@:2}"
}

@test "evolve trains one network, whatever the threads and vectors, and resumes" {
    train a --budget 320 --jobs 1 >a.json
    jq -e '.games == 320 and .score > 0.85' a.json
    SKIRMISH_ISA=baseline train b --budget 320 --jobs 3
    cmp a/net.safetensors b/net.safetensors
    truncate --size 300K b/a.db-searches/*
    rm b/net.*
    train b --budget 320
    cmp a/net.safetensors b/net.safetensors
}

@test "evolve teaches a network with its own spaces to attack" {
    weights lazy.safetensors 1 0.weight=16x1 0.bias=16 2.weight=10x16
    echo '{"method": "neural", "weights": "lazy", "activation": "tanh", "pick": "draw", "spaces": {
           "observations": ["1"], "actions": [{"do": "move_to(base)"}, {"each": "directions", "do": "idle"},
           {"use": "bt"}]}}' >lazy.json
    train a --budget 1200 --from lazy.json | jq -e '.before.score < 0.7 and .score > 0.85'
}

@test "evolve rewards the way to an objective that it never reaches by chance" {
    weights lost.safetensors 1 0.weight=16x1 0.bias=16 2.weight=9x16
    echo '{"method": "neural", "weights": "lost", "activation": "tanh", "pick": "draw", "spaces": {
           "observations": ["1"], "actions": [{"each": "directions", "do": "move_to(base)"}, {"do": "occupy"}]}}' >lost.json
    jq -n '{extends: "duel", map: [range(5) | "." * 41], objective: {type: "hold", win_at: 1}, time_limit: 11,
            blue: {base: [37.5, 2.5], agents: [{type: "soldier", at: [37.5, 2.5]}]}}' >zone.json
    "$SKIRMISH" evolve zone.json --method neural --from lost.json --against '{"do": "idle"}' --budget 1600 \
        --games 32 --quiet --json --log results --db a.db --out a |
        jq -e '.before.score == 0.5 and .score > 0.85'
}

@test "a new network can use the scenario's abilities and props" {
    "$SKIRMISH" evolve lair --method neural --against bt --budget 100 --games 2 --quiet --log results --db a.db --out a
    jq -e '[.spaces.actions[].do] | any(startswith("use(potion,")) and any(startswith("collect("))' a/neural-evolved.json
}

@test "a new network has actions for as many abilities as a scenario can have" {
    jq -n '[range(32) | "spell\(.)"] as $spells | {extends: "duel", time_limit: 2,
           abilities: ($spells | map({(.): {heal: 1}}) | add), types: {soldier: {abilities: $spells}}}' >spells.json
    "$SKIRMISH" evolve spells.json --method neural --against bt --budget 100 --games 2 --quiet --log results --db a.db --out a
    jq -e '[.spaces.actions[].do | select(test("spell.*self"))] | length == 32' a/neural-evolved.json
}

@test "evolve trains the same network whatever the scale of health and damage" {
    for health in 100 10000; do
        jq -n --argjson health "$health" \
            '{extends: "micro-3m", types: {marine: {max_health: $health, damage: ($health / 5)}}}' >scaled.json
        "$SKIRMISH" evolve scaled.json --method neural --against bt --budget 100 --games 2 --quiet --log results \
            --db a.db --out "$health"
    done
    # Only rounding differs.
    /usr/bin/python3 -c '
import array, sys
files = [open(path, "rb").read() for path in sys.argv[1:]]
a, b = (array.array("f", data[8 + int.from_bytes(data[:8], "little"):]) for data in files)
gap = sum(abs(x - y) for x, y in zip(a, b, strict=True)) / len(a)
assert gap < 1e-4, gap' {100,10000}/neural-evolved.safetensors
}

@test "a network that is trained further keeps no parameter that only its temperature used" {
    "$SKIRMISH" new brain mine --method neural
    train a --budget 100 --from mine.json
    run -0 "$SKIRMISH" check a/net.json
    [[ $output != *warning* ]]
}

@test "evolve says what it can't train" {
    recurrent 1
    run ! train a --from net.json
    [[ $output == *"it has a GRU"* ]]
    run ! train a --from bt
    [[ $output == *'whose own "method" is "neural"'* ]]
    run ! train a --max-nodes 5
    [[ $output == *"--max-nodes means nothing"* ]]
}
