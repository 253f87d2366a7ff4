# shellcheck shell=bash
# For the steps that use Abut as another project would. It moves to a new folder outside the checkout.
# shellcheck source=.ci/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

OUTSIDE=$(mktemp -d)
trap 'rm -rf "$OUTSIDE"' EXIT
cp -r tests/install examples/stack.c "$OUTSIDE"
cd "$OUTSIDE" || exit

# Fails unless the command fails, and with this text in its output: refused TEXT COMMAND...
refused() {
    local output
    if output=$("${@:2}" 2>&1) || [[ $output != *"$1"* ]]; then
        printf '%s\nExpected a failure that says "%s" from: %s\n' "$output" "$1" "${*:2}" >&2
        return 1
    fi
}

# Links the golden programs with a library from any build, and runs them: golden_with BACKEND LIBRARY...
# Their own arithmetic must not see that build's flags, so they are compiled here, once.
golden_with() {
    if [[ ! -d golden ]]; then
        mkdir golden
        (cd golden && cc -std=c11 -ffp-contract=off -I"$ROOT/include" -I"$ROOT/tools" -c \
            "$ROOT"/tests/golden/*.c "$ROOT/tests/api/samples.c" "$ROOT"/tools/world/*.c)
        mv golden/main.o golden/cooking.o .
        ar rcs golden.a golden/*.o
    fi
    cc main.o golden.a "${@:2}" -lm -o golden/golden
    cc cooking.o golden.a "${@:2}" -lm -o golden/cooking
    golden/golden --only "$1"
    golden/cooking
}
