#include "engine.h"

// The build defines FOUND_PEERS as the address of each, followed by a comma.
static const engine *const peers[] = {FOUND_PEERS NULL};

const engine *peer_at(uint32_t index) { return index < sizeof peers / sizeof *peers ? peers[index] : NULL; }
