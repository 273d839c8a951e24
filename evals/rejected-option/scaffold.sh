#!/bin/sh
. "$(dirname "$0")/../start-shop.sh"
record decision "Soft-delete customers" --set status=rejected --cite src/customers.py \
    --body "Our privacy terms promise that closing an account erases its data at once."
