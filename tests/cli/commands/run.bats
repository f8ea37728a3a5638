#!/usr/bin/env bats
# `skirmish run`.
# shellcheck disable=SC2154 # `run --separate-stderr` sets stderr

load ../support/lab

# refused MESSAGE WORD...
refused() {
    run -2 --separate-stderr "$SKIRMISH" "${@:2}"
    [[ $stderr == *"$1"* ]]
    [ "$output" = "" ]
    [ ! -e results ]
}

@test "a bad option exits 2 with the fix, before anything is written" {
    refused 'did you mean "run"?' ran duel
    refused 'did you mean "games"?' run duel --gmes 5
    refused 'run needs SCENARIO' run
    refused '"arena" is one word too many' run duel arena
    refused '--games: "0" is not a whole number from 1' run duel --games 0
    refused '--games: "1,000"' run duel --games 1,000
    refused '--games needs a value' run duel --games
    refused '--db needs a value' run duel --db --json
    refused '--games is given twice' run duel --games 1 --games 2
    refused '--json takes no value' run duel --json=1
    refused 'fits in 64 bits' run duel --seed 18446744073709551616
    refused 'such as 2/8' run duel --shard 0/4
    refused 'such as 2/8' run duel --shard 5/4
    refused 'did you mean "results"?' run duel --log result
    refused 'did you mean "score"?' run duel --expect 'scor > 0'
    refused 'solder' run duel --set types.solder.damage=1
    refused 'no such database' list
    refused "can't be kept in memory" run duel --db :memory:
    refused 'no such database' merge missing.db
}

@test "every command has help, and the manual names each option of those that it covers" {
    local command option
    for command in $("$SKIRMISH" --help | awk '/^  [a-z]/ { print $1 }'); do
        "$SKIRMISH" "$command" --help | grep -q "^Usage: skirmish $command"
    done
    for command in run list log replay verify merge; do
        for option in $("$SKIRMISH" help "$command" | awk '/^  --/ { print $1 }'); do
            grep -q -- "\`$option" "$BATS_TEST_DIRNAME/../../../docs/reference/commands.md"
        done
    done
}

@test "the summary is of the stored games, and of those asked for alone" {
    play results/skirmish.db duel --games 200
    run -0 --separate-stderr "$SKIRMISH" run duel --games 50 --json
    [ "$stderr" = "Found 50 games already in results/skirmish.db." ]
    [ "$(jq -r '[.games, .red_wins, .draws, .agent_ticks] | join("|")' <<<"$output")" = \
        "$(sql results/skirmish.db "SELECT count(*), sum(winner = 'red'), sum(winner = 'draw'),
                                    sum(agent_ticks) FROM games WHERE number <= 50")" ]
    jq -e '.score == (.red_wins + .draws / 2) / 50 and .ci_low < .score' <<<"$output"
}

@test "--expect sets the exit status, and says why" {
    run -0 "$SKIRMISH" run duel --quiet --expect 'score > 0.5 and p < 0.05'
    run -3 --separate-stderr "$SKIRMISH" run duel --quiet --expect 'games == 1000' --expect 'games < 7'
    [ "$stderr" = "--expect 'games < 7' is false of duel: games = 1000" ]
}

@test "games that are all alike get no interval" {
    run -0 "$SKIRMISH" run duel --games 9 --json --quiet \
        --set red.soldier1.accuracy=1 --set blue.soldier1.accuracy=0
    jq -e '.score == 1 and .p == null and .ci_low == null' <<<"$output"
}

@test "any 64-bit seed is kept exactly" {
    play a.db duel --games 1 --seed 18446744073709551615
    play a.db duel --games 1 --seed -1
    play a.db duel --games 1 --seed 9007199254740993
    [ "$(sql a.db 'SELECT seed FROM epochs')" = $'18446744073709551615\n9007199254740993' ]
    [ "$("$SKIRMISH" list --json --db a.db | jq -r '.epochs[1].seed')" = 9007199254740993 ]
    "$SKIRMISH" verify --db a.db
}

@test "an epoch is its content, and labels that collide get a suffix" {
    echo '{"do": "attack(nearest_enemy)"}' >mine.json
    play a.db duel --games 2 --red mine
    echo '{"note": "the same", "do": "attack(nearest_enemy)"}' >copy.json
    play a.db duel --games 3 --red copy
    echo '{"do": "flee(nearest_enemy)"}' >mine.json
    play a.db duel --games 1 --red mine --set time_limit=2
    [ "$(sql a.db 'SELECT scenario, red, games FROM epochs')" = $'duel|mine|3\nduel#2|mine#2|1' ]
    [ "$(sql a.db 'SELECT epoch, path, value + 1 FROM settings')" = '2|time_limit|3' ]
}

@test "names stay text" {
    local label=$'x\e[2J\'); DROP TABLE logs; --'
    echo '{"do": "attack(nearest_enemy)"}' >plain.json
    play "$label.db" duel --games 1 --red plain
    sql "$label.db" "UPDATE epoch_rows SET red = 'é' || char(27, 155) || '[2J';
                     UPDATE roster SET name = name || char(27), type = char(7) || type"
    run -0 "$SKIRMISH" run duel --games 1 --red plain --db "$label.db"
    local all=$output command
    for command in list 'list games' 'log 1' 'replay 1 --tick 0'; do
        # shellcheck disable=SC2086 # several words
        run -0 "$SKIRMISH" $command --db "$label.db"
        [[ $output == *'é??[2J'* ]]
        all+=$output
    done
    [[ $all != *[$'\e\a']* ]]
}

@test "list shows what is shipped" {
    "$SKIRMISH" list scenarios | grep -q '^duel'
    "$SKIRMISH" list brains --json | jq -e '.brains | map(.name) | index("utility")'
}

@test "output that can't be written is an error" {
    # shellcheck disable=SC2016 # the inner shell expands it
    run -1 bash -c '"$SKIRMISH" list brains >/dev/full'
    [[ $output == *"can't write the output"* ]]
}
