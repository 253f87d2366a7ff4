// Any bytes as a scene file: either an error that says why, or a scene that can be built and run.
#include "fuzz.h"
#include "reader/reader.h"
#include "world/world.h"

enum {
    MOST_BODIES_RUN = 64,
    TICKS = 3
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    scene stage;
    scene_error error = {{0}};
    if (!scene_read_text((const char *)data, size, &stage, &error)) {
        REQUIRE(error.text[0] && stage.body_count == 0);
        return 0;
    }
    if (stage.body_count <= MOST_BODIES_RUN) {
        world *run = world_create(&stage, NULL, &error);
        REQUIRE(run || error.text[0]);
        for (uint32_t tick = 0; run && tick < TICKS; tick++)
            if (world_tick(run, ABUT_REPORT_IMPULSES | ABUT_REPORT_EVENTS) != ABUT_OK) {
                REQUIRE(*abut_error(world_solver(run)));
                break;
            }
        if (run)
            world_destroy(run);
    }
    scene_free(&stage);
    return 0;
}
