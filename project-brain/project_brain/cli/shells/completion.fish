# Completion for project-brain. In config.fish: project-brain completion fish | source

# Whether the word being typed is at this place: "COMMAND POSITION", where * stands for any.
function __project_brain_at
    set -l command ''
    set -l position 1
    set -l is_value
    for word in (commandline -opc)[2..]
        if test -n "$is_value"
            set is_value
        else if test "$word" = -C; or contains -- "$command $word" @VALUED@
            set is_value yes
        else if string match -q -- '-*' $word
            continue
        else if test -n "$command"
            set position (math $position + 1)
        else if test "$word" != help
            set command $word
        end
    end
    string match -q -- $argv[1] "$command $position"
end

function __project_brain_notes
    set -l words (commandline -opc | string replace -r '^~' $HOME)
    set -l folder .
    if set -l at (contains -i -- -C $words)
        set folder $words[(math $at + 1)]
    end
    $words[1] -C $folder completion --notes 2>/dev/null
end

complete -c project-brain -f
complete -c project-brain -s C -x -a '(__fish_complete_directories)' -d 'run in this folder'
complete -c project-brain -l json -d 'print one JSON object'
complete -c project-brain -l help -d 'show help'
complete -c project-brain -n '__project_brain_at " 1"' -l version -d 'show the version'
@RULES@
