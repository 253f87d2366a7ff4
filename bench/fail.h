#ifndef ABUT_BENCH_FAIL_H
#define ABUT_BENCH_FAIL_H

#include <stdio.h>
#include <stdlib.h>

#define BAD_USAGE 2 // exit status

// Ends the program with one line on stderr. A benchmark that cannot run as stated has no result.
#define FAIL_WITH(status, ...) \
    (fprintf(stderr, "abut-bench: " __VA_ARGS__), fputc('\n', stderr), exit(status))
#define FAIL(...) FAIL_WITH(EXIT_FAILURE, __VA_ARGS__)

#endif
