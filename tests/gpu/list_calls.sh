#!/bin/sh
# Writes a line of C for each call of the API, for misuse.c.
set -eu
"$(dirname "$0")/../../scripts/api-calls" | cut -f 3 | grep -v '(void)' |
    sed -E 's/[a-z_0-9]+(,|\)$)/)\1/g; s/, /, ARGUMENT(/g; s/^[^(]*[ *](ql_[a-z_0-9]+)\(/CALL(\1, ARGUMENT(/' >"$1"
