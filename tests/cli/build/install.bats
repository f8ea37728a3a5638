#!/usr/bin/env bats
# `make install`, and what can be built with the installed files alone.

load ../support/lab

setup_file() {
    local root=$BATS_TEST_DIRNAME/../../..
    export PREFIX=$BATS_FILE_TMPDIR/prefix
    export PATH=$PREFIX/bin:$PATH PKG_CONFIG_PATH=$PREFIX/lib/pkgconfig
    export EXAMPLES=$PREFIX/share/skirmish/examples
    export API=$root/tests/api FIRST_PREFIX=$BATS_FILE_TMPDIR/first
    # Under `make test`, this inherits its options, and so only links. Every test below uses an
    # installation that has been moved.
    make -s -C "$root" install PREFIX="$FIRST_PREFIX" DESTDIR="$BATS_FILE_TMPDIR/stage"
    mv "$BATS_FILE_TMPDIR/stage$FIRST_PREFIX" "$PREFIX"
}

# build COMPILER... SOURCE: into ./a.out
build() {
    # shellcheck disable=SC2046,SC2086 # several words each
    "$@" -x none -Wall -Werror ${CFLAGS:-} $(pkg-config --cflags --libs "${PACKAGE:-skirmish}")
}

# exports FILE: its dynamic symbols, less the C runtime's and its copies of other libraries' data
exports() {
    nm -D --defined-only --without-symbol-versions "$1" |
        awk '$3 !~ /^_|^(data_start|end|edata|etext|environ)$/ { print $3 }' | sort |
        comm -23 - <(readelf -rW "$1" | awk '$3 ~ /_COPY$/ { sub(/@.*/, "", $5); print $5 }' | sort)
}

# declared extern|static: the public functions of that kind
declared() {
    gcc -fsyntax-only -aux-info calls -I"$PREFIX/include" -x c - <<<'#include <skirmish.h>'
    sed -nE "s|^/\* $PREFIX/include/.* \*/ $1 [^(]*\b(\w+) \(.*|\1|p" calls | sort
}

@test "the installed program works from any folder, on its own data" {
    [[ $(skirmish list scenarios --json | jq -r '.scenarios[0].path') == "$PREFIX"/* ]]
    skirmish compare arena --games 2
    skirmish report
    [ -s results/report/win-rate.svg ]
    skirmish replay 1 --html page.html
    skirmish new plugin mine
    make -s -C mine CFLAGS=
    skirmish check mine/mine.json --plugin mine/mine.so
    make -s -B -C mine CFLAGS= SKIRMISH_HOME=moved
    skirmish check mine/mine.json --plugin mine/mine.so
}

@test "every link of the installed manual leads somewhere" {
    local manual=$PREFIX/share/doc/skirmish
    python3 -B "$BATS_TEST_DIRNAME/../../manual/links_test.py" "$manual"/*.md "$manual"/docs/{,*/}*.md
}

@test "a host in C or C++ runs a brain with its own senses and actions, without SQLite or GSL" {
    build cc -std=c17 -Wextra -Wpedantic "$EXAMPLES/embed.c"
    run -0 ./a.out "$EXAMPLES/guard.json"
    [[ $output == *'cell 10,1: walk'*'cell 1,1: walk'*'cell 3,4: rest'*walk* ]]
    local in_c=$output
    build c++ -std=c++20 -x c++ "$EXAMPLES/embed.c"
    run -0 ./a.out "$EXAMPLES/guard.json"
    [ "$output" = "$in_c" ]
    [[ $(ldd a.out) == *libskirmish.so* && $(ldd a.out) != *@(sqlite|gsl)* ]]
    PACKAGE=skirmish-static build cc -shared -fPIC "$EXAMPLES/embed.c"
}

@test "the example's sentry picks a thief by a query, and otherwise uses the guard's brain" {
    build cc "$EXAMPLES/embed.c"
    run -0 ./a.out "$EXAMPLES/sentry.json"
    [[ $output == *walk*chase*'catches thief 1'*'catches thief 0'*rest* ]]
    [[ $output != *'thief 2'* ]]
}

@test "programs for release 1.0.0 compile unchanged in C and C++, and do the same" {
    local compiler program
    for compiler in 'cc -std=c17' 'c++ -std=c++20 -x c++'; do
        for program in embed search manual; do
            # shellcheck disable=SC2086 # several words
            build $compiler "$API/released/$program.c" -o "$program"
        done
        { ./embed "$EXAMPLES/guard.json" && ./manual; } | diff "$API/released/output.txt" -
    done
    ./search
}

@test "a plug-in for release 1.0.0 needs only its new include line" {
    sed 's|"ai/squad/plugin.h"|<skirmish/plugin.h>|' "$API/released/plugin.c.in" >old.c
    build cc -shared -fPIC old.c -o old.so
    skirmish reference --plugin old.so | grep -q 'back_away(thing)'
}

@test "each header stands alone in C and C++, and has a comment on each call" {
    local header
    for header in "$PREFIX"/include/skirmish/*.h; do
        echo "#include <skirmish/${header##*/}>" >one.c
        build cc -std=c17 -Wextra -Wpedantic -fsyntax-only one.c
        build c++ -std=c++17 -Wextra -Wpedantic -fsyntax-only -x c++ one.c
        awk '/^[a-zA-Z][^(=]*[ *]sk_[a-z0-9_]+\(/ && above !~ /^\/\// { print; bare = 1 }
             { above = $0 } END { exit bare }' "$header"
    done
}

@test "the program and the shared library export the public calls, and nothing else" {
    declared extern >public
    grep -qx sk_env_step public
    exports "$PREFIX/lib/libskirmish.so" | diff public -
    exports "$PREFIX/bin/skirmish" | diff public -
}

@test "every public call is used by a test, and works" {
    local source
    for source in "$API"/*.c; do
        build cc -std=c17 -O0 -fPIC -c "$source"
    done
    # Unoptimised, an object holds just those inline functions that it reaches.
    nm ./*.o | awk '{ print $NF }' | sort -u >used
    { declared extern && declared static; } | sort >public
    grep -qx sk_seek public
    comm -23 public used | diff /dev/null -

    for source in *_calls.o; do
        build cc "$source"
        ./a.out
    done
    cc -shared -o probe.so probe_plugin.o
    echo '{"do": "probe(enemy_base)"}' >probe.json
    skirmish run duel --plugin probe.so --red probe.json --games 1 --jobs 1 2>&1 | grep 'probe: all seen'
}

@test "one release number names the header, the program and the packages" {
    local version
    version=$(pkg-config --modversion skirmish)
    grep -qxF "#define SK_VERSION \"$version\"" "$PREFIX/include/skirmish/base.h"
    [[ $(skirmish --version) == "skirmish $version, engine "* ]]
}

@test "CMake finds both libraries, and the static one looks for data where it was installed" {
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.16)
project(game C)
find_package(skirmish 1 QUIET)
if(skirmish_FOUND)
  message(FATAL_ERROR "another major version was accepted")
endif()
find_package(skirmish $(pkg-config --modversion skirmish) REQUIRED)
foreach(kind skirmish static)
  add_executable(\${kind} $EXAMPLES/search.c)
  target_link_libraries(\${kind} skirmish::\${kind})
endforeach()
END
    cmake -B out -DCMAKE_PREFIX_PATH="$PREFIX"
    MAKEFLAGS='' cmake --build out
    out/skirmish >shared.txt
    run -2 out/static
    ln -s "$PREFIX" "$FIRST_PREFIX"
    out/static | diff shared.txt -
}

@test "search through the stepping interface beats the brain, whose games are those of run" {
    build c++ -std=c++17 -x c++ "$EXAMPLES/search.c"
    run -0 ./a.out
    [[ $output =~ scores\ ([0-9.]+)\ .*\ ([0-9.]+)\ with ]]
    skirmish run arena --red bt --blue bt --games 20 --json |
        jq -e ".red_wins + .draws / 2 == ${BASH_REMATCH[1]} and ${BASH_REMATCH[2]} > ${BASH_REMATCH[1]}"
}

@test "the man page has every command and option" {
    MANWIDTH=200 man --warnings -l "$PREFIX/share/man/man1/skirmish.1" >page 2>warnings
    diff /dev/null warnings
    local command word
    for command in $(skirmish --help | sed -nE 's/^  ([a-z]+)  .*/\1/p'); do
        grep -q "^ *skirmish $command " page
        for word in $(skirmish "$command" --help | grep -oE '^  --[a-z-]+'); do
            grep -qe "$word" page
        done
    done
}

@test "bash completes commands, options and shipped names" {
    # shellcheck source=packaging/completion.bash
    source "$PREFIX/share/bash-completion/completions/skirmish"
    completes() {
        COMP_WORDS=(skirmish "$@") COMP_CWORD=$#
        _skirmish skirmish "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[*]}"
    }
    [ "$(completes mer)" = merge ]
    [ "$(completes run --sha)" = --shard ]
    [ "$(completes run due)" = duel ]
    [ "$(completes compare duel --ai decisi)" = decision_tree ]
    [ "$(completes run duel --log r)" = results ]
}
