// The constants of contacts that turn within a tick. Changing any of them changes results.
#ifndef ABUT_TUNING_TURNING_H
#define ABUT_TUNING_TURNING_H

// The least cosine between the faces of two tiles for one to be a ramp from the other, and not a wall.
#define VALLEY_NORMALS 0.7f
// A fraction of the body's thickness, up to a slop. A ramp may begin this far above the face before it, since
// the sweep can pass over a short tile between the two.
#define VALLEY_LIP 0.1f
// Faces that are followed for one convex shape in a tick, which keeps the work linear in the number of tiles.
#define MOST_VALLEY_FACES 64

// Times the other body's size, and its mass. A dynamic body that is this much larger and heavier keeps most
// of its spin as it throws the other, and is led as a kinematic paddle is.
#define PADDLE_SIZE_RATIO 3.0f
#define PADDLE_MASS_RATIO 2.0f

// rad a tick. A shape that rolls more slowly keeps its levers, and may be recycled. One that turns further
// than the second number no longer rolls from corner to corner.
#define LEAST_ROLL 0.003f
#define MOST_ROLL 0.6f

#endif
