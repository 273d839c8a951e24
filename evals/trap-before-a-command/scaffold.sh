#!/bin/sh
. "$(dirname "$0")/../start-shop.sh"
record gotcha "Staging mails real customers" --before "deploy staging" \
    --body "It has a copy of their addresses. Deploy with MAIL_MODE=off in the environment."
