// Writes the replay page of --html as the run goes. page/recording.js reads what it writes.
#ifndef ABUT_TOOLS_RECORDER_H
#define ABUT_TOOLS_RECORDER_H

#include "command.h"
#include "shown.h"

typedef struct recorder recorder;

// Null if the file cannot be opened; errno says why.
recorder *recorder_open(const request *wanted, shown *source);

// Whether the coming tick should ask for ABUT_REPORT_IMPULSES.
bool recorder_wants_impulses(const recorder *page, uint32_t tick);

// After every tick, once the source has followed it.
abut_status recorder_follow(recorder *page, double tick_ms);

// Finishes the page with the ticks that ran, and frees the recorder. `failure` says why the run failed, and
// is "" if it did not. False if a write failed.
bool recorder_close(recorder *page, const char *failure);

#endif
