#!/usr/bin/env bats
# `skirmish compare`.

bats_require_minimum_version 1.5.0

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

compare() {
    "$SKIRMISH" compare --db t.db --log results --quiet "$@"
}

# Fails unless jq finds the condition true of the JSON on standard input.
holds() {
    jq --exit-status --slurp "length == 1 and (.[0] | $1)" >/dev/null
}

# Two lineups whose odds in a duel are close, and known to differ.
UNEVEN=(--ai 'sharp:stand-and-fire' --ai weak.json)

write_weak() {
    echo '{"default": "stand-and-fire", "set": {"all.aim": 0.7}}' >weak.json
}

@test "by default the four methods play a round robin" {
    compare arena --games 4 --json >out.json
    holds '[.matchups[] | .a + " " + .b] == ["bt fsm", "bt decision_tree", "bt utility",
            "fsm decision_tree", "fsm utility", "decision_tree utility"]' <out.json
    holds 'all(.matchups[]; .scenario == "arena" and .pairs == 2 and .ci[0] <= .score and
               .score <= .ci[1] and .p <= .p_holm and .wins + .draws + .losses == 4)' <out.json
    holds '(.standings | length) == 4 and ([.standings[].elo] | add | fabs) < 0.01' <out.json
    [ "$(sqlite3 t.db 'SELECT count(*) FROM games')" = 24 ]
}

@test "R finds the same intervals, p, Wilcoxon tests and ratings" {
    command -v Rscript >/dev/null || skip "R is not installed"
    write_weak
    echo '{"default": "stand-and-fire", "set": {"all.aim": 0.85}}' >middling.json
    echo '{"extends": "duel", "time_limit": 4}' >small.json
    for games in 12 120; do
        rm -f t.db
        compare duel small.json "${UNEVEN[@]}" --ai middling.json --games "$games" --measures --json >out.json
        sqlite3 -csv -header t.db "SELECT scenario, red, blue, winner, games.ticks AS ticks,
                total(damage_dealt * (squad = 'red')) AS red_damage,
                total(damage_dealt * (squad = 'blue')) AS blue_damage
            FROM games JOIN agents USING (game) GROUP BY game ORDER BY number" >games.csv
        jq -r '"scenario,a,b,score,low,high,p,p_holm,damage_p", (.matchups[] |
               [.scenario, .a, .b, .score, .ci[], .p, .p_holm, .measures.damage.p] | @csv)' \
            out.json >matchups.csv
        jq -r '"a,b,score,low,high,p,p_holm",
               (.overall[] | [.a, .b, .score, .ci[], .p, .p_holm] | @csv)' out.json >overall.csv
        jq -r '"lineup,score,low,high,elo,elo_low,elo_high",
               (.standings[] | [.lineup, .score, .ci[], .elo, .elo_ci[]] | @csv)' out.json >standings.csv
        Rscript "$BATS_TEST_DIRNAME/../support/compare.R"
    done
}

@test "the result covers exactly the games asked for, whatever else is stored" {
    write_weak
    compare duel "${UNEVEN[@]}" --games 20 --json | jq .matchups >first.json
    compare duel "${UNEVEN[@]}" --games 60 >/dev/null
    compare duel "${UNEVEN[@]}" --games 20 --json | jq .matchups | cmp - first.json
    compare duel "${UNEVEN[@]}" --games 60 --shard 2/3 --json | holds '.matchups[0].pairs == 10'
    compare duel "${UNEVEN[@]}" --games 2 --shard 2/3 --json | holds '.matchups == []'
}

@test "the text gives standings, the matrix and a verdict" {
    run -0 compare arena --ai bt --ai random --ai fsm --games 40
    [[ ${lines[0]} == "arena: 120 games in swapped pairs, seed 1; "* ]]
    [[ $output == *"Standings"*"3  random"*"each row against each column"*"Matchups"* ]]
    [[ $output != *nan* && $output != *inf* ]]
}

@test "a lineup against itself, two games, and a game without chance" {
    compare arena --ai bt --ai bt --games 20 --json |
        holds '(.matchups[0] | .score == 0.5 and .p == 1 and .ci[1] > 0.6) and
               (.verdict[0] | contains("identical games"))'
    compare arena --ai bt --ai random --games 2 --json |
        holds '.matchups[0] | .ci == [0, 1] and .p == 1 and (.elo | type) == "number"'
    echo '{"do": "idle"}' >still.json
    echo '{"default": "stand-and-fire", "set": {"all.accuracy": 1}}' >sure.json
    compare duel --ai sure.json --ai still --games 20 --json |
        holds '.matchups[0] | .deterministic and .score == 1 and .ci == null and .p == null'
}

@test "several scenarios are reported apart and together" {
    compare duel yardstick-5v5 --ai control-bt --ai random --games 10 --json |
        holds '[.matchups[].scenario] == ["duel", "yardstick-5v5"] and .overall[0].pairs == 5 and
               (.overall[0].score - ([.matchups[].score] | add / 2) | fabs) < 1e-6'
}

@test "in a gauntlet each lineup meets only the opponent" {
    compare arena --against random --ai bt --ai fsm --games 4 --json |
        holds '[.matchups[] | .a + " " + .b] == ["bt random", "fsm random"]'
}

@test "a pool ranks candidates by their games against all of it" {
    local pool=(duel --against random --against stand-and-fire)
    write_weak
    compare "${pool[@]}" --ai sharp:stand-and-fire,all.aim=1 --ai weak.json --games 200 --json >out.json
    holds '[.matchups[] | .a + " " + .b] ==
           ["sharp random", "sharp stand-and-fire", "weak random", "weak stand-and-fire"]' <out.json
    # The lead for each game number, from the stored games.
    sqlite3 t.db "SELECT sum(iif('sharp' IN (red, blue), 1, -1) * iif(winner = 'draw', 0.5,
            (winner = 'red') = (red IN ('sharp', 'weak')))) / 4.0 FROM games GROUP BY number" >leads
    jq -e --slurpfile x leads '($x | add / 100) as $mean | ($x | map(pow(. - $mean; 2)) | add / 9900 | sqrt) as $se |
        .leads[0] | (.value - $mean | fabs) < 1e-6 and ((.ci[1] - .ci[0]) / (3.92 * $se) | . > 0.9 and . < 1.2)' out.json
    holds '.verdict[0] == "The pool is random and stand-and-fire." and
           (.verdict[3] | startswith("sharp does better than weak (a lead of "))' <out.json
    compare "${pool[@]}" --side red --ai weak.json --ai bt --games 5 --json |
        holds '[.matchups[].scenario] == ["duel against random", "duel against stand-and-fire"] and .games == 20'
    run -2 compare "${pool[@]}" --against again:random --ai bt
    [[ $output == *"are the same lineup"* ]]
}

@test "--expect tests a pool's leads" {
    local pool=(duel --against random --against stand-and-fire --games 200) lead
    local sharp=sharp:stand-and-fire,all.aim=1
    write_weak
    lead=$(compare "${pool[@]}" --ai $sharp --ai weak.json --json | jq '.leads[0].value')
    compare "${pool[@]}" --ai $sharp --ai weak.json --expect 'pairs == 100' \
        --expect "abs(lead - $lead) < 0.0001 and lead.ci_low > 0 and lead.ci_high > lead and lead.p_holm < 0.05"
    run -3 compare "${pool[@]}" --ai weak.json --ai $sharp --expect 'lead > 0'
    [[ $output == *"is false of weak and sharp against the pool: lead = -0."* ]]
    run -2 compare "${pool[@]}" --ai weak.json --ai $sharp --expect 'lead > 0 or score > 0'
    [[ $output == *"give each its own --expect"* ]]
    run -2 compare "${pool[@]}" --ai weak.json --expect 'lead > 0'
    [[ $output == *"a lead needs several --ai"* ]]
}

@test "candidates that play a pool alike are not sent for more games" {
    compare arena --against bt --against random --ai control-bt --ai control-fsm --games 6 --json |
        holds '.verdict[-1] | endswith("they played identical games.")'
}

@test "against a pool, more games are as many as the advice says" {
    local pool=(arena --against bt --against random --ai fsm --ai goap --ai utility --set time_limit=1)
    [[ $(compare "${pool[@]}" --games 2 --json | jq -r '.verdict[-1]') =~ about\ ([0-9,]+)\ more.*games\ ([0-9]+) ]]
    [ $((12 + ${BASH_REMATCH[1]//,/})) = $((6 * BASH_REMATCH[2])) ]
}

@test "with --side the candidates are paired by game number" {
    write_weak
    compare duel --side blue --against stand-and-fire "${UNEVEN[@]}" --games 51 --json >out.json
    [ "$(sqlite3 t.db 'SELECT DISTINCT red, games FROM epochs')" = "stand-and-fire|51" ]
    local weak
    weak=$(sqlite3 t.db "SELECT (blue_wins + draws / 2.0) / games FROM epochs WHERE blue = 'weak'")
    holds "(.standings[1].score - $weak | fabs) < 1e-6 and .matchups[0].pairs == 51 and
           (.matchups[0].score - (.standings[0].score + 1 - $weak) / 2 | fabs) < 1e-6" <out.json
    compare duel --side blue --against stand-and-fire --ai weak.json --games 51 --json |
        holds ".matchups[0] | .b == \"stand-and-fire\" and (.score - $weak | fabs) < 1e-6"
}

@test "--sprt stops at the same game for any --jobs, and gives no p" {
    write_weak
    compare duel "${UNEVEN[@]}" --sprt 0,10 --jobs 1 --json | jq '[.matchups, .sprt]' >one.json
    compare duel "${UNEVEN[@]}" --games 2000 >/dev/null
    compare duel "${UNEVEN[@]}" --sprt 0,10 --jobs 3 --json | jq '[.matchups, .sprt]' | cmp - one.json
    holds '.[1].decision == "passed" and .[1].llr > 2.944 and .[0][0].p == null' <one.json
    compare duel "${UNEVEN[@]}" --sprt 0,10 --games $((2 * $(jq '.[0][0].pairs' one.json) - 2)) --json |
        holds '.sprt.decision == "undecided"'
    run -3 compare duel --ai weak.json --ai stand-and-fire --sprt 0,10 --expect passed
    [[ $output == *"Failed after"* ]]
}

@test "--precision stops at the first pair that is precise enough" {
    write_weak
    compare duel "${UNEVEN[@]}" --precision 3% --json >out.json
    holds '.precision_reached and (.matchups[0].ci | .[1] - .[0]) <= 0.06' <out.json
    compare duel "${UNEVEN[@]}" --games $(($(jq .games out.json) - 2)) --json |
        holds '(.matchups[0].ci | .[1] - .[0]) > 0.06'
}

@test "measures cover only the pairs up to an early stop" {
    write_weak
    compare duel "${UNEVEN[@]}" --precision 3% --measures --json >early.json
    compare duel "${UNEVEN[@]}" --games "$(jq .games early.json)" --measures --json >fixed.json
    jq -es 'map(.matchups[0].measures.damage) | .[0].a > 0 and .[0] == .[1]' early.json fixed.json
}

@test "--expect sets the exit status" {
    run -0 compare arena --ai bt --ai random --games 40 --expect 'score > 0.5 and p < 0.05'
    run -3 compare arena --ai random --ai bt --games 40 --expect 'score > 0.5 and p < 0.05'
}

@test "contrast tests two stored epochs, on either side" {
    write_weak
    "$SKIRMISH" run duel --db t.db --games 200 --quiet
    "$SKIRMISH" run duel --db t.db --games 200 --quiet --seed 2 --red weak.json
    "$SKIRMISH" contrast 1 2 --db t.db --alternative greater --json |
        holds '.accuracy | .a > .b and .effect > 0 and .p_holm < 0.001'
    "$SKIRMISH" contrast 1 2 --db t.db --alternative less --json | holds '.accuracy.p > 0.999'
    run -2 "$SKIRMISH" contrast 1 3 --db t.db
    [[ $output == *"no epoch 3"* ]]
}

@test "bad input exits 2 with the fix, before anything is written" {
    refused() {
        run -2 compare "${@:2}"
        [[ $output == *"$1"* ]]
        [ ! -e t.db ]
    }
    refused "use 8" arena --games 7
    refused "--ai once for each" arena --ai bt
    refused "--side needs --against" arena --side red
    refused 'did you mean "blue"' arena --side blu --against bt
    refused "give --ai twice" arena --sprt 0,5
    refused "the lower first" arena --sprt 5,0
    refused "the lower first" arena --sprt 5
    refused "drop --shard" arena --precision 0.1 --shard 1/2
    refused "such as 0.02 or 2%" arena --precision 2
    refused "the same scenario" arena arena
    refused 'did you mean "score"' arena --expect 'scor > 0.5'
    refused 'did you mean "utility"' arena --ai bt --ai utilty
}

@test "a cycle gets Nash averages, which copies of a lineup don't move" {
    # Three duellists know each other by a stat, and each holds its fire against the one that beats it.
    local shape beats
    for shape in 1 2 3; do
        beats=$((shape % 3 + 1))
        echo "{\"default\": {\"brain\": \"duellist\", \"with\": {\"beats\": $beats}}, \"set\": {\"all.memory\": $shape}}" >"s$shape.json"
    done
    echo '{"params": {"beats": 1}, "method": "bt", "root": {"reactive_selector": [
           {"if": "nearest_enemy.memory == beats or nearest_enemy.memory == memory", "do": "attack(nearest_enemy)"},
           {"do": "idle"}]}}' >duellist.json
    local command=("$SKIRMISH" compare duel --ai s1 --ai s2 --ai s3 --ai again:s2 --games 40 --db n.db --quiet)
    "${command[@]}" --json | jq -e '(.standings[0] | .lineup == "s1" and .elo > 50) and
        all(.standings[].nash; .score == 0.5 and .ci[1] == 0.5) and
        ([.standings[] | {(.lineup): (.nash.weight * 6 | . * 1000 | round / 1000)}] | add) == {s1: 2, s2: 1, s3: 2, again: 1}'
    "${command[@]}" | grep -A3 'Nash averages'
    "$SKIRMISH" report --db n.db --out out
    [ "$(grep -c '^"s[123]",0.5,' out/nash.csv)" = 3 ]
    run -0 "$SKIRMISH" compare duel --ai s1 --ai s2 --ai again:s2 --games 40 --db n.db
    [[ $output != *Nash* ]]
    "$SKIRMISH" compare duel --against s1 --ai s2 --ai s3 --games 4 --db n.db --json | jq -e 'all(.standings[]; .nash == null)'
}

@test "after a clean sweep, the Elo's interval is open at that end" {
    local command=("$SKIRMISH" compare duel --side red --against bt --ai bt --ai 'idler:{"do":"idle"}'
        --games 10 --db open.db --quiet)
    "${command[@]}" | grep -E 'idler .* -[0-9]+ or lower'
    "${command[@]}" --json | jq -e '.standings[1] | .ci[0] == 0 and .elo_ci[0] == null and
        (.elo_ci[1] - 400 * (.ci[1] / (1 - .ci[1]) | log10) | fabs) < 1e-6'
}
