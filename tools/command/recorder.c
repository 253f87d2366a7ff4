// A page must stay under 50 MB, and base64 adds a third. Poses have a fixed size, so they are kept at a
// fixed stride. Details grow with the contacts, so they are kept whenever the run has saved up for them.
// The scene comes before the frames, so a page that is cut short plays as far as it goes.
#include "recorder.h"

#include "blocks.h"
#include "json.h"
#include "measures.h"
#include "page_text.h"
#include "world/array.h"

#include <math.h>
#include <stdlib.h>

static const double POSE_BUDGET_BYTES = 16e6, DETAIL_BUDGET_BYTES = 17e6;

enum {
    MAX_FRAMES = 6000,
    MAX_SAMPLES = 4000
};

// Of one tick or a run of them: the energy and the length of the last, and the worst overlap and time, each
// with the tick that had it.
typedef struct sample {
    uint32_t tick, deepest_tick, slowest_tick;
    float kinetic, total, dt, tick_ms;
    overlap deepest;
} sample;

struct recorder {
    FILE *out;
    const request *wanted;
    shown *source;
    block data;
    uint32_t first_tick, frame_stride, sample_stride;
    double detail_bytes, latest_detail_bytes;
    double first_potential;
    sample latest; // of the latest tick alone; its energy is measured only for a frame or a sample
    sample samples[MAX_SAMPLES + 1]; // the one after the last is being gathered
    uint32_t sample_count;
};

static void write_sample(FILE *out, const char *before, const sample *one)
{
    fprintf(out, "%s[%u,%u,%u,%u,%u", before, (unsigned)one->tick, (unsigned)one->deepest_tick,
            (unsigned)one->slowest_tick, (unsigned)one->deepest.a, (unsigned)one->deepest.b);
    const float figures[] = {one->kinetic, one->total, one->deepest.depth, one->tick_ms, one->dt};
    for (size_t i = 0; i < ARRAY_LENGTH(figures); i++)
        write_float(out, ",", figures[i]);
    putc(']', out);
}

// `figures` may be null.
static void write_block(recorder *page, const char *kind, const sample *figures)
{
    fprintf(page->out, "<script type=\"text/plain\" class=\"%s\" data-tick=\"%u", kind,
            (unsigned)page->source->tick);
    if (figures)
        write_sample(page->out, "\" data-sample=\"", figures);
    fputs("\">", page->out);
    block_write_base64(&page->data, page->out);
    fputs("</script>\n", page->out);
}

static bool is_due(const recorder *page, uint32_t tick, uint32_t stride)
{
    return tick >= page->first_tick &&
           ((tick - page->first_tick) % stride == 0 || tick == page->source->ticks);
}

bool recorder_wants_impulses(const recorder *page, uint32_t tick)
{
    if (!is_due(page, tick, page->frame_stride))
        return false;
    if (tick == page->source->ticks)
        return true;
    // Room is left for this frame and for the last.
    double share = (tick - page->first_tick + 1.0) / (page->source->ticks - page->first_tick);
    return page->detail_bytes <= share * (DETAIL_BUDGET_BYTES - 2 * page->latest_detail_bytes);
}

static abut_status write_frame(recorder *page, bool with_details)
{
    block_of_poses(&page->data, page->source);
    write_block(page, "poses", &page->latest);
    if (!with_details)
        return ABUT_OK;
    abut_status status = block_of_details(&page->data, page->source);
    write_block(page, "details", NULL);
    page->latest_detail_bytes = page->data.length;
    if (page->source->sleep) {
        block_of_wakefulness(&page->data, page->source);
        write_block(page, "awake", NULL);
        page->latest_detail_bytes += page->data.length;
    }
    page->detail_bytes += page->latest_detail_bytes;
    return status;
}

static void plan(recorder *page)
{
    const shown *source = page->source;
    // The page's floats are measured from the first dynamic body, so a scene far out keeps its detail.
    uint32_t anchor = 0;
    while (anchor + 1 < source->body_count && !source->body(source, anchor).dynamic)
        anchor++;
    for (int axis = 0; axis < 3 && anchor < source->body_count; axis++)
        page->data.origin[axis] = round(source->body(source, anchor).start[axis]);
    block_of_poses(&page->data, page->source);
    page->first_tick = page->wanted->from;
    double span = source->ticks - page->first_tick;
    double frames = fmin(MAX_FRAMES, fmax(1, POSE_BUDGET_BYTES / (page->data.length + 1) - 2));
    page->frame_stride = (uint32_t)fmax(fmax(1, page->wanted->every), ceil(span / frames));
    page->sample_stride = (uint32_t)(span / (MAX_SAMPLES - 2)) + 1;
    page->first_potential = measure_energy(source).potential;
}

static void write_run(const recorder *page)
{
    FILE *out = page->out;
    fputs("<script type=\"application/json\" id=\"run\">{", out);
    write_text(out, "\"title\":", page->wanted->source);
    abut_counters counters = {.size = sizeof counters};
    abut_read_counters(page->source->solver, &counters);
    write_text(out, ",\"backend\":", abut_backend_name(counters.backend));
    fprintf(out, ",\"dimension\":%u,\"ticks\":%u,\"stride\":%u", (unsigned)page->source->dimension,
            (unsigned)page->source->ticks, (unsigned)page->frame_stride);
    write_float(out, ",\"lengthUnit\":", page->source->length_unit);
    write_doubles(out, ",\"origin\":", page->data.origin, 3);
    putc(',', out);
    page->source->write_outline(page->source, out);
    fputs("}</script>\n", out);
}

static void write_outcome(const recorder *page, const char *failure)
{
    fputs("<script type=\"application/json\" id=\"outcome\">{", page->out);
    write_text(page->out, "\"failure\":", failure);
    fputs(",\"samples\":[", page->out);
    for (uint32_t i = 0; i < page->sample_count; i++)
        write_sample(page->out, i ? "," : "", &page->samples[i]);
    fputs("]}</script>\n", page->out);
}

// Makes `span` end with the tick of `next`.
static void extend(sample *span, const sample *next)
{
    const sample before = *span;
    *span = *next;
    if (before.deepest.depth > next->deepest.depth) {
        span->deepest = before.deepest;
        span->deepest_tick = before.deepest_tick;
    }
    if (before.tick_ms > next->tick_ms) {
        span->tick_ms = before.tick_ms;
        span->slowest_tick = before.slowest_tick;
    }
}

static abut_status record_tick(recorder *page, overlap deepest, float tick_ms)
{
    const uint32_t tick = page->source->tick;
    const bool ends_sample = is_due(page, tick, page->sample_stride);
    const bool has_frame = is_due(page, tick, page->frame_stride);
    sample *latest = &page->latest;
    latest->tick = latest->deepest_tick = latest->slowest_tick = tick;
    latest->dt = page->source->dt;
    latest->deepest = deepest;
    latest->tick_ms = tick_ms;
    if (ends_sample || has_frame) {
        energy now = measure_energy(page->source);
        latest->kinetic = (float)now.kinetic;
        latest->total = (float)(now.kinetic + now.potential - page->first_potential);
    }
    extend(&page->samples[page->sample_count], latest);
    page->sample_count += ends_sample;
    return has_frame ? write_frame(page, tick == 0 || recorder_wants_impulses(page, tick)) : ABUT_OK;
}

recorder *recorder_open(const request *wanted, shown *source)
{
    FILE *out = fopen(wanted->html, "wb");
    if (!out)
        return NULL;
    recorder *page = array_make(1, sizeof *page);
    page->out = out;
    page->wanted = wanted;
    page->source = source;
    page->data.dimension = source->dimension;
    plan(page);
    fwrite(page_head, 1, sizeof page_head, out);
    write_run(page);
    if (page->first_tick == 0)
        record_tick(page, (overlap){0}, 0);
    return page;
}

abut_status recorder_follow(recorder *page, double tick_ms)
{
    if (page->source->tick < page->first_tick)
        return ABUT_OK;
    overlap deepest;
    abut_status status = measure_deepest_overlap(page->source, &deepest);
    return status == ABUT_OK ? record_tick(page, deepest, (float)tick_ms) : status;
}

bool recorder_close(recorder *page, const char *failure)
{
    // A run that stops early may leave a sample open.
    page->sample_count += page->samples[page->sample_count].tick > 0;
    write_outcome(page, failure);
    fwrite(page_tail, 1, sizeof page_tail, page->out);
    bool written = !ferror(page->out);
    written &= fclose(page->out) == 0;
    free(page->data.bytes);
    free(page);
    return written;
}
