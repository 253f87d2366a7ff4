# shellcheck shell=bash
# Read first by every step: installs all that CI needs, and moves to the root of the checkout.
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

WORK=$ROOT/build-ci
ENTT=$WORK/entt

need "${TEST_PACKAGES[@]}" git cmake libchipmunk-dev chromium nodejs node-typescript mypy shellcheck \
    clang libclang-rt-dev clang-format clang-tidy cppcheck \
    qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-mingw-w64-x86-64-win32 \
    llvm clang-19 lld-19 libclang-rt-19-dev-wasm32 wasi-libc

if [[ ! -d $ENTT/include/entt ]]; then
    has_program micromamba || {
        echo "CI needs micromamba on the PATH, to install EnTT from conda-forge." >&2
        exit 1
    }
    quietly micromamba create --yes --prefix "$ENTT" --channel conda-forge --no-deps entt
fi

cd "$ROOT" || exit

pass() { echo "PASS: $*"; }

# Configures build-ci/NAME with warnings as errors, and makes it the current build: set_up NAME [options]
set_up() {
    BUILD=$WORK/$1
    configure --werror -Dpkg_config_path="$ENTT/lib/pkgconfig" "${@:2}"
}

# The same for the target of cross/NAME.ini, whose compiler is shown SIMDe and no other host header.
set_up_cross() {
    mkdir -p "$WORK/$1-include"
    ln -sfn /usr/include/simde "$WORK/$1-include/simde"
    set_up "$1" --cross-file "cross/$1.ini" -Dc_args="-isystem $WORK/$1-include" "${@:2}"
}

# Builds the golden programs and runs them, after any words given: check_golden ARGUMENTS [emulator...]
# ARGUMENTS are those of tests/golden/main.c, as one word.
check_golden() {
    ninja -C "$BUILD" tests/golden/golden tests/golden/cooking
    # shellcheck disable=SC2086
    "${@:2}" "$BUILD/tests/golden/golden" $1
    "${@:2}" "$BUILD/tests/golden/cooking"
    pass "golden hashes in ${BUILD##*/}${2:+ under ${*:2}}"
}

# Fails unless the current build's last test run had each of these tests, and skipped none.
require_tests() {
    local name log=$BUILD/meson-logs/testlog.json
    for name in "$@"; do
        grep -q "^{\"name\": \"[^\"]*$name" "$log" || {
            echo "The test $name did not run." >&2
            return 1
        }
    done
    ! grep -c '"result": "SKIP"' "$log" >/dev/null || {
        echo "CI may skip no test." >&2
        return 1
    }
}
