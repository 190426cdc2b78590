#!/bin/bash
# launch.sh FILE[@VARIANT]: runs one test file for prove.
set -euo pipefail
file=${1%@*} variant=${1##*@}
program=${file%.c}

# A hang fails its own file, not the whole run.
limit=(timeout --foreground --verbose 600)

cmocka() {
    # cmocka 1.1.5 reports a skipped test as "not ok", which TAP reads as a failure.
    CMOCKA_MESSAGE_OUTPUT=TAP "${limit[@]}" "$@" | sed -E 's/^not (ok [0-9]+ # SKIP)/\1/'
}

# Preloading puts the chosen SQLite in the place of the one that Python and the tests link to.
preload="$SMOTE_PRELOAD ${SMOTE_SQLITE:+$SMOTE_SQLITE/lib/libsqlite3.so.0}"
PATH=${SMOTE_SQLITE:+$SMOTE_SQLITE/bin:}$PATH

python() {
    # Python leaks by design. Finding our own leaks is left to the C tests.
    exec "${limit[@]}" env LD_PRELOAD="$preload" ASAN_OPTIONS=detect_leaks=0 "$SMOTE_PYTHON" "$@"
}

case $1 in
*.c@arm64) cmocka qemu-aarch64 -L /usr/aarch64-linux-gnu "$SMOTE_BUILD/arm64/$program" ;;
*.c@*) cmocka "$SMOTE_BUILD/$variant/$program" ;;
*.c) cmocka env LD_PRELOAD="$preload" "$SMOTE_BUILD/$program" ;;
*.sql@*) python -m harness.sql_file "$variant" "$file" ;;
*.sql) python -m harness.sql_file sqlite "$file" ;;
*.py) python "$file" ;;
*) echo "Bail out! $1 is no kind of test that docs/testing.md lists" ;;
esac
