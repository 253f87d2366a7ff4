// A recording as a replay page shows it. A page has a fixed list of bodies, so the recording is played twice:
// once to survey them, and once for the frames. A body that is given another shape is a new one to the page.
#ifndef ABUT_TOOLS_SHOWN_RECORDING_H
#define ABUT_TOOLS_SHOWN_RECORDING_H

#include "shown.h"

typedef struct shown_recording shown_recording;

shown_recording *show_recording(abut_player *player, const abut_recording *recording);
void free_shown_recording(shown_recording *source);
shown *as_shown(shown_recording *source);

// After each tick of the first playing that the page will have.
void survey_recording(shown_recording *source, uint32_t tick, const abut_played_tick *played);
// Takes every body out of the world again.
void end_survey(shown_recording *source);
// After each such tick of the second. `reports` are those that it was played with.
void follow_recording(shown_recording *source, uint32_t tick, const abut_played_tick *played,
                      uint32_t reports);

#endif
