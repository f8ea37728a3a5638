#!/usr/bin/env bats
# `evolve`: what it finds, what it writes, and that it repeats and resumes.

load ../support/lab

# Two a side within range of each other, so that games are short and any attack beats `sleep`.
make_range() {
    local row='"................"' agents='"spawn": "scatter", "agents": [{"type": "soldier"}, {"type": "scout"}]'
    echo "{\"map\": [$row, $row, $row, $row, $row], \"time_limit\": 12,
           \"red\": {\"base\": [4, 2], $agents}, \"blue\": {\"base\": [12, 2], $agents}}" |
        jq '.red.set = {all: {damage: 40, range: 14, max_health: 100}} | .blue.set = .red.set' >range.json
    echo '{"do": "idle"}' >sleep.json
    echo '{"do": "attack(nearest_enemy)"}' >brave.json
}

evolve() {
    "$SKIRMISH" evolve "$@" --quiet --json --log results
}

@test "each method learns to attack, within its limits, in a file that passes check" {
    make_range
    local method
    for method in bt fsm decision_tree utility rules; do
        evolve range --method "$method" --against sleep --budget 600 --games 40 --max-nodes 6 \
            --save mine.json >e.json
        jq -e '.score > 0.9 and .games <= 600 and .nodes <= 6 and .saved == "mine.json"
               and .curve[-1].games == .games
               and any(.parts[]; (.action | startswith("attack")) and (.name | startswith("attack")))' e.json
        jq -e --arg method "$method" '.method == $method' mine.json
        [ "$("$SKIRMISH" check mine.json 2>&1)" = 'mine.json: ok: brain' ]
    done
}

@test "its score is compare's on the same stored games, and the search's games are not stored" {
    make_range
    evolve range --method rules --against brave --budget 400 --games 40 --save mine.json --db a.db >e.json
    local stored
    stored=$(sql a.db 'SELECT count(*) FROM games')
    ((stored < 200))
    "$SKIRMISH" compare range --ai mine --ai brave --games 40 --db a.db --log results --json --quiet >c.json
    [ "$(jq -c '.matchups[0] | [.score, .ci]' c.json)" = "$(jq -c '[.score, .ci]' e.json)" ]
    [ "$(sql a.db 'SELECT count(*) FROM games')" = "$stored" ]
}

@test "a seed gives one brain on any number of threads, and after a kill at any byte" {
    make_range
    local command=(evolve range --method fsm --budget 2000 --games 8 --log results)
    "$SKIRMISH" "${command[@]}" --jobs 1 --db a.db --save a.json >out.txt
    grep -q 'pool of opponents also had' out.txt
    "$SKIRMISH" "${command[@]}" --jobs 3 --db b.db --save b.json
    cmp a.json b.json
    cmp a.db-searches/* b.db-searches/*
    truncate -s 33333 b.db-searches/*
    run -0 "$SKIRMISH" "${command[@]}" --db b.db --save c.json
    [[ $output =~ Played\ [1-9][0-9]{2}\ games ]]
    cmp a.json c.json
    cmp a.db-searches/* b.db-searches/*
    run -0 "$SKIRMISH" "${command[@]}" --db b.db --save c.json
    [[ $output == *"Played 0 games"* ]]
}

@test "on a suite it learns each mission, and gives one brain on any number of threads" {
    make_range
    # Here shots do no harm, and only standing in the zone scores.
    jq '.objective = {type: "hold", win_at: 3} | .props = [{tags: ["zone"], at: [8, 2], radius: 1}]
        | .red.set.all += {damage: 0.001, max_ammo: 1000} | .blue.set = .red.set' range.json >hill.json
    local command=(range hill --method decision_tree --from brave --against sleep --budget 1500 --games 40)
    evolve "${command[@]}" --jobs 1 --db a.db --save a.json >e.json
    jq -e '.before.score < 0.8 and all(.scenarios[]; .score > 0.9)' e.json
    evolve "${command[@]}" --jobs 3 --db b.db --save b.json
    cmp a.json b.json
}

@test "--from mends a brain of any method, and prunes what never runs" {
    make_range
    echo '{"method": "rules", "params": {"late": 99}, "rules": [
           {"if": "time > late", "do": "wander"}, {"name": "doze", "do": "idle"}]}' >shy.json
    local method
    for method in rules utility; do
        evolve range --method $method --from shy --against sleep --budget 1500 --games 40 --save mine.json >e.json
        jq -e '.before.score == 0.5 and .score > 0.9 and .gain.value > 0.4' e.json
        run -1 grep -E 'late|wander' mine.json
    done
}

@test "--from searches round a brain that names no action, such as a network" {
    make_range
    echo '{"method": "playback", "spaces": {"actions": [{"do": "idle"}]}}' >still.json
    echo '{"if": "ammo > 0"}' >asks.json
    local start
    for start in still asks; do
        evolve range --method rules --from $start --against sleep --budget 400 --games 20 |
            jq -e '.before.score == 0.5 and .score > 0.9'
    done
    evolve range --method bt --from neural --against brave --budget 100 --games 8 --save mine.json >e.json
    jq -e --slurpfile mine mine.json '([.parts[] | select(.action == "neural")] | length) ==
        ([$mine[0] | .. | .weights? // empty] | length) and (.parts | length) > 0' e.json
}

@test "--from makes a search an option of a utility brain, though both have for_each" {
    make_range
    echo '{"method": "search", "for_each": "agent", "budget": 0, "portfolio": [{"do": "attack(nearest_enemy)"}]}' >s.json
    evolve range --method utility --from s.json --against sleep --budget 100 --games 2 | jq -e '.before.score == 1'
}

@test "it finds a scenario's own ability, for one side of an uneven game" {
    make_range
    jq '.abilities = {zap: {damage: 100, range: 14}} | .types = {wizard: {abilities: ["zap"]}}
        | .blue.agents = [{type: "wizard"}] | .blue.set = {all: {damage: 0}}' range.json >tower.json
    evolve tower --method bt --side blue --against sleep --budget 800 --games 20 --db a.db --save mine.json >e.json
    jq -e '.score == 1' e.json
    grep -q 'use(zap' mine.json
    [ "$(sql a.db 'SELECT DISTINCT red FROM epochs')" = sleep ]
}

@test "an ability is aimed at what it affects, which may be a prop" {
    make_range
    jq '.abilities = {potion: {heal: 5}, zap: {damage: 1, range: 9, affects: "enemy"},
                      mend: {heal: 5, range: 9, affects: "ally"}, shove: {push: 1, range: 2},
                      smash: {range: 14, affects: "idol", remove: true, win: true}}
        | .types = {soldier: {abilities: (.abilities | keys)}} | .props = [{tags: ["idol"], at: [8, 0]}]
        | .red.set.all.damage = 0' range.json >temple.json
    evolve temple --method fsm --side red --against sleep --budget 600 --games 4 --save mine.json |
        jq -e '.score == 1 and any(.parts[]; .name == "use smash on the nearest idol")'
    jq -e '[.replace.aid[].text | select(startswith("use"))] | sort == ["use(mend, {ally})", "use(shove, {ally})",
        "use(shove, {enemy})", "use(smash, nearest(idol))", "use(zap, {enemy})", "use({ability})"]' \
        results/evolve/vocabulary.json
}

@test "a type may have a sense's name, also where a suite's other scenarios lack it" {
    make_range
    jq '.types = {speed: {}} | .red.agents[0].type = "speed" | .blue.agents = .red.agents' range.json >fast.json
    evolve fast --method rules --against sleep --budget 100 --games 2
    jq -e 'any(.replace.enemy_filter[]; .text == "enemy and is(it, {type})")' results/evolve/vocabulary.json
    evolve fast range --method rules --against sleep --budget 100 --games 4
    jq -e '[.replace.type[].text] | sort == ["scout", "soldier"]' results/evolve/vocabulary.json
}

@test "a plug-in's senses and actions join the vocabulary" {
    "$SKIRMISH" new plugin mine
    make -C mine CFLAGS=-O0
    make_range
    evolve range --method rules --against sleep --budget 100 --games 2 --plugin mine/mine.so
    jq -e '.replace | any(.action[]; .text == "back_away({thing})" and .weight == 1)
           and any(.situation[]; .text == "threat > {number}" and .weight == 1)' results/evolve/vocabulary.json
}

@test "a vocabulary file narrows and extends the search, and the page's own file changes nothing" {
    make_range
    local command=(range --method rules --against sleep --budget 400 --games 20)
    echo '{"note": "Unarmed.", "without": ["attack"]}' >v.json
    evolve "${command[@]}" --vocabulary v.json | jq -e '.score == 0.5'
    echo '{"replace": {"enemy": [{"text": "highest(it.x + {1..9}, enemy)", "name": "the east"}]}}' >v.json
    evolve "${command[@]}" --vocabulary v.json | jq -e 'any(.parts[]; .name == "attack the east")'
    evolve "${command[@]}" --save a.json
    cp results/evolve/vocabulary.json v.json
    evolve "${command[@]}" --save b.json --vocabulary v.json
    cmp a.json b.json
}

@test "a vocabulary file that the page would replace is refused before the search" {
    local command=(evolve duel --method rules --against bt --budget 100 --games 2)
    "$SKIRMISH" "${command[@]}"
    run -2 "$SKIRMISH" "${command[@]}" --db x.db --vocabulary results/evolve/vocabulary.json
    [[ $output == *"this command reads it"* && ! -e x.db ]]
    echo >>results/evolve/vocabulary.json
    run -2 "$SKIRMISH" "${command[@]}" --db x.db
    [[ $output == *vocabulary.json* && ! -e x.db ]]
}

@test "the brain's note names the scenario, and not its folder" {
    make_range
    evolve "$PWD/range.json" --method rules --against sleep --budget 100 --games 2 --save a.json
    jq -e '.note | contains(" for range, with seed 1")' a.json
}

@test "its page has the curve, the graph, the parts and a game, and a suite has a score for each" {
    make_range
    jq '.time_limit = 0.1' range.json >brief.json
    "$SKIRMISH" evolve brief range --method bt --against sleep --budget 500 --games 40 --json --quiet >e.json
    jq -e '.scenarios | map(.scenario) == ["brief", "range"] and .[0].score == 0.5 and .[1].score > 0.9' e.json
    cd results/evolve
    grep -q attack brain.svg
    grep -q 'Learning curve' learning.svg
    grep -q attack parts.csv
    [ -s "$(grep -o 'game-[0-9]*\.html' index.html)" ]
}

@test "every part of a large brain is weighed" {
    make_range
    jq -n '{method: "rules", rules: [range(40) | {"if": "time < \(. / 10 + 0.05)", do: "move_to(point(\(. % 9 + 1), 1))"}]}' >long.json
    evolve range --method rules --from long --against sleep --budget 100 --games 2 --save mine.json >e.json
    jq -e --slurpfile mine mine.json '(.parts | length) as $count | $count > 30
        and $count == ([$mine[0] | .. | .do? // empty] | length)' e.json
}

@test "bad input is refused before any game, with its cause" {
    local file message words
    while IFS='|' read -r file words message; do
        echo "$file" >v.json
        # shellcheck disable=SC2086 # several words
        run -2 "$SKIRMISH" evolve duel --db x.db --vocabulary v.json $words
        [[ $output == *"$message"* ]] || { echo "$output" && false; }
    done <<'END'
{}||needs a method
{}|--method fsn|did you mean "fsm"
{}|--method bt --budget 5|--budget
{}|--method bt --from bt --max-nodes 5|--max-nodes: bt has
{}|--method bt --from nobody|no brain "nobody"
{}|--method bt --from bt(flee_below=0.1)|give the brain alone
{}|--method bt --against nobody|nobody
{}|--method bt --shard 1/2|no option "--shard"
[]|--method bt|v.json
{"add": {"condtion": []}}|--method bt|did you mean "condition"
{"add": {"condition": ["helth < {1..9}"]}}|--method bt|did you mean "health"
{"add": {"condition": ["health < {9..1}"]}}|--method bt|add.condition[0]: a hole is
{"add": {"enemy": ["{enemy}"]}}|--method bt|can't hold {enemy}
{"add": {"action": ["use({ability})"]}}|--method bt|nothing in these scenarios fills
{"add": {"rule": ["attack(nearest_enemy)"]}}|--method bt|CONDITION -> ACTION
{"add": {"move": [{"text": "idle", "name": ""}]}}|--method bt|name: it is empty
{"without": ["flnak"]}|--method bt|no phrase has the word "flnak"
{"replace": {"action": []}}|--method bt|leaves no action
END
    [ ! -e x.db ] && [ ! -e x.db-searches ]
}
