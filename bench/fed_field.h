// A field of resting pyramids that is handed to Abut in the different ways of real engines.
#ifndef ABUT_BENCH_FED_FIELD_H
#define ABUT_BENCH_FED_FIELD_H

#include <abut/abut.h>
#include <stdbool.h>

typedef enum feed_door {
    FEED_SHAPES,
    FEED_LOCAL,
    FEED_WORLD
} feed_door;

typedef struct feed {
    uint32_t axes, pyramids;
    bool ids; // 64-bit ids and arrays of structs, instead of rows and packed columns
    feed_door door;
    bool shuffles; // the pairs and their sides, in every tick
    bool spawns;   // in turn, a tick loses a crate and closes the gap, or gains one; needs `ids`
    bool stages;   // calls the stages one by one, instead of abut_solve
    // With `stages` and `ids`: one crate of each of this many pyramids has a joint of the caller's.
    uint32_t jointed;
} feed;

typedef struct fed_field fed_field;

// `options` may be null.
fed_field *fed_field_create(feed how, const abut_options *options);
void fed_field_destroy(fed_field *field);

// Gives the milliseconds from abut_begin to the end of abut_read_bodies.
double fed_field_tick(fed_field *field, uint32_t reports);
abut_counters fed_field_counters(const fed_field *field);

#endif
