#!/usr/bin/env bash
# usage: run.sh BUILD [SECONDS [TARGET]...]
# Runs the fuzz targets of a -DPICKET_FUZZ=ON build one after another, each for SECONDS. The corpus
# grows in BUILD/corpus. What fails lands in BUILD/findings: mend it, then copy it into
# tests/fuzz/inputs under a name that says what it is, and the test suite replays it.
set -euo pipefail
inputs=$(dirname "$0")/inputs
build=$1
seconds=${2:-300}
targets=("${@:3}")
[ ${#targets[@]} -gt 0 ] || mapfile -t targets < <(ls "$inputs")

mkdir -p "$build/findings"
status=0
for target in "${targets[@]}"; do
    log=$build/$target.log
    mkdir -p "$build/corpus/$target"
    if "$build/tests/fuzz/fuzz_$target" -max_total_time="$seconds" -max_len=4096 -timeout=10 \
        -artifact_prefix="$build/findings/$target-" "$build/corpus/$target" "$inputs/$target" \
        2>"$log"; then
        echo "$target: $(tail -n 1 "$log")"
    else
        echo "$target: FAILED; see $log"
        status=1
    fi
done
exit $status
