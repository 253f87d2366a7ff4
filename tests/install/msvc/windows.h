#ifndef _WINDOWS_
#define _WINDOWS_

#define near
#define far
#define small char

typedef union {
    long long QuadPart;
} LARGE_INTEGER;

__declspec(dllimport) int __stdcall QueryPerformanceCounter(LARGE_INTEGER *);
__declspec(dllimport) int __stdcall QueryPerformanceFrequency(LARGE_INTEGER *);
__declspec(dllimport) int __stdcall SwitchToThread(void);

#endif
