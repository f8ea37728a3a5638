#!/usr/bin/env bats
# Brain files, as the commands read them.

@test "check knows a brain whose root is any composite or decorator" {
    cd "$BATS_TEST_TMPDIR"
    echo '{"repeat": {"reactive_selector": [{"do": "attack(nearest_enemy)"}, {"do": "wander"}]}}' >mine.json
    run "$SKIRMISH" check mine.json
    [ "$output" = "mine.json: ok: brain" ]
}
