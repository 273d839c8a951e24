#compdef project-brain
# Completion for project-brain. In ~/.zshrc, after compinit: eval "$(project-brain completion zsh)"

_project_brain_notes() {
    local -a notes
    local name title
    $program -C $folder completion --notes 2>/dev/null | while IFS=$'\t' read -r name title; do
        notes+=("${name//:/\\:}:$title")
    done
    _describe note notes
}

_project_brain() {
    local program=${words[1]/#\~/$HOME} folder context state state_descr line
    local -A opt_args
    local -a commands=(
@COMMANDS@
    )
    _arguments '-C[run in this folder]:folder:_files -/' '--json[print one JSON object]' \
        '--help[show help]' '--version[show the version]' '1: :->command' '*:: :->arguments' && return
    folder=${${(Q)opt_args[-C]:-.}/#\~/$HOME}
    if [[ $state == command ]]; then
        _describe command commands
        return
    fi
    case $words[1] in
@CASES@
    esac
}

if [[ $funcstack[1] == _project-brain ]]; then  # Loaded from a file on fpath.
    _project_brain "$@"
else
    compdef _project_brain project-brain
fi
