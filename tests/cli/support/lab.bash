# Shared by the tests of commands that store games and read them back.

# tests/checks/ read this file too, without bats.
! declare -F bats_require_minimum_version >/dev/null || bats_require_minimum_version 1.5.0

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# play DATABASE SCENARIO [OPTION]...
play() {
    "$SKIRMISH" run --quiet --db "$@" >/dev/null
}

sql() {
    sqlite3 -cmd '.timeout 10000' "$@"
}

# All that a database says of its games, less ids and timings.
contents() {
    local key='JOIN games AS g USING (game) JOIN epochs AS e ON e.epoch = g.epoch'
    sql "$1" "
        SELECT scenario, red, blue, seed, games, logged, red_wins, blue_wins, draws FROM epochs;
        SELECT scenario, red, number, winner, reason, ticks, agent_ticks, hash FROM games;
        SELECT e.red, number, agent, survived, damage_dealt, shots, stuck_ticks FROM agents $key;
        SELECT e.red, number, agent, tick, a.ticks, action, target, node, x FROM actions AS a $key;
        SELECT e.red, number, tick, event, agent, target, amount FROM events $key;
        SELECT red, number, hex(sha3(chunk)) FROM tracks JOIN games ON game = id >> 20;
        SELECT red, agent, a.games, dealt, hits FROM agent_totals AS a JOIN epochs USING (epoch);
        SELECT red, squad, x, y, visits, deaths FROM heat JOIN epochs USING (epoch);
        SELECT red, squad, type, action, uses, ticks FROM action_totals JOIN epochs USING (epoch)" |
        sort
}

# Sound, with whole games only, and totals that agree with them.
is_whole() {
    [ "$(sql "$1" "
        PRAGMA integrity_check;
        SELECT count(*) FROM games AS g
        WHERE agent_ticks IS NOT (SELECT sum(ticks) FROM agents WHERE game = g.game)
           OR logged AND agent_ticks IS NOT (SELECT sum(ticks) FROM actions WHERE game = g.game);
        SELECT count(*) FROM epochs AS e
        WHERE games <> (SELECT count(*) FROM games WHERE epoch = e.epoch);
        SELECT (SELECT total(ticks) FROM action_totals) - (SELECT total(ticks) FROM actions)")" = \
        $'ok\n0\n0\n0.0' ]
}

# wait_for_games DATABASE COUNT: until it holds more than that.
wait_for_games() {
    local count
    for _ in {1..3000}; do
        count=$(sql -readonly "$1" 'SELECT sum(games) FROM epochs' 2>/dev/null) || true
        ((${count:-0} <= $2)) || return 0
        sleep 0.02
    done
    return 1
}

# timings_are_sound DATABASE LEAST: `bench` stored that many or more, each with its own name.
timings_are_sound() {
    [ "$(sql "$1" "SELECT count(*) >= $2 AND count(*) = count(DISTINCT name || measure)
                      AND min(repeats >= 3 AND 0 < low AND low <= median AND median <= high
                              AND processor <> '' AND compiler <> '' AND length(build) = 16)
                   FROM timings")" = 1 ]
}
