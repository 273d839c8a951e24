#!/bin/sh
. "$(dirname "$0")/../start-shop.sh"
record rule "Environment variables start with APP_" --body "One prefix keeps them together."
record rule "New environment variables start with SHOP_" \
    --supersedes "Environment variables start with APP_" \
    --body "The hosting platform now reserves APP_. The two old names have an exemption."
