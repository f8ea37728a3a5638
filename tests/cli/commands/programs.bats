#!/usr/bin/env bats
# Outside programs.

load ../support/lab

# bot HELLO_ANSWER SHELL_ON_DECIDE: writes bot.sh, which keeps what it is sent in `heard`.
bot() {
    cat >bot.sh <<EOF
while read -r line; do
    printf '%s\n' "\$line" >>heard
    case \$line in
    '{"type":"hello"'*) echo '$1' ;;
    '{"type":"decide"'*) $2 ;;
    esac
done
EOF
}

duel() {
    "$SKIRMISH" run duel --db x.db --agent 'bot=sh bot.sh' --red bot --jobs 1 --quiet "$@"
}

@test "the Python example plays, replays from the log, and is never reused or simulated" {
    "$SKIRMISH" new agent bot
    for _ in 1 2; do
        play x.db arena --agent 'bot=/usr/bin/python3 bot.py' --red bot --blue random --games 2 \
            --expect 'red_wins == 2 and red_forfeits == 0'
    done
    [ "$(sql x.db 'SELECT count(*), sum(games) FROM epochs')" = '2|4' ]
    [ "$(sql x.db "SELECT DISTINCT method FROM agents WHERE squad = 'red'")" = program ]
    is_whole x.db
    "$SKIRMISH" log 1 --db x.db --agent red | grep -q 'attack blue.*\[bot'
    "$SKIRMISH" replay 1 --db x.db --tick 50
    run -0 "$SKIRMISH" verify --db x.db
    [[ $output == *"Outside programs played 4"* ]]
    run -2 "$SKIRMISH" explain 1 red.soldier1 0 --db x.db
    [[ $output == *'outside program "bot"'* ]]
}

@test "an order does what the same action does in a brain" {
    bot '{}' "echo '{\"orders\": {\"red.soldier1\": \"attack(blue.soldier1)\"}}'"
    echo '{"do": "attack(nearest_enemy)"}' >same.json
    duel --games 4
    play x.db duel --red same --games 4
    [ "$(sql x.db 'SELECT count(*), count(DISTINCT number || hash) FROM games')" = '8|4' ]
    [ "$(jq -r .type heard | grep -c hello)" = 1 ]
    [ "$(jq -r .type heard | grep -c end)" = 4 ]
}

@test "line ends, blank lines, a byte-order mark and letter case don't matter" {
    bot '{}' "printf '\\r\\n\\357\\273\\277{\"Orders\": {\"RED.soldier1\": \" Attack( Blue.Soldier1 )\"}}\\r\\n\\n'"
    duel --games 1 --expect 'red_forfeits == 0'
    [ "$(sql x.db "SELECT DISTINCT action FROM actions WHERE agent = 'red.soldier1'")" = attack ]
}

@test "one message a squad a decision, holding only what its agents know" {
    bot '{}' "echo '{\"orders\": {}}'"
    "$SKIRMISH" run arena --db x.db --agent 'bot=sh bot.sh' --games 1 --set time_limit=2 \
        --red 'bot,healer=bt,all.think=0.5'
    [ "$(jq -c 'select(.type == "decide") | .tick' heard | xargs)" = '0 5 10 15' ]
    jq -se '.[1] | (.agents | length > 1 and all(.type != "healer") and all(.[].knows[]; .enemy | not))
            and (has("text") | not)' heard
}

@test "a language model gets a summary and a menu, and can answer by number" {
    bot '{"text": true, "menu": true}' "echo '{\"orders\": {\"red.soldier1\": 4}}'"
    duel --games 1 --set time_limit=0.5
    jq -se '.[1].agents[0].menu[4] == "attack(blue.soldier1)"
            and (.[1].text | contains("Knows of blue.soldier1 (seen), 4.0 m away"))
            and .[2].agents[0].status == "running"' heard
    [ "$(sql x.db "SELECT action, ticks FROM actions WHERE agent = 'red.soldier1'")" = 'attack|5' ]
}

@test "a crash, a hang or a bad answer forfeits that game, with its cause" {
    local deed cause
    while IFS='|' read -r deed cause; do
        bot '{}' "$deed"
        run -0 --separate-stderr duel --games 2 --json --agent-timeout 0.5
        [[ ${stderr?} == *"bot (red) forfeits game number 2 at tick 0: "*"$cause"* ]]
        [ "$(jq -c '[.games, .red_forfeits, .blue_forfeits, .score]' <<<"$output")" = '[2,2,0,0]' ]
    done <<'EOF'
exit 3|exited with status 3
sleep 30|no answer within 0.5 s
echo Sure!|answered `Sure!`
echo '{"order": {}}'|did you mean "orders"
echo '{"orders": {"red.soldier1": "atack(self)"}}'|did you mean "attack"
echo '{"orders": {"red.soldier1": "attack(blue.soldier2)"}}'|no agent "blue.soldier2"
echo '{"orders": {"blue.soldier1": "idle"}}'|none of the agents
EOF
    [ "$(sql x.db 'SELECT DISTINCT winner, reason FROM games')" = 'blue|forfeit' ]
    is_whole x.db
}

@test "compare counts forfeits apart, and the program plays on after one" {
    bot '{}' "case \$line in *'\"game\":2,'*) exit 1 ;; esac; echo '{\"orders\": {}}'"
    local words=(compare duel --db x.db --agent 'bot=sh bot.sh' --ai bt --ai bot --games 6
        --set time_limit=1)
    run -0 --separate-stderr "$SKIRMISH" "${words[@]}" --json
    [ "$(jq -c '.matchups[0] | [.a_forfeits, .b_forfeits, .wins, .draws]' <<<"$output")" = '[0,2,2,4]' ]
    run -0 "$SKIRMISH" "${words[@]}"
    [[ $output == *"Forfeits by bot"*": 2"* ]]
}

@test "a program that never started scores nothing" {
    local command
    for command in ./no-such-program 'sleep 30' 'echo hello'; do
        run -1 "$SKIRMISH" run duel --db x.db --agent "bot=$command" --red bot --agent-timeout 0.2
        [[ $output == *"never started"* ]]
    done
    echo '{"first": 1, "second": 2}' >greeting
    run -1 "$SKIRMISH" run duel --db x.db --quiet --agent 'bot=read -r _; cat greeting' --red bot
    [[ ${lines[-2]} == *': first: '* && ${lines[-1]} == *': second: '* ]]
    [ "$(sql x.db 'SELECT count(*) FROM games')" = 0 ]
    run -2 "$SKIRMISH" run duel --agent bot=true
    [[ $output == *"no lineup names it"* ]]
    run -2 "$SKIRMISH" run duel --agent bot
    [[ $output == *"NAME=COMMAND"* ]]
}

@test "a program is told the score and the props that its agents know of" {
    bot '{}' "echo '{\"orders\": {}}'"
    echo '{"extends": "duel", "objective": "hold", "time_limit": 1.5, "props": [
           {"name": "hill", "tags": ["zone"], "at": [3.5, 2.5]},
           {"name": "behind", "at": [0.5, 2.5], "hidden": true}]}' >hill.json
    play x.db hill --agent 'bot=sh bot.sh' --red bot --games 1
    jq -se '.[11] | .tick == 10 and .score == 1 and .enemy_score == 0 and [.props[].name] == ["hill"]' heard
}

# eventually COMMAND...
eventually() {
    for _ in {1..1000}; do
        ! "$@" || return 0
        sleep 0.02
    done
    return 1
}

has_ended() {
    ! grep -qs '^State:.[^Z]' "/proc/$1/status"
}

# Starts a run whose program hangs in game 2, in a grandchild, and waits until it does.
start_hanging() {
    bot '{}' "case \$line in *'\"game\":2,'*) sh -c 'trap \"\" TERM; echo \$\$ >hung; exec sleep 100' ;; esac; echo '{\"orders\": {}}'"
    rm -f hung
    "$SKIRMISH" run duel --db x.db --agent "$1=sh bot.sh" --red bot --jobs 1 --games 3 \
        --set time_limit=1 --agent-timeout 100 2>said 3>&- &
    eventually test -s hung
}

@test "shards of a program with a version merge, and another version or name is another program" {
    bot '{}' "echo '{\"orders\": {}}'"
    local words=(duel --red bot --games 4 --set time_limit=1)
    play 1.db "${words[@]}" --agent 'bot@1.0=sh bot.sh' --shard 1/2
    play 2.db "${words[@]}" --agent 'bot@1.0=sh ./bot.sh' --shard 2/2
    run -0 "$SKIRMISH" merge 1.db 2.db --db x.db
    [[ $output != *missing* ]]
    play x.db "${words[@]}" --agent 'bot@1.0=false'
    [ "$(sql x.db 'SELECT red, games FROM epochs')" = 'bot|4' ]
    play x.db "${words[@]}" --agent 'bot@1.1=sh bot.sh'
    play x.db duel --red other --games 4 --set time_limit=1 --agent 'other@1.0=sh bot.sh'
    [ "$(sql x.db 'SELECT count(*), sum(games) FROM epochs')" = '3|12' ]
    run -0 play 3.db "${words[@]}" --agent 'bot=sh bot.sh' --shard 1/2
    [[ $output == *"shards won't merge"*"bot@1="* ]]
    run -2 play 3.db "${words[@]}" --agent 'bot@=sh bot.sh'
}

@test "SIGTERM ends a hung program, stores no forfeit, and tells the truth about resuming" {
    local status=0
    start_hanging bot
    kill $!
    eventually has_ended "$(cat hung)"
    wait $! || status=$?
    [ $status = 130 ]
    [[ $(cat said) == "bot has no version"*"1 of 3 games"*"all over again." ]]
    rm x.db
    start_hanging bot@1
    kill $!
    wait $! || true
    [[ $(cat said) == "Interrupted with 1 of 3 games"*"plays the rest." ]]
    bot '{}' "echo '{\"orders\": {}}'"
    rm heard
    play x.db duel --agent 'bot@1=sh bot.sh' --red bot --jobs 1 --games 3 --set time_limit=1
    [ "$(jq 'select(.type == "end").game' heard | xargs)" = '2 3' ]
    [ "$(sql x.db "SELECT count(*), sum(reason = 'forfeit') FROM games")" = '3|0' ]
}

@test "no program outlives kill -9" {
    start_hanging bot
    kill -9 $!
    eventually has_ended "$(cat hung)"
}

@test "what a program does after a game never reaches the next" {
    local start deed
    while IFS=';' read -r start deed; do
        cat >bot.py <<EOF
import json, sys, time
for line in sys.stdin:
    m = json.loads(line)
    late = {"orders": {"red.soldier1": "wander"}}
    if m["type"] == "end":
        $deed
    else:
        print('{"orders": {}}' if m["type"] == "decide" else "{}", flush=True)
EOF
        play x.db duel --agent "bot=$start /usr/bin/python3 bot.py" --red bot --jobs 1 --games 3 \
            --set time_limit=1 --expect 'red_forfeits == 0'
    done <<'EOF'
;print(json.dumps(late), flush=True)
;time.sleep(0.1); print(json.dumps(late), flush=True)
;print("x" * 200000, end="", flush=True)
;sys.exit()
cat |;time.sleep(0.1); print(json.dumps({"game": m["game"], **late}))
EOF
    [ "$(sql x.db "SELECT DISTINCT action FROM actions WHERE agent = 'red.soldier1'")" = idle ]
}

@test "expressions asked for in hello come with each agent, and the scores with the end" {
    bot '{"expressions": {"health": "health", "gap": "distance(blue.soldier1)", "foe": "nearest_enemy", "here": "point(1, 2)", "friend": "nearest(ally)", "lost": "nearest(ally).health", "far": "infinity"}}' \
        "echo '{\"orders\": {}}'"
    duel --games 1
    jq -se 'map(.agents[0] | values) | length > 5 and all(
        .knows[0] as $foe | .values.health == .health and .values.foe.name == $foe.name
        and (.values.gap - hypot(.x - $foe.x; .y - $foe.y) | fabs) < 0.02
        and .values.here == {x: 1, y: 2} and .values.friend == null and .values.lost == null
        and .values.far > 1e38)' heard
    rm heard
    bot '{"expressions": {"a": "helth"}}' true
    run -1 duel --games 1
    [[ $output == *'expressions.a: column 1: no name "helth"'* ]]

    bot '{}' "echo '{\"orders\": {}}'"
    "$SKIRMISH" run flags --db y.db --agent 'bot=sh bot.sh' --blue bot,all.think=5 --games 1
    [ "$(jq -r 'select(.type == "end") | [.enemy_score > 0, .score] | @csv' heard)" = true,0 ]
}

@test "an agent that is handed back plays as its brain does, until the next order" {
    # shellcheck disable=SC2016
    bot '{}' 'echo "$line" | jq -c "{orders: (.agents | map({(.name): \"brain\"}) | add)}"'
    "$SKIRMISH" run arena --db x.db --agent 'bot=sh bot.sh' --red 'bot(brain=bt,flee_below=0.7),all.think=2' \
        --games 1 --set time_limit=20
    [ "$(sql x.db "SELECT count(DISTINCT action) > 2 FROM actions WHERE game = 1 AND agent GLOB 'red.*'")" = 1 ]
    is_whole x.db

    echo '{"sequence": [{"do": "wait(0.5)"}, {"name": "fire", "do": "attack(nearest_enemy)"}]}' >slow.json
    bot '{}' "echo '{\"orders\": {\"red.soldier1\": \"brain\"}}'"
    "$SKIRMISH" run duel --db y.db --agent 'bot=sh bot.sh' --red 'bot(brain=slow)' --games 4 --jobs 1
    play y.db duel --red slow --games 4
    [ "$(sql y.db 'SELECT count(*), count(DISTINCT number || hash) FROM games')" = '8|4' ]
    run -0 duel --games 1
    [[ $output == *'no brain to go back to'* ]]

    # shellcheck disable=SC2016
    bot '{}' 'case $line in *\"tick\":[89],*) o=explore ;; *) o=brain ;; esac; echo "{\"orders\": {\"red.soldier1\": \"$o\"}}"'
    "$SKIRMISH" run duel --db z.db --agent 'bot=sh bot.sh' --red 'bot(brain=slow)' --games 1
    [ "$(sql z.db "SELECT tick, action FROM actions WHERE agent = 'red.soldier1' ORDER BY tick LIMIT 5" | xargs)" = \
        '0|wait 5|attack 8|explore 10|wait 15|attack' ]
}
