#!/bin/sh
. "$(dirname "$0")/../start-shop.sh"
record rule "A change to a model comes with a migration" --cite src/models.py --requires migrations/ \
    --body "Nothing creates the columns otherwise. Add the next numbered file in migrations/."
