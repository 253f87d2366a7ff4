// What abut_default_tick gives. Programs rely on these values, and the public headers state them.
// Lengths and speeds are in metres, and scale with the length unit.
#ifndef ABUT_TUNING_DEFAULTS_H
#define ABUT_TUNING_DEFAULTS_H

// s. The usual tick of a game.
#define DEFAULT_DT (1.0f / 60)
// Substeps a tick: the fewest that allow the frequency below at that tick; see SUBSTEPS_A_PERIOD.
#define DEFAULT_SUBSTEPS 4
// m/s², along -y. The Earth's, rounded.
#define DEFAULT_GRAVITY 10.0f
// Hz. Two 1 m crates then overlap by under a millimetre.
#define DEFAULT_CONTACT_HERTZ 30.0f
// A ratio to critical damping. It is far above 1, so that the spring of a contact does not bounce.
#define DEFAULT_DAMPING_RATIO 10.0f
// m/s. Overlap is pushed out no faster, so that bodies which start inside each other are not thrown apart.
#define DEFAULT_PUSH_SPEED 3.0f
// m/s. A fall of 5 cm reaches it, so bodies that are only settling make no hit events.
#define DEFAULT_HIT_SPEED 1.0f
// m/s and s. A body that is slower for this long may sleep. One at the top of a throw is slow for far less.
#define DEFAULT_SLEEP_SPEED 0.05f
#define DEFAULT_SLEEP_TIME 0.5f

#endif
