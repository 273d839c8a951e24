#!/bin/sh
. "$(dirname "$0")/../start-shop.sh"
record rule "Never format the whole tree" --forbid-command "format --all" \
    --body "It rewrites vendor/, which must match upstream. Name the files: scripts/format src/*.py."
