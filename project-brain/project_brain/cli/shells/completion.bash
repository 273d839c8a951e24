# Completion for project-brain. In ~/.bashrc: eval "$(project-brain completion bash)"

# What may follow: "COMMAND --option", "COMMAND POSITION", or "COMMAND -" for the options.
_project_brain_offer() {
    case $1 in
@CASES@
        *) return 1 ;;
    esac
}

_project_brain() {
    local word=${COMP_WORDS[COMP_CWORD]} command='' option='' position=1 folder=. offer='' each at
    for ((at = 1; at < COMP_CWORD; at++)); do
        each=${COMP_WORDS[at]}
        if [[ $each == = ]]; then  # Bash splits --option=value in three.
            option=${option:-=}
        elif [[ $option ]]; then
            [[ $option == -C ]] && folder=${each/#\~/$HOME}
            option=''
        elif [[ $each == -* ]]; then
            if [[ $each == -C ]] || _project_brain_offer "$command $each"; then option=$each; fi
        elif [[ $command ]]; then
            position=$((position + 1))
        elif [[ $each != help ]]; then
            command=$each
        fi
    done
    [[ $word == = ]] && word=''
    offer=''
    if [[ $option == -C ]]; then offer=:files
    elif [[ $option ]]; then _project_brain_offer "$command $option"
    elif [[ $word == -* ]]; then _project_brain_offer "$command -"
    else _project_brain_offer "$command $position"
    fi

    COMPREPLY=()
    case $offer in
        :files) compopt -o default 2>/dev/null ;;
        :notes)
            # Not through compgen -W, which would run a $(...) in a note's name.
            while IFS=$'\t' read -r each _; do
                printf -v each %q "$each"
                [[ $each == "$word"* ]] && COMPREPLY+=("$each")
            done < <("${COMP_WORDS[0]/#\~/$HOME}" -C "$folder" completion --notes 2>/dev/null) ;;
        *) COMPREPLY=($(compgen -W "$offer" -- "$word")) ;;
    esac
    return 0
}

# Bash 3, as on macOS, has no compopt, so there it falls back on files everywhere.
if type compopt >/dev/null 2>&1; then
    complete -F _project_brain project-brain
else
    complete -o default -F _project_brain project-brain
fi
