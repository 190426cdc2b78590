#!/bin/bash
# Fails on an include that points the wrong way. docs/architecture.md describes the folders.
set -euo pipefail

# Each folder may include itself and those before it.
folders=(support value knn models plots host function table profile read sample features rules
    making evaluation synthesis samplers reports call)

allowed=
wrong=0
for folder in "${folders[@]}"; do
    allowed+="${allowed:+|}$folder"
    if grep -rsn '#include "' "core/$folder" | grep -Ev "#include \"($allowed)/"; then
        wrong=1
    fi
done
if find core -mindepth 1 -type d | grep -Ev "^core/($allowed)$"; then
    wrong=1
fi
# The search and the samplers know nothing of writing, and a host sees the core through one header.
if grep -rnE 'smote_host\(|SmoteWriter|SmoteTarget' core/knn core/samplers ||
    grep -rnE "#include \"($allowed)/" sqlite_ext pg_ext; then
    wrong=1
fi
if ((wrong)); then
    echo "The lines above break the order of the core's folders, which $0 lists." >&2
fi
exit "$wrong"
