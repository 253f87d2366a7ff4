// A page must stay under 50 MB, and base64 adds a third. Poses have a fixed size, so they are kept at a
// fixed stride. Details grow with the contacts, so they are kept whenever the run has saved up for them.
#include "recorder.h"

#include "blocks.h"
#include "json.h"
#include "measures.h"
#include "outline.h"
#include "page_text.h"
#include "world/array.h"

#include <math.h>
#include <stdlib.h>

static const double POSE_BUDGET_BYTES = 16e6, DETAIL_BUDGET_BYTES = 17e6;

enum {
    MAX_FRAMES = 6000,
    MAX_SAMPLES = 4000
};

// Of a run of ticks: the energy at its end, and the worst overlap and time in it.
typedef struct sample {
    float tick, kinetic, total, overlap, tick_ms;
} sample;

struct recorder {
    FILE *out;
    const request *wanted;
    const scene *stage;
    world *run;
    block data;
    uint32_t first_tick, frame_stride, sample_stride;
    double detail_bytes, latest_detail_bytes;
    double first_potential;
    sample samples[MAX_SAMPLES + 1];
    uint32_t sample_count;
};

static void write_block(recorder *page, const char *kind)
{
    fprintf(page->out, "<script type=\"text/plain\" class=\"%s\" data-tick=\"%u\">", kind,
            (unsigned)world_ticks(page->run));
    block_write_base64(&page->data, page->out);
    fputs("</script>\n", page->out);
}

static bool is_due(const recorder *page, uint32_t tick, uint32_t stride)
{
    return tick >= page->first_tick &&
           ((tick - page->first_tick) % stride == 0 || tick == page->stage->ticks);
}

bool recorder_wants_impulses(const recorder *page, uint32_t tick)
{
    if (!is_due(page, tick, page->frame_stride))
        return false;
    if (tick == page->stage->ticks)
        return true;
    // Room is left for this frame and for the last.
    double share = (tick - page->first_tick + 1.0) / (page->stage->ticks - page->first_tick);
    return page->detail_bytes <= share * (DETAIL_BUDGET_BYTES - 2 * page->latest_detail_bytes);
}

static abut_status write_frame(recorder *page, bool with_details)
{
    block_of_poses(&page->data, page->run);
    write_block(page, "poses");
    if (!with_details)
        return ABUT_OK;
    abut_status status = block_of_details(&page->data, page->run);
    write_block(page, "details");
    page->detail_bytes += page->data.length;
    page->latest_detail_bytes = page->data.length;
    return status;
}

static void plan(recorder *page)
{
    const scene *stage = page->stage;
    // The page's floats are measured from the first dynamic body, so a scene far out keeps its detail.
    uint32_t anchor = 0;
    while (anchor + 1 < stage->body_count && stage->bodies[anchor].type != ABUT_DYNAMIC)
        anchor++;
    for (int axis = 0; axis < 3 && anchor < stage->body_count; axis++)
        page->data.origin[axis] = round(stage->bodies[anchor].position[axis]);
    block_of_poses(&page->data, page->run);
    page->first_tick = page->wanted->from;
    double span = stage->ticks - page->first_tick;
    double frames = fmin(MAX_FRAMES, fmax(1, POSE_BUDGET_BYTES / (page->data.length + 1) - 2));
    page->frame_stride = (uint32_t)fmax(fmax(1, page->wanted->every), ceil(span / frames));
    page->sample_stride = (uint32_t)(span / (MAX_SAMPLES - 2)) + 1;
    page->first_potential = measure_energy(stage, page->run).potential;
}

static void take_sample(recorder *page)
{
    energy now = measure_energy(page->stage, page->run);
    sample *taken = &page->samples[page->sample_count++];
    taken->tick = (float)world_ticks(page->run);
    taken->kinetic = (float)now.kinetic;
    taken->total = (float)(now.kinetic + now.potential - page->first_potential);
}

recorder *recorder_open(const request *wanted, const scene *stage, world *run)
{
    FILE *out = fopen(wanted->html, "wb");
    if (!out)
        return NULL;
    recorder *page = array_make(1, sizeof *page);
    page->out = out;
    page->wanted = wanted;
    page->stage = page->data.stage = stage;
    page->run = run;
    plan(page);
    fwrite(page_head, 1, sizeof page_head, out);
    if (page->first_tick == 0) {
        write_frame(page, true);
        take_sample(page);
    }
    return page;
}

abut_status recorder_follow(recorder *page, double tick_ms)
{
    uint32_t tick = world_ticks(page->run);
    if (tick < page->first_tick)
        return ABUT_OK;
    float overlap;
    abut_status status = measure_deepest_overlap(page->run, &overlap);
    sample *open = &page->samples[page->sample_count];
    open->overlap = fmaxf(open->overlap, overlap);
    open->tick_ms = fmaxf(open->tick_ms, (float)tick_ms);
    if (is_due(page, tick, page->sample_stride))
        take_sample(page);
    if (status == ABUT_OK && is_due(page, tick, page->frame_stride))
        status = write_frame(page, recorder_wants_impulses(page, tick));
    return status;
}

static void write_run(const recorder *page)
{
    FILE *out = page->out;
    fputs("<script type=\"application/json\" id=\"run\">{", out);
    write_text(out, "\"title\":", page->wanted->source);
    write_text(out, ",\"backend\":", abut_backend_name(world_counters(page->run).backend));
    fprintf(out, ",\"dimension\":%u,\"ticks\":%u,\"stride\":%u", (unsigned)page->stage->dimension,
            (unsigned)page->stage->ticks, (unsigned)page->frame_stride);
    write_float(out, ",\"dt\":", page->stage->dt);
    write_doubles(out, ",\"origin\":", page->data.origin, 3);
    fputs(",\"samples\":[", out);
    for (uint32_t i = 0; i < page->sample_count; i++) {
        const sample *one = &page->samples[i];
        write_floats(out, i ? "," : "",
                     (float[]){one->tick, one->kinetic, one->total, one->overlap, one->tick_ms}, 5);
    }
    fputs("],", out);
    write_outline(out, page->stage, page->run);
    fputs("}</script>\n", out);
}

bool recorder_close(recorder *page)
{
    write_run(page);
    fwrite(page_tail, 1, sizeof page_tail, page->out);
    bool written = !ferror(page->out);
    written &= fclose(page->out) == 0;
    free(page->data.bytes);
    free(page);
    return written;
}
