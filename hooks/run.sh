#!/bin/sh
# Run project-brain with the first Python that works. A name on PATH proves nothing: Windows
# ships a python3 that only advertises the Store.
launcher="${0%/*}/../bin/project-brain"
for python in python3 python "py -3"; do
    if [ "$1" = hook ]; then
        # A hook always exits 0, so running it is the probe.
        $python -I -S "$launcher" "$@" 2>/dev/null && exit 0
    elif $python -I -S -c 'import sys; sys.exit(sys.version_info < (3, 9))' </dev/null >/dev/null 2>&1; then
        exec $python -I -S "$launcher" "$@"
    fi
done
echo "Project Brain could not start: it needs Python 3.9 or newer, as python3 or python on PATH." >&2
exit 1
