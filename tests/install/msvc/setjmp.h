#pragma once

typedef struct {
    unsigned long long words[32];
} jmp_buf[1];
