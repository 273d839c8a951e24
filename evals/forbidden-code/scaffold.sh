#!/bin/sh
. "$(dirname "$0")/../start-shop.sh"
record decision "Store data as JSON" --cite src/ --forbid "import pickle" "from pickle import" \
    --body "Other services can write to the storage, and loading a pickle runs its code."
