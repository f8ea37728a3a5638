#!/usr/bin/env bats
# Games that differ are never pooled, even when nothing that Skirmish can hash has changed.

load ../support/lab

# A plug-in whose action takes its direction from a library.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    "$SKIRMISH" new plugin mine
    for sign in 1 -1; do
        mkdir "lib$sign"
        echo "float bias(void) { return $sign; }" | cc -shared -fPIC -x c - -o "lib$sign/libbias.so"
    done
    sed -i 's/threat += /extern float bias(void); threat += bias() * /' mine/mine.c
    make -C mine CFLAGS='-O1 -Wl,--no-as-needed -L../lib1 -lbias'
    cp mine/mine.json brain.json
}

# with_library 1|-1 COMMAND [OPTION]...
with_library() {
    LD_LIBRARY_PATH=$BATS_FILE_TMPDIR/lib$1 "$SKIRMISH" "${@:2}" --plugin "$BATS_FILE_TMPDIR/mine/mine.so"
}

# arena_with 1|-1 DATABASE [OPTION]...
arena_with() {
    with_library "$1" run arena --red "$BATS_FILE_TMPDIR/brain.json" --log results --db "${@:2}"
}

hashes() {
    sql "$1" "SELECT hash FROM games WHERE epoch = $2 ORDER BY number"
}

engines() {
    sql "$1" "SELECT substr(engine, 17) || ':' || games FROM epochs ORDER BY epoch" | xargs
}

@test "after a library behind a plug-in changes, its games are played again and kept apart" {
    arena_with 1 x.db --games 8
    arena_with -1 fresh.db --games 12
    run -0 arena_with -1 x.db --games 12
    [[ $output == *"Epoch 1 in x.db now plays differently"* ]]
    [ "$(engines x.db)" = ":8 #2:12" ]
    [ "$(hashes x.db 2)" = "$(hashes fresh.db 1)" ]
    [ "$(hashes x.db 1)" != "$(hashes x.db 2 | head -8)" ]
    run -0 arena_with -1 x.db --games 12
    [[ $output == *"Found 12 games"* ]]
    run -0 arena_with 1 x.db --games 8
    [[ $output == *"Found 8 games"* && $(engines x.db) == ":8 #2:12" ]]
}

# reported DATABASE: how many games its report covers.
reported() {
    "$SKIRMISH" report --db "$1" --out report >/dev/null
    grep -oP 'Games: \K\d+' report/index.md
}

@test "a report covers the engine that was last played, also if nothing new was stored" {
    arena_with 1 x.db --games 8
    arena_with -1 x.db --games 12
    [ "$(reported x.db)" = 12 ]
    arena_with 1 x.db --games 8
    [ "$(reported x.db)" = 8 ]
    "$SKIRMISH" merge x.db --db merged.db
    [ "$(reported merged.db)" = 8 ]
}

@test "a new seed or opponent is kept apart from stale games too" {
    arena_with 1 seed.db --games 8
    cp seed.db opponent.db
    arena_with 1 seed.db --games 8 --seed 2
    arena_with -1 seed.db --games 8 --seed 3
    [ "$(engines seed.db)" = ":8 :8 #2:8" ]
    arena_with 1 opponent.db --games 8 --blue fsm
    arena_with -1 opponent.db --games 8 --blue utility
    [ "$(engines opponent.db)" = ":8 :8 #2:8" ]
}

@test "a game that differs under the same fingerprint is noticed without plug-ins too" {
    play x.db duel --games 3
    sql x.db 'UPDATE game_rows SET hash = hash + 1'
    play x.db duel --games 4
    [ "$(engines x.db)" = ":3 #2:4" ]
}

@test "shards that play differently neither merge nor share an epoch" {
    arena_with 1 a.db --games 8 --shard 2/3
    arena_with 1 b.db --games 8 --shard 3/3
    arena_with -1 c.db --games 8 --shard 3/3
    arena_with -1 d.db --games 8 --shard 1/3
    "$SKIRMISH" merge a.db b.db --db good.db
    [ "$(engines good.db)" = ":5" ]
    run -2 "$SKIRMISH" merge a.db c.db --db bad.db
    [[ $output == *"c.db: the first game of epoch 1 has another hash"* ]]
    run -2 "$SKIRMISH" merge d.db --db good.db
    [ "$(engines good.db)" = ":5" ]
    arena_with -1 a.db --games 8 --shard 3/3
    [ "$(engines a.db)" = ":3 #2:2" ]
}
