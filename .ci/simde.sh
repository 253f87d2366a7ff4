# shellcheck shell=bash
# Puts the version of SIMDe that the builds would fetch into $PINNED_SIMDE/simde, from conda-forge.
SIMDE_VERSION=$(sed -n 's/^directory = simde-//p' "$ROOT/subprojects/simde.wrap")
PINNED_SIMDE=$WORK/simde-$SIMDE_VERSION/include

mkdir -p "$WORK"
{
    flock 9
    [[ -d $PINNED_SIMDE/simde ]] || quietly micromamba create --yes --prefix "${PINNED_SIMDE%/*}" \
        --channel conda-forge --no-deps "simde=$SIMDE_VERSION"
} 9>"$WORK/simde.lock"
