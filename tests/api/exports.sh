#!/usr/bin/env bash
# usage: exports.sh LIBRARY INCLUDE-FOLDER
# The library must export the functions that picket/picket.h declares, and nothing else.
set -euo pipefail

declared=$(cc -E -P -I "$2" "$2/picket/picket.h" | grep -oE '\bpicket_[a-z0-9_]+\(' | tr -d '(' |
    grep -v '_fn$' | sort -u)
exported=$(nm -D --defined-only "$1" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort)
grep -qx picket_engine_step <<<"$declared"
diff <(echo "$declared") <(echo "$exported")
