#!/usr/bin/env bats
# Decision cost, from times that the tests write, so that none depends on a clock.

load ../support/lab

# Games 1 and 6 are the timed ones. Red decides at 10 ns in the short one and at 50 ns in the long
# one; 98 of its 100 ticks take 20 ns (bin 20), and two take 2,048 to 2,175 ns (bin 128).
write_times() {
    sql a.db "UPDATE game_rows SET timed_red = iif(number = 1, 100, 300), timed_blue = 100,
                  decide_red_ns = iif(number = 1, 1000, 15000), decide_blue_ns = 700,
                  red_tick_times = iif(number = 1, x'31004001', x'3100400102000008'),
                  blue_tick_times = x'32005000'
              WHERE timed_red > 0"
}

@test "every command shows the mean over agent-ticks, and the 99th percentile over ticks" {
    local ask=(compare duel --ai bt --ai fsm --against utility --side red --games 7 --db a.db --quiet)
    "$SKIRMISH" "${ask[@]}"
    [ "$(sql a.db 'SELECT DISTINCT number FROM game_rows WHERE timed_red > 0 ORDER BY 1' | xargs)" = '1 6' ]
    write_times
    "$SKIRMISH" merge a.db --db b.db
    mv b.db a.db
    "$SKIRMISH" "${ask[@]}" --measures --json >out.json
    jq -e '[.standings[] | .decision_ns == 40 and .p99_tick_ns == 2112] | all' out.json
    jq -e '.matchups[0].measures.decision_ns | .a == 40 and .b == 40' out.json
    run -0 "$SKIRMISH" "${ask[@]}"
    [[ $output =~ \ 40\ +2,?112 ]]
    "$SKIRMISH" report --db a.db --out report --quiet
    grep -E '^"duel","bt","bt",40,2112,' report/timing.csv
    grep -E '^"duel","utility","utility",7,5.99,' report/timing.csv
}

@test "games of format 2 have a mean, and say that they lack the percentile" {
    cp "$BATS_TEST_DIRNAME/../../pins/format-2.db" old.db
    "$SKIRMISH" report --db old.db --out report --quiet
    grep -F 'format 2 have no p99 tick' report/index.md
    grep -E '^"arena","bt","bt",[0-9.]+,,' report/timing.csv
}
