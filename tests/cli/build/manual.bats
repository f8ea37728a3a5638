#!/usr/bin/env bats
# The tests of the manual find what is wrong in a page.

load ../support/lab

# all_fail TEST, with one page on each line of the input
all_fail() {
    local text count=0
    while read -r text; do
        count=$((count + 1))
        printf '# Title\n\n%b\n' "$text" >"$count.md"
    done
    run -1 /usr/bin/python3 -B "$BATS_TEST_DIRNAME/../../manual/$1" ./*.md
    [ "$(grep -c '^not ok' <<<"$output")" = "$count" ]
}

@test "a wrong example of any kind fails" {
    all_fail examples_test.py <<'EOF'
\x20   skirmish run nowhere
\x20   skirmish run SCENARIO --gaems 3
\x20   skirmish run duel --games 50 --expect 'score < 0.1'
Type `skirmish run duel --red nobody` or so.
Type `make nothing`.
Try `--set red.nobody.speed=2`.
Try `bt,nobody=fsm`.
Try `helth < 3`.
Try `{"do": "sleep"}`.
```console\n$ skirmish check arena\narena: ok: brain\n```
```json\n{"do": "sleep"}\n```
```json\n{"params": {"unused": 1}, "do": "idle"}\n```
```json unused.json\n{}\n```
```map\ntype octile\n```
```expression\nhealth <\n```
\x20   skirmish run duel\n\n```sql\nSELECT * FROM games WHERE game = 0;\n```
```c\nsk_no_such_function();\n```
```\nunlabelled\n```
EOF
}

@test "a link to nothing fails" {
    all_fail links_test.py <<'EOF'
[a](nowhere.md)
[a](#elsewhere)
<img src="nothing.svg">
See `sim/nothing.c`.
EOF
}
