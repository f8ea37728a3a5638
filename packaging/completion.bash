# Completion for skirmish. It asks the program, so it is never out of date.

_skirmish_shipped() {
    "$1" list "$2" 2>/dev/null | awk 'NR > 1 { print $1 }'
}

_skirmish() {
    local program=$1 word=$2 before=$3 command=${COMP_WORDS[1]} words=
    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
        words=$("$program" --help | sed -nE 's/^  ([a-z]+)  .*/\1/p')
    elif [[ $word == -* ]]; then
        words=$("$program" help "$command" 2>/dev/null | sed -nE 's/^  (--[a-z-]+).*/\1/p')
    else
        case $command,$before in
        *,--red | *,--blue | *,--ai | *,--against | *,--test-against | evolve,--from | graph,graph | rate,rate)
            words=$(_skirmish_shipped "$program" brains && _skirmish_shipped "$program" lineups)
            ;;
        *,--log) words='all results' ;;
        study,--test) words=$(_skirmish_shipped "$program" scenarios) ;;
        *,--*) ;;
        list,*) words='epochs games benchmarks scenarios brains lineups' ;;
        run,* | compare,* | rate,* | sweep,* | tune,* | draft,* | evolve,* | study,* | draw,* | check,*)
            words=$(_skirmish_shipped "$program" scenarios)
            ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _skirmish skirmish
