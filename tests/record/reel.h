// A recording in memory, and the calls that play one in a test.
#ifndef ABUT_TESTS_RECORD_REEL_H
#define ABUT_TESTS_RECORD_REEL_H

#include "finder/finding.h"

typedef struct reel {
    uint8_t *bytes;
    size_t length, room;
    uint32_t writes;
    uint32_t refused_write; // counted from 1; 0 for none
} reel;

// An abut_write_fn whose `user` is a reel. Free its bytes afterwards.
size_t write_to_reel(void *user, const void *bytes, size_t length);
reel read_reel(const char *path);

// `options` may be null, and needs no size.
abut_player *open_reel(const reel *from, const abut_options *options, abut_recording *recording);
// It must be accepted.
abut_played_tick play_tick(abut_player *player);
// The body must be there.
abut_played_body played_body(const abut_player *player, uint64_t id);

// Each is of the ids, poses, velocities and sleep of all bodies, in any order.
uint64_t hash_played(const abut_player *player);
uint64_t hash_rig(const rig *r);

enum {
    GALLERY_ROOM = 16
};
// Makes a shape of each kind, and gives how many. The first `solids` have mass: among them are a compound of
// compounds, whose children's handles have ended, and a leaf of that.
uint32_t make_gallery(rig *r, abut_shape shapes[GALLERY_ROOM], uint32_t *solids);

#endif
