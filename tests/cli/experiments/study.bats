#!/usr/bin/env bats
# `study`: that its page holds the figures of its games, and that it resumes and shards.

load ../support/lab

# Two a side within range of each other, so that games are short.
make_scenarios() {
    local agents='"spawn": "scatter", "agents": [{"type": "soldier", "count": 2}], "set": {"all.damage": 40}'
    echo "{\"map\": {\"generate\": \"open\", \"size\": [16, 8], \"seed\": 1}, \"time_limit\": 8,
           \"red\": {\"base\": [4, 4], $agents}, \"blue\": {\"base\": [12, 4], $agents}}" >near.json
    echo '{"extends": "near.json", "map": {"seed": 0}, "objective": {"type": "hold", "win_at": 3},
           "props": [{"tags": ["zone"], "at": [8, 4], "radius": 2}]}' >hill.json
}

study() {
    "$SKIRMISH" study near --test near --test hill --method fsm --method rules --searches 3 \
        --budget 100 --games 16 --against bt --test-against goap --log results --quiet "$@"
}

@test "the study's page holds the figures of its games, and links every file" {
    make_scenarios
    study --db a.db --json >study.json
    cd results/study
    [[ $(head -1 designs.csv | tr -d '"') == method,seed,games,nodes,score,decision_ns,* ]]
    sqlite3 searches.db '.import --csv designs.csv designs'
    stored=$(sql ../../a.db "SELECT round(avg(CASE winner WHEN 'draw' THEN 0.5 ELSE (winner = 'red') = (red = 'fsm-seed-1002') END), 4)
        FROM games WHERE 'fsm-seed-1002' IN (red, blue) AND 'goap' IN (red, blue)")
    [ "$stored" = "$(sqlite3 searches.db "SELECT round(score, 4) FROM designs WHERE method = 'fsm' AND seed = '1002'")" ]
    best=$(sqlite3 searches.db "SELECT 100 * avg(score) FROM designs GROUP BY method ORDER BY avg(score) DESC LIMIT 1")
    stored=$(sql ../../a.db "SELECT 100 * avg(CASE winner WHEN 'draw' THEN 0.5 ELSE (winner = 'red') = (red <> 'bt') END) AS score
        FROM games WHERE 'bt' IN (red, blue) AND iif(red = 'bt', blue, red) GLOB 'fsm-seed-100[1-3]'
        GROUP BY iif(red = 'bt', blue, red) ORDER BY score LIMIT 1 OFFSET 1")
    sqlite3 searches.db '.import --csv searched.csv searched'
    jq -ne "($stored - $(sqlite3 searches.db "SELECT \"median (%)\" FROM searched WHERE method = 'fsm'") | fabs) < 0.06"
    rm searches.db
    said=$(grep -oP 'has the highest score( here)?: \K[\d.]+' index.md)
    jq -ne "($said - $best | fabs) < 0.06"
    jq -e "[.methods[].score] | (100 * max - $best | fabs) < 0.06" ../../study.json
    grep -q 'these grammars under this search' index.md
    grep -q '1 of these 2 have a new map' index.md
    for file in *; do grep -qF "($file)" index.md; done
    "$SKIRMISH" run ../../near.json --red mixed.json --blue best-rules.json --games 2 --db ../../b.db
}

@test "merged shards give the study of one run, and search no more" {
    make_scenarios
    for shard in 1 2; do study --shard $shard/2 --db shard-$shard.db; done
    [ ! -e results ]
    "$SKIRMISH" merge shard-?.db --db all.db
    study --db all.db --out merged
    [ ! -e all.db-searches ]
    study --db one.db --out one --jobs 1
    diff <(cut -d, -f1-5 merged/designs.csv) <(cut -d, -f1-5 one/designs.csv)
    diff merged/best-fsm.json one/best-fsm.json
    diff merged/differences.csv one/differences.csv
}

@test "the study refuses what would not compare methods" {
    run -2 "$SKIRMISH" study arena --method bt
    [[ $output == *'two or more'* ]]
    run -2 "$SKIRMISH" study arena --method bt --method utilty
    [[ $output == *'"utility"'* ]]
    run -2 "$SKIRMISH" study arena --against goap
    [[ $output == *--test-against* ]]
    run -2 "$SKIRMISH" study arena --searches 2
    run -2 "$SKIRMISH" study arena --test nowhere
    [ ! -e results ]
}
