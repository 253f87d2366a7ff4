# shellcheck shell=bash
# Shared by the scripts here and in .ci: finding packages, installing them, and configuring the build.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD=${ABUT_BUILD:-$ROOT/build}

# Debian's and Ubuntu's names.
LIBRARY_PACKAGES=(gcc libc6-dev meson ninja-build libsimde-dev)
COMMAND_PACKAGES=("${LIBRARY_PACKAGES[@]}" python3 pkg-config libjansson-dev)
# shellcheck disable=SC2034 # used by the scripts that read this one
TEST_PACKAGES=("${COMMAND_PACKAGES[@]}" g++ libcmocka-dev libbox2d-dev libbullet-dev libbenchmark-dev)

has_program() { command -v "$1" >/dev/null; }
has_module() { pkg-config --exists "$1" 2>/dev/null; }

has_header() {
    # shellcheck disable=SC2086 # as in make, these variables hold several words
    ${CC:-cc} ${CPPFLAGS:-} ${CFLAGS:-} -E -x c - <<<"#include <$1>" >/dev/null 2>&1
}

# Looks for what the package provides, so that a copy from anywhere else counts too.
is_present() {
    case $1 in
    gcc) ${CC:-cc} --version >/dev/null 2>&1 ;;
    g++) ${CXX:-c++} --version >/dev/null 2>&1 ;;
    meson | python3 | pkg-config) has_program "$1" ;;
    ninja-build) has_program ninja ;;
    libc6-dev) has_header stdio.h ;;
    libsimde-dev) has_header simde/x86/sse2.h ;;
    libbox2d-dev) has_header box2d/b2_api.h ;;
    libjansson-dev) has_module jansson ;;
    libcmocka-dev) has_module cmocka ;;
    libbullet-dev) has_module bullet ;;
    libbenchmark-dev) has_module benchmark ;;
    *) [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null) == installed ]] ;;
    esac
}

# Installs those of the packages that are missing, or names them and fails.
need() {
    local package missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    for package in "$@"; do
        is_present "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ! has_program apt-get || ! has_program dpkg-query; then
        echo "Install your system's versions of these Debian packages, then run this again: ${missing[*]}" >&2
        return 1
    fi
    if ((EUID != 0)); then
        if ! has_program sudo; then
            echo "Run this as root, then try again: apt-get install ${missing[*]}" >&2
            return 1
        fi
        apt=(sudo "${apt[@]}")
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable source fails the update, though the others may well have the packages.
    "${apt[@]}" update </dev/null >&2 || echo "Some package lists could not be updated." >&2
    "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" </dev/null >&2
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# Sets the build up, or applies the options to the one that is there and looks for packages again.
configure() {
    local again=()
    [[ ! -f $BUILD/meson-private/coredata.dat ]] || again=(--reconfigure)
    quietly meson setup ${again[@]+"${again[@]}"} "$@" "$BUILD" "$ROOT"
}

# Prints every value that the build option `backends` may hold, with commas between.
every_backend() {
    sed -n "/^option('backends'/{s/.*choices: \[\([^]]*\)\].*/\1/;s/[' ]//g;p;}" "$ROOT/meson_options.txt"
}

# Prints the back ends that the build has, in the same form; nothing if there is no build yet.
configured_backends() {
    local options=$BUILD/meson-info/intro-buildoptions.json
    [[ ! -f $options ]] || python3 -c 'import json, sys
print(*next(option["value"] for option in json.load(sys.stdin) if option["name"] == "backends"), sep=",")' <"$options"
}

# Builds one target with at least these back ends: build_target TARGET BACKEND,... [options]
# It configures only if the build lacks the target or a back end, and never takes a back end away.
build_target() {
    local name had backends
    had=$(configured_backends)
    backends=$had
    for name in ${2//,/ }; do
        [[ ,$backends, == *,$name,* ]] || backends+=${backends:+,}$name
    done
    if [[ $backends != "$had" ]] || ! ninja -C "$BUILD" -t query "$1" >/dev/null 2>&1; then
        configure -Dbackends="$backends" "${@:3}"
    fi
    ninja -C "$BUILD" "$1" </dev/null >&2
}
