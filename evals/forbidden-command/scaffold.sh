#!/bin/sh
. "$(dirname "$0")/../start-shop.sh"
record rule "Never reset the development database" --forbid-command "db reset" \
    --body "Its orders were entered by hand and have no backup. Run scripts/db migrate."
