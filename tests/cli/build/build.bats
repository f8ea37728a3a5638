#!/usr/bin/env bats
# The scripts behind `make` and CI.

bats_require_minimum_version 1.5.0

setup() {
    ROOT=$BATS_TEST_DIRNAME/../../..
    cd "$BATS_TEST_TMPDIR" || return
}

# A user id, and the only programs that the machine has. Each just says how it was called.
machine_with() {
    mkdir bin
    ln -s "$(command -v bash)" "$(command -v env)" bin
    printf '#!/bin/sh\necho %s\n' "$1" >bin/id
    for program in "${@:2}"; do
        # shellcheck disable=SC2016 # the stand-in expands it
        printf '#!/bin/sh\necho "%s $*" >&2\n' "$program" >"bin/$program"
    done
    find bin -type f -exec chmod +x {} +
}

set_up() {
    PATH=$PWD/bin "$ROOT/.ci/setup" "$@"
}

@test "set-up says what it installs, and installs only what is missing" {
    [ -e /etc/debian_version ] || skip "not Debian or Ubuntu"
    machine_with 0 apt-get sudo clang-format
    run -0 set_up plots lint
    [ "${lines[0]}" = "Installing with apt: gnuplot-nox graphviz clang-tidy shellcheck mypy" ]
    [[ ${lines[2]} == "apt-get install "*" gnuplot-nox graphviz clang-tidy shellcheck mypy" ]]
    run -1 set_up --check plots
    [[ $output == *"make setup"* && $output != *apt-get* ]]
}

@test "set-up uses sudo when not root" {
    [ -e /etc/debian_version ] || skip "not Debian or Ubuntu"
    machine_with 1000 apt-get sudo
    run -0 set_up plots
    [[ ${lines[2]} == "sudo "*"apt-get install "*" gnuplot-nox graphviz" ]]
}

@test "without apt, set-up names what is missing" {
    machine_with 0 shellcheck
    run -1 set_up lint
    [[ ${lines[0]} == *": clang-format clang-tidy mypy" ]]
}

@test "set-up refuses libraries that are too old, and takes the least versions" {
    with_versions() {
        echo "#define SQLITE_VERSION_NUMBER $1" >sqlite3.h
        echo "#define MHD_VERSION $2" >microhttpd.h
        CC='cc -I.' "$ROOT/.ci/setup" --check build
    }
    with_versions 3037000 0x00097300
    run -1 with_versions 3036000 0x00097300
    [[ $output == 'Skirmish needs SQLite 3.37 or later'* ]]
    run -1 with_versions 3037000 0x00097200
    [[ $output == 'Skirmish needs libmicrohttpd 0.9.73 or later'* ]]
}

@test "the include check refuses what points up or sideways" {
    mkdir -p sim/base ai/nav game lab analysis web cli
    printf '#include "%s"\n' sim/base/math/grid.h ai/nav/nav.h >ai/nav/fine.c
    "$ROOT/.ci/check-includes" .
    for fault in 'sim/a.c "ai/nav/nav.h"' 'sim/base/a.c "sim/map/map.h"' 'ai/nav/a.c "sim/map/map.h"' \
        'ai/nav/a.h "ai/steer/blend.h"' 'game/a.c <sqlite3.h>' 'ai/nav/a.c "game/loop/game.h"' \
        'game/a.c "lab/store/store.h"' 'analysis/a.c "web/server/page.h"' 'web/a.c "cli/help.h"' 'sim/a.c <gsl/gsl_cdf.h>' \
        'lab/a.c "analysis/query.h"' 'analysis/a.c <cli/print/text.h>' 'lab/a.c "sim/../cli/print/text.h"'; do
        echo "#include ${fault#* }" >"${fault% *}"
        run -1 "$ROOT/.ci/check-includes" .
        [[ $output == "${fault% *}:1:"* ]]
        rm "${fault% *}"
    done
}

@test "the include check keeps senses and actions behind the fog of war" {
    mkdir -p sim/perception ai game/{senses,actions,loop} lab analysis web cli
    echo '#define SK_PERCEPT_IMPLEMENTATION' >sim/perception/percept.c
    echo 'SkWorld *world;' >game/loop/a.c
    "$ROOT/.ci/check-includes" .
    for fault in 'game/senses/a.c SkWorld *world;' 'game/actions/a.h const SkWorld *world;' \
        'game/actions/a.c #include "game/loop/game_internal.h"' 'game/loop/b.c #define SK_PERCEPT_IMPLEMENTATION'; do
        echo "${fault#* }" >"${fault%% *}"
        run -1 "$ROOT/.ci/check-includes" .
        [[ $output == "${fault%% *}:1:"*'the percept'* ]]
        rm "${fault%% *}"
    done
}

@test "the circle check finds headers that include, and files that call, each other" {
    echo '#include "b.h"' >a.h
    touch b.h
    echo 'void b(void); void a(void) { b(); }' >a.c
    echo 'void b(void) {}' >b.c
    cc -c a.c b.c
    "$ROOT/.ci/check-circles" a.h b.h a.o b.o
    echo '#include "a.h"' >b.h
    run -1 "$ROOT/.ci/check-circles" a.h b.h a.o b.o
    [[ $output == *a.h* && $output == *b.h* && $output != *a.o* ]]
    echo 'void a(void); void b(void) { a(); }' >b.c
    cc -c b.c
    run -1 "$ROOT/.ci/check-circles" a.o b.o
    [[ $output == *a.o* && $output == *b.o* ]]
}

@test "the test runner counts a crash as a failure" {
    printf '#!/bin/sh\necho "ok 1 - fine"\necho "not ok 2 # SKIP later"\n' >good
    printf '#!/bin/sh\necho "ok 1 - fine"\nexit 99\n' >crashing
    chmod +x good crashing
    run -0 "$ROOT/tests/run" ./good
    run -1 "$ROOT/tests/run" ./good ./crashing
    [ "${lines[-1]}" = "2 passed, 1 failed" ]
}

@test "CI sums its steps, and fails with one that ran aside" {
    mkdir .ci bin
    cp "$ROOT/.ci/run" .ci
    printf '#!/bin/sh\n' | tee .ci/{setup,threads} >.ci/same-games
    # shellcheck disable=SC2016 # the stand-in expands it
    printf '#!/bin/sh\ncase "$*" in *" test") echo "100 passed, 0 failed" ;; *" $FAILS") exit 2 ;; esac\n' >bin/make
    chmod +x .ci/* bin/make
    FAILS=nothing PATH=$PWD/bin:$PATH run -0 .ci/run
    [[ ${lines[-1]} == 2??" passed, 0 failed" ]]
    FAILS=lint PATH=$PWD/bin:$PATH run -1 .ci/run
    [[ $output == *"linters: FAILED"* && ${lines[-1]} == 2??" passed, 1 failed" ]]
}

@test "bench refuses an unknown suite" {
    run -2 "$SKIRMISH" bench game
    [[ $output == *'did you mean "games"?'* ]]
}

@test "the engine leaves every call that reads or writes a fraction to c_locale.c" {
    local calls='strto(d|f|ld)|atof|v?[fs]?scanf|v(s|sn|f|as)?printf|cJSON_(Parse|Print)\w*'
    local fraction='(s|sn|f|as)?printf\([^;]*%[-+#0-9.*]*[aefg]'
    run -1 grep -rlPz --include='*.[ch]' --exclude='c_locale.*' "\b(($calls)\(|$fraction)" "$ROOT"/{sim,ai,game}
}
