#!/usr/bin/env bash
# Runs each benchmark once under callgrind, and prints its instructions and their ratio to the size before.
#
# Usage: instructions.sh [FILTER]. To use a binary that is already built, put its path in BENCHMARKS.
set -euo pipefail
cd "$(dirname "$0")/.."

binary=${BENCHMARKS:-$(cargo bench --bench runtime --no-run 2>&1 | tee /dev/stderr | sed -n 's/.*Executable.*(\(.*\))/\1/p')}
dumps=$(mktemp -d)
trap 'rm -r "$dumps"' EXIT

# Only the calling thread is counted, so a benchmark on two would mislead.
chosen=(--skip two_threads "$@")
valgrind --quiet --tool=callgrind --callgrind-out-file="$dumps/dump" \
    --toggle-collect=runtime::counted --dump-after=runtime::counted "$binary" --test "${chosen[@]}" >"$dumps/tree"

# Divan prints a tree, whose leaves are in the order of the dumps.
sed 's/│/ /g; s/├─/  /; s/╰─/  /' "$dumps/tree" | awk -v dumps="$dumps" '
    function report(    line, words, count, name, level) {
        file = dumps "/dump." ++leaves
        while ((getline line < file) > 0) if (split(line, words) && words[1] == "totals:") count = words[2]
        close(file)
        for (level = 1; level < depth; level++) name = name path[level] "::"
        ratio = name == last_name && path[depth] + 0 ? sprintf("%7.1fx", count / last_count) : ""
        printf "%-56s %14.0f %s\n", name path[depth], count, ratio
        last_name = name; last_count = count
    }
    NF {
        next_depth = (match($0, /[^ ]/) - 1) / 3
        if (NR > 1 && next_depth <= depth) report()
        path[depth = next_depth] = $1
    }
    END { if (depth) report() }'
