// The body of each public function that can change a result has one of these. tests/record/test_hooks.py
// holds every function that takes a solver which is not const to that.
#ifndef ABUT_API_RECORDED_H
#define ABUT_API_RECORDED_H

#include "record/recorder.h"
#include "solver.h"

#define IF_RECORDING(solver, record) ((solver)->recorder ? (record) : (void)0)

// RETURN_IN_PLAIN_MODE, and `record` as well if the call is accepted by a solver that is recording.
#define RETURN_RECORDED(solver, call, record)             \
    do {                                                  \
        if (!(solver))                                    \
            return ABUT_BAD_ARGUMENT;                     \
        const float_mode mode_ = abut_enter_float_mode(); \
        const abut_status status_ = (call);               \
        if ((solver)->recorder && status_ >= ABUT_OK)     \
            (record);                                     \
        abut_leave_float_mode(mode_);                     \
        return status_;                                   \
    } while (0)

// For a call that makes `count` shapes.
#define RETURN_MADE(solver, call, handles, count) \
    RETURN_RECORDED(solver, call, abut_record_shapes((solver)->recorder, handles, count))

// recording.c: ends any recording, and writes nothing more.
void abut_release_recorder(abut_solver *solver);

#endif
