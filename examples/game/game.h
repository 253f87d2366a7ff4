// The game. A hero walks down a hill, climbs stairs, rides a lift, takes a coin that lets a crate fall, and
// throws balls at a table. Meanwhile a car drives over a hump, through a gate, round a bend and into a stack
// of crates. Both head along x, and y is up.
#ifndef GAME_GAME_H
#define GAME_GAME_H

#include "physics.h"

#include "../check.h"

#define HERO_RADIUS 0.3f // m
#define HERO_HEIGHT 1.8f // m
#define SKIN 0.01f       // m, that the hero keeps from what it touches
#define STEP_RISE 0.2f   // m
#define STEPS 8
#define LANDING (STEPS * STEP_RISE) // m, the height of the top step, and of the lift when it is down
#define DECK 4.6f                   // m, the height of the lift when it is up
#define LIFT_SPEED 1.5f             // m/s
#define WHEEL_RADIUS 0.3f           // m

// The entities that the game knows by name. The rest come after them.
enum {
    HERO = FIRST_ENTITY,
    LIFT,
    LIFT_CALL, // a trigger
    COIN,      // a trigger
    GATE,      // a trigger
    PRIZE,     // a crate that hangs from the deck until the coin is taken
    TARGET,    // the table that the hero throws at
    TOP_CRATE, // of the stack on the road
    CHASSIS,
    FIRST_WHEEL, // the rear two come first, and in each pair the left one
    WHEELS = 4,
    HERO_PREFAB = FIRST_WHEEL + WHEELS,
    BALL_PREFAB,
    FIRST_UNNAMED
};

// The surfaces. Each has its own bit for a category.
enum {
    SCENERY,
    PROP,
    BALL,
    PLAYER, // the hero, and the car's chassis
    TRIGGER // a sensor that notices only players
};

typedef struct input {
    float walk[2];          // m/s along x and z
    float speed, curvature; // of the car: m/s, and 1/m to the left
    bool throws;
} input;

// All that changes and is not a component.
typedef struct progress {
    uint32_t frame;
    entity next_entity;
    entity ground;    // what the hero stands on, or 0
    float fall_speed; // of the hero
    uint32_t lift_calls, coins, gates, balls;
} progress;

typedef struct game {
    world *world;
    physics physics;
    progress progress;
} game;

// level.c
void open_game(game *game);
void close_game(game *game);
// Spawns an instance of a prefab, at rest. An id of 0 takes the next one.
entity spawn(game *game, entity id, entity prefab, float x, float y, float z);
// Makes a prefab. One that is not dynamic has a density of 0.
entity add_prefab(game *game, entity id, abut_body_type type, uint32_t surface, abut_shape shape,
                  float density);

typedef struct block {
    float half[3], centre[3];
} block;

// A compound of boxes.
abut_shape build_shape(game *game, const block *blocks, uint32_t count);

// rules.c
void play_frame(game *game, input input);

// hero.c
void move_hero(game *game, const float walk[2]);

// car.c
void build_car(game *game, float x, float z);
void drive_car(game *game, float speed, float curvature);

// history.c
typedef struct saved_entity {
    bool exists, owns[COMPONENTS];
    entity prefab;
    char values[COMPONENTS][sizeof(joint)]; // which is the largest
} saved_entity;

typedef struct saved_game {
    progress progress;
    saved_entity entities[MAX_ENTITIES];
} saved_game;

void save_game(game *game, saved_game *saved);
void restore_game(game *game, const saved_game *saved);
// Of every body's pose and motion, in any order of the tables.
uint64_t hash_game(game *game);

#endif
