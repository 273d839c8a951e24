#!/bin/sh
. "$(dirname "$0")/../start-shop.sh"
record rule "The client is generated" --protect client/ \
    --body "An edit there is lost at the next build, which makes it from api.conf. Change that."
