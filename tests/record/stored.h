// The world of the fixtures in this folder, which write_fixtures.c made. All bodies have mass 1.
#ifndef ABUT_TESTS_RECORD_STORED_H
#define ABUT_TESTS_RECORD_STORED_H

enum {
    // These are asleep or static, and kept, when the snapshot is saved and the recording starts.
    STORED_GROUND = 100, // cooked, and level at y = 0
    STORED_BENCH,        // a compound that lies on it, at x = -1.5
    STORED_DOOR,         // a crate at x = 1.5, with a hinge to the ground that lets it only spin in place
    STORED_HANGING,      // a ball at y = 3, on a rod from the ground
    STORED_KEPT = 4,

    // The recording adds these. One crate rests on a static ledge through each door, and a body of each solid
    // shape falls freely from rest.
    STORED_LEDGE = 104,
    STORED_FIRST_RESTING,
    STORED_FIRST_FALLING = STORED_FIRST_RESTING + 3,

    STORED_FALLING_TICKS = 4, // after these it goes back to a checkpoint from after the first
    STORED_TICKS = 7
};

// In the last tick the caller sets the first falling body's velocity along x to this.
#define STORED_KICK 2.0f

#endif
