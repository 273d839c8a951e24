#!/bin/sh
# Run project-brain with the first Python that works. A name on PATH proves nothing: Windows ships
# a python3 that only advertises the Store, and a version manager's may be missing or too old.
launcher="${project_brain_command:-${0%/*}/../bin/project-brain}"

# Returns only if this Python cannot run us.
run() {
    if [ "$1" = hook ]; then
        # A hook always exits 0, so running it is the probe.
        "$python" $option -I -S "$launcher" "$@" 2>/dev/null && exit 0
    elif "$python" $option -I -S -c str.removeprefix </dev/null >/dev/null 2>&1; then
        exec "$python" $option -I -S "$launcher" "$@"
    fi
}

option=
for python in python3 python; do run "$@"; done
python=py option=-3
run "$@"
option= IFS=:
for folder in $PATH; do
    for python in "$folder"/python3 "$folder"/python3.9 "$folder"/python3.[1-9][0-9]; do
        case $python in /*) [ -x "$python" ] && run "$@" ;; esac
    done
done
unset IFS

problem="Project Brain could not start, so no note or rule is in force. It needs Python 3.9 or newer on PATH."
if [ "$1 $2" = "hook SessionStart" ]; then
    printf '{"systemMessage": "%s"}\n' "$problem"
fi
echo "$problem" >&2
false  # Not exit: the hook line that sourced this goes on to log the failure.
