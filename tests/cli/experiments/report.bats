#!/usr/bin/env bats
# `skirmish report`.

bats_require_minimum_version 1.5.0

setup_file() {
    export DB=$BATS_FILE_TMPDIR/demo.db REPORT=$BATS_FILE_TMPDIR/report
    "$SKIRMISH" compare arena --games 10 --db "$DB" --quiet --json >"$BATS_FILE_TMPDIR/compare.json"
    "$SKIRMISH" report --db "$DB" --out "$REPORT" --quiet
}

setup() {
    cd "$BATS_TEST_TMPDIR" || return
}

# Runs the query on the report's table of this name, as `t`, beside the database.
ask() {
    sqlite3 "$DB" ".import --csv --schema temp $REPORT/$1.csv t" "$2"
}

# Likewise, for a test's own t.db and its report in out/.
ask_own() {
    DB=t.db REPORT=out ask "$@"
}

without_gnuplot() {
    PATH=$BATS_TEST_TMPDIR "$SKIRMISH" "$@"
}

@test "the page stands alone, and every table and plot is beside it" {
    for plot in win-rate timing p99-tick phases strength-and-cost matchups roles lengths survival actions \
        movement-1 deaths-1; do
        grep -q '</svg>' "$REPORT/$plot.svg"
        grep -qF "($plot.svg)" "$REPORT/index.md"
    done
    for table in standings matrix matchups timing roles actions measures notable epochs; do
        grep -q bottomrule "$REPORT/$table.tex"
        (($(wc -l <"$REPORT/$table.csv") > 1))
    done
    [ "$(grep -c 'src="data:image/svg+xml,' "$REPORT/index.html")" = 12 ]
    run -1 grep -P '(src|href)="(?!data:|#|game-\d+\.html")' "$REPORT/index.html"
    grep -qF '<pre>skirmish compare arena --games 10 ' "$REPORT/index.html"
}

@test "each game to watch links to a page that holds that game" {
    games=$(grep -oP 'skirmish replay \K\d+' "$REPORT/notable.csv")
    [ "$(wc -l <<<"$games")" = 2 ]
    for game in $games; do
        grep -qF "<a href=\"game-$game.html\">" "$REPORT/index.html"
        grep -qF "](game-$game.html)" "$REPORT/index.md"
        grep -qF "{\"game\":$game," "$REPORT/game-$game.html"
    done
}

@test "its standings are those that compare gave" {
    diff <(ask standings "SELECT printf('%s %d %d', lineup, round(1000 * score), round(Elo)) FROM t") \
        <(jq -r '.standings[] | "\(.lineup) \(1000 * .score | round) \(.elo | round + 0)"' \
            "$BATS_FILE_TMPDIR/compare.json")
}

@test "its figures are compare's, in whatever order lineups and scenarios were stored" {
    options=(--db t.db --log results --quiet)
    "$SKIRMISH" run arena --red random --blue utility --games 1 "${options[@]}"
    "$SKIRMISH" run duel --red fsm --blue random --games 1 "${options[@]}"
    "$SKIRMISH" compare duel arena --ai bt --ai fsm --ai utility --ai random --games 12 --json \
        "${options[@]}" >compare.json
    without_gnuplot report --db t.db --out out
    # Prints each row's figures, from the side of the lineup that sorts first.
    rounded() {
        awk '{turn = $1 > $2; printf "%s %s", turn ? $2 : $1, turn ? $1 : $2
              printf " %.4f %.4f %.4f", turn ? 1 - $3 : $3, turn ? 1 - $5 : $4, turn ? 1 - $4 : $5
              for (i = 6; i <= NF; i++) printf " %.3f", $i + 1e-5; print ""}' | sort
    }
    diff <(ask_own standings 'SELECT * FROM t' | awk -F'|' '{print $2, $2, $3, $4, $5, $6, $7, $8}' | rounded) \
        <(jq -r '.standings[] | [.lineup, .lineup, .score, .ci[], .elo, .elo_ci[]] | @tsv' compare.json |
            rounded)
    diff <(ask_own matchups 'SELECT * FROM t' | awk -F'|' '{print $1, $2, $6, $7, $8, $10}' | rounded) \
        <(jq -r '.overall[] | [.a, .b, .score, .ci[], .p_holm] | @tsv' compare.json | rounded)
    [ "$(wc -l <out/matchups.csv)" = 7 ]
}

@test "the bands of survival follow the spread of the pairs" {
    "$SKIRMISH" compare arena --ai bt --ai fsm --games 200 --set time_limit=15 --log results --db t.db --quiet
    "$SKIRMISH" report --db t.db --out out --quiet
    read -r _ _ alive low high < <(tail -n 1 out/survival.dat)
    [ "$(sqlite3 t.db "SELECT abs(avg(alive) - $alive) < 1e-3, ($high - $low) / 2 /
                (1.96 * sqrt((avg(alive * alive) - avg(alive) * avg(alive)) / 99)) BETWEEN 0.98 AND 1.1
        FROM (SELECT 100 * avg(survived) AS alive FROM agents JOIN games USING (game)
              WHERE brain = 'fsm' GROUP BY number)")" = '1|1' ]
}

@test "its roles, actions and curves agree with the views" {
    [ "$(ask roles "SELECT count(*) = (SELECT count(*) FROM t) AND count(*) >= 4 FROM t JOIN (
            SELECT type AS role, brain AS lineup, avg(survived) AS alive,
                   total(hits) / max(1, sum(shots)) AS aim, total(stuck_ticks) / sum(ticks) AS stuck
            FROM agents GROUP BY 1, 2) USING (role, lineup)
        WHERE abs(survived - alive) + abs(\"shots that hit\" - aim) + abs(\"time stuck\" - stuck)
              < 1e-6")" = 1 ]
    [ "$(ask actions "SELECT abs(\"share of time\" - (SELECT total(ticks * (action = 'attack')) /
        sum(ticks) FROM actions WHERE brain = 'bt')) < 1e-6 FROM t
        WHERE lineup = 'bt' AND action = 'attack'")" = 1 ]
    # The last point is that of the last lineup.
    [ "$(tail -n 1 "$REPORT/survival.dat" | awk '{printf "%.2f", $3}')" = \
        "$(sqlite3 "$DB" "SELECT printf('%.2f', 100 * avg(survived)) FROM agents
                          WHERE brain = 'utility'")" ]
}

@test "without gnuplot the tables still come" {
    run -0 without_gnuplot report --db "$DB" --out out
    [[ $output == *"gnuplot is missing"*"gnuplot-nox"* ]]
    cmp out/standings.csv "$REPORT/standings.csv"
    run -1 grep '<img' out/index.html
}

@test "seeds are pooled, an edited brain is not, and half a pair is left out" {
    options=(--ai mine --ai stand-and-fire --db t.db --log results --quiet)
    echo '{"do": "attack(nearest_enemy)", "if": "time > 1"}' >mine.json
    "$SKIRMISH" compare duel --games 10 "${options[@]}"
    "$SKIRMISH" compare duel --games 6 --seed 2 "${options[@]}"
    "$SKIRMISH" run duel --red mine --blue stand-and-fire --games 9 --db t.db --quiet
    echo '{"do": "attack(nearest_enemy)", "if": "time > 2"}' >mine.json
    "$SKIRMISH" compare duel --games 4 "${options[@]}"
    without_gnuplot report --db t.db --out out
    [ "$(awk -F, 'NR > 1 {print $1, $2, $3 + $4 + $5}' out/matchups.csv | xargs)" = \
        "mine stand-and-fire 16 stand-and-fire mine#2 4" ]
}

@test "a verdict says when it leans on one scenario, and the standings when they leave a lineup out" {
    run -1 grep -E 'lean heavily|The standings have' "$REPORT/index.md"
    options=(--db t.db --log results --quiet)
    "$SKIRMISH" compare duel arena --ai bt --ai fsm --games 2 "${options[@]}"
    "$SKIRMISH" compare duel --ai bt --ai fsm --games 20 "${options[@]}"
    "$SKIRMISH" run duel --red utility --blue bt --games 1 "${options[@]}"
    without_gnuplot report --db t.db --out out
    grep -F 'from 2 games (in arena) to 20 (in duel)' out/index.md
    grep -F 'The standings have 2 of the 3 lineups' out/index.md
}

@test "no two actions share a colour, and the rarest are summed" {
    "$SKIRMISH" run duel --games 1 --db t.db --quiet
    for count in 10 14; do
        sqlite3 t.db "DELETE FROM action_totals; INSERT INTO action_totals
            SELECT 1, 'red', 'soldier', 'a' || value, 1, 100 - value FROM generate_series(1, $count)"
        "$SKIRMISH" report --db t.db --out out --quiet
        sed -n '/^# Series/,/^$/p' out/actions.dat | grep '"' >"series-$count"
        [ "$(cut -d' ' -f2 "series-$count" | sort | uniq -u | wc -l)" = 10 ]
        [ "$(awk '/^# Points/ {on = 1} on && /^1 / {sum += $3} END {print sum}' out/actions.dat)" = 100 ]
    done
    [[ $(tail -n 1 series-10) == *'"a10"' && $(tail -n 1 series-14) == *'"the rest"' ]]
}

@test "squads that respawn are left out of the survival curves" {
    "$SKIRMISH" run arena --red bt --blue fsm --set blue.respawn=5 --games 2 --db r.db
    "$SKIRMISH" report --db r.db --out mixed
    grep -q '"bt"' mixed/survival.dat
    run -1 grep -q '"fsm"' mixed/survival.dat
    "$SKIRMISH" run flags --games 1 --db f.db
    "$SKIRMISH" report --db f.db --out none
    [ ! -e none/survival.svg ]
}

@test "the games of a search are left out, and long names leave the plots their room" {
    "$SKIRMISH" tune arena --ai bt --against fsm --budget 96 --games 4 --db s.db --log results
    "$SKIRMISH" draft arena --ai bt --ai random --against fsm --budget 200 --games 2 --db s.db \
        --log results
    run -0 "$SKIRMISH" report --db s.db --out searched
    [[ $output != *arning* ]]
    judged=$(sqlite3 s.db "SELECT sum(games) FROM epochs WHERE seed = 1")
    others=$(sqlite3 s.db "SELECT sum(games) FROM epochs WHERE seed <> 1")
    grep -q "^Games: $judged," searched/index.md
    grep -q "^The $others games by which" searched/index.md
}

# Prints the colour that a plot's data file gives this series.
colour() {
    sed -n '/^# Series/,/^$/p' "$1" | awk -v name="\"$2\"" '$3 == name {print $2}' | grep .
}

@test "chosen lineups or epochs give the report of those games alone" {
    "$SKIRMISH" compare arena --ai fsm --ai utility --games 10 --db two.db --quiet
    without_gnuplot report --db two.db --out two
    without_gnuplot report --db "$DB" --lineup utility --lineup fsm --out lineups
    epochs=$(sqlite3 "$DB" "SELECT min(epoch) || '-' || max(epoch) FROM epochs
                            WHERE red || blue IN ('fsmutility', 'utilityfsm')")
    without_gnuplot report --db "$DB" --epoch "$epochs" --out epochs
    for table in matchups roles actions; do
        cmp {two,lineups}/$table.csv
        cmp {two,epochs}/$table.csv
    done
    grep -q '^The 50 games that .* did not choose are left out' lineups/index.md
    without_gnuplot report --db "$DB" --lineup fsm --out one
    grep -q '^Games: 30,' one/index.md
}

@test "a choice that fits nothing exits 2 and writes nothing" {
    refuses() {
        run -2 "$SKIRMISH" report --db "$DB" --out out "${@:2}"
        [[ $output == *"$1"* && ! -e out ]]
    }
    refuses 'no lineup "fsn"; did you mean "fsm"?' --lineup fsn
    refuses 'no epoch from 99 to 99' --epoch 1 --epoch 99
    refuses '--epoch' --epoch 4-2
    refuses '--epoch' --epoch -2
    refuses 'fit the chosen lineups and epochs' --epoch 1 --lineup utility
}

@test "a lineup has one colour, whatever else is stored or chosen" {
    options=(--games 2 --log results --quiet)
    "$SKIRMISH" compare duel --ai mine:random --ai utility --ai yours:advance "${options[@]}" --db a.db
    "$SKIRMISH" compare duel --ai yours:advance --ai utility "${options[@]}" --db b.db
    "$SKIRMISH" report --db a.db --out all --quiet
    "$SKIRMISH" report --db a.db --out some --lineup yours --lineup utility --quiet
    "$SKIRMISH" report --db b.db --out other --quiet
    for lineup in yours utility; do
        expected=$(colour all/win-rate.dat $lineup)
        for file in {all,some,other}/{win-rate,roles,survival}.dat; do
            [ "$(colour "$file" $lineup)" = "$expected" ]
        done
    done
    [ "$(colour "$REPORT/win-rate.dat" utility)" = "$expected" ]
    [ "$(for name in mine yours utility; do colour all/roles.dat $name; done | sort -u | wc -l)" = 3 ]
}

@test "a long list of parameters gets a short label, which a table spells out" {
    long='bt(flee_below=0.3157,heal_below=0.8661,keep_away=2.14)'
    "$SKIRMISH" compare duel --ai "$long" --ai "${long/2.14/2.15}" --ai 'bt(keep_away=2)' --games 2 \
        --db t.db --quiet
    short=bt~$(sqlite3 t.db 'SELECT substr(red_hash, 1, 6) FROM epochs WHERE epoch = 1')
    without_gnuplot report --db t.db --out out
    grep -qF "\"$short\",\"$long\"" out/labels.csv
    grep -qF 'bt(keep_away=2)' out/standings.csv
    [ "$(cd out && grep -l heal_below -- *.csv)" = labels.csv ]
    for label in "$short" "$long"; do
        without_gnuplot report --db t.db --out one --lineup "$label"
        grep -q '^Games: 4,' one/index.md
    done
}

@test "without titles, a plot's title moves to its caption" {
    "$SKIRMISH" report --db "$DB" --out paper --lineup bt --lineup fsm --no-titles --quiet
    for title in 'Score against all opponents' 'Where agents go'; do
        grep -qF "$title" "$REPORT"/*.svg
        run -1 grep -F "$title" paper/*.svg
        grep -qF "<figcaption>$title" paper/index.html
    done
}

@test "the upset is a win of the weaker lineup, even where a side decides more" {
    "$SKIRMISH" compare duel --ai bt --ai fsm --games 20 --db t.db --quiet
    # Red wins all of its 10 games when fsm has it, and 8 when bt has it. So fsm leads, 12 to 8.
    sqlite3 t.db "UPDATE game_rows SET winner = (epoch = 1 AND number > 8), ticks = ticks + number;
        UPDATE epoch_totals SET red_wins = 6 + 2 * epoch, blue_wins = 4 - 2 * epoch, draws = 0;
        DELETE FROM logs" # so that no page replays these games
    without_gnuplot report --db t.db --out out
    [ "$(ask_own notable "SELECT game, substr(winner, 1, 3) FROM t" | xargs)" = 'typical|fsm upset|bt,' ]
    [ "$(ask_own notable "SELECT 10 * \"length (s)\" = (SELECT min(ticks) FROM games
                      WHERE red = 'bt' AND winner = 'red') FROM t WHERE game = 'upset'")" = 1 ]
}

@test "the page has a line for whatever it leaves out" {
    run -1 grep -E 'le(ft|aves?) out [^.]*[0-9]|is left out|heat maps of|Heat maps are' "$REPORT/index.md"
    lineups=()
    for n in {1..9}; do lineups+=(--ai "bt(keep_away=$n)"); done
    "$SKIRMISH" compare duel "${lineups[@]}" --games 2 --set time_limit=1 --db t.db --quiet
    for limit in 2 3 4 5; do
        "$SKIRMISH" run duel --games 1 --set time_limit=$limit --db t.db --quiet
    done
    "$SKIRMISH" run duel --games 3 --log results --db t.db --quiet
    without_gnuplot report --db t.db --out out
    for line in 'plot of matchups is left out' 'show 6 of its 9 lineups' 'for the 4 of 5 scenarios' \
        'leave out 7 of the games' 'leaves out the 3 games' '"Survival" is left out, as gnuplot is'; do
        sed 's/&quot;/"/g' out/index.html | grep -qF "$line"
    done
}

@test "users' text stays text, also in a folder's name" {
    # shellcheck disable=SC2016 # the backticks are the point
    local name='=<b>"`touch ran`%s\&.json'
    echo '{"default": "stand-and-fire"}' >"$name"
    "$SKIRMISH" run duel --red "./$name" --games 3 --db t.db --quiet
    run -0 --separate-stderr "$SKIRMISH" report --db t.db --out '|touch ran' --plots png --quiet
    [ -z "$stderr" ]
    [ -z "$(find . -name ran)" ]
    cd '|touch ran'
    [ -s win-rate.png ]
    grep -qF 'touch ran`%s' win-rate.svg
    run -1 grep -F '<b>' index.html win-rate.svg
    grep -qF "\"'=<b>\"\"" epochs.csv
}

@test "a missing database or an unknown engine exits 2 and writes nothing" {
    run -2 "$SKIRMISH" report --db none.db --out out
    run -2 "$SKIRMISH" report --db "$DB" --out out --engine 123
    [[ $output == *"use one of: $(sqlite3 "$DB" 'SELECT DISTINCT engine FROM epochs')"* ]]
    [ -z "$(ls)" ]
}

@test "costs and roles are by scenario, and pooled figures say when lineups played different scenarios" {
    run -1 grep -F 'pool each lineup' "$REPORT/index.md"
    "$SKIRMISH" run duel --red bt --blue fsm --games 2 --db a.db --quiet
    "$SKIRMISH" run arena --red bt --blue utility --games 2 --db a.db --quiet
    "$SKIRMISH" report --db a.db --out report --quiet
    [ "$(grep -c 'pool each lineup.*of 2 in all: bt 2, fsm 1, utility 1' report/index.md)" = 4 ]
    DB=a.db REPORT=report
    [ "$(ask timing "SELECT scenario, lineup FROM t" | xargs)" = 'duel|bt duel|fsm arena|bt arena|utility' ]
    diff <(ask roles "SELECT scenario, printf('%.3f', \"damage dealt\") FROM t
                      WHERE lineup = 'bt' AND role = 'soldier' ORDER BY 1") \
        <(sqlite3 a.db "SELECT scenario, printf('%.3f', avg(damage_dealt)) FROM agents JOIN epochs USING (epoch)
                        WHERE brain = 'bt' AND type = 'soldier' GROUP BY 1")
}
