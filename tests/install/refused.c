// Is linked with a library of which one back end was compiled with flags that change results, and fails
// unless all that depends on that back end is refused: refused scalar|avx2
#include <abut/abut2.h>
#include <abut/abut3.h>
#include <stdbool.h>
#include <string.h>

static bool creates(abut_backend backend, abut_status expected)
{
    const abut_options options = {.size = sizeof options, .backend = backend};
    abut_solver *flat = NULL, *solid = NULL;
    const bool right = abut2_create(&options, &flat) == expected &&
                       abut3_create(&options, &solid) == expected && !flat == (expected != ABUT_OK) &&
                       !solid == (expected != ABUT_OK);
    abut_destroy(flat);
    abut_destroy(solid);
    return right;
}

int main(int count, char **words)
{
    // The scalar back end has the flags of the sources that all back ends share.
    const abut_status shared = count > 1 && strcmp(words[1], "scalar") == 0 ? ABUT_UNSUPPORTED : ABUT_OK;
    abut_cooker *cooker = NULL;
    const abut_status cooking = abut_create_cooker(NULL, &cooker);
    abut_destroy_cooker(cooker);
    return !(cooking == shared && creates(ABUT_BACKEND_SCALAR, shared) &&
             creates(ABUT_BACKEND_AVX2, ABUT_UNSUPPORTED) && creates(ABUT_BACKEND_AUTO, ABUT_UNSUPPORTED));
}
