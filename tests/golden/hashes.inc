// Written by scripts/rewrite-hashes.
0x0d8929f57e3f1cbe, // rain2d
0x1229bf3155fca2e8, // rain3d
0x4ab7ceaa652b7678, // tumbler2d
0xee27dd0015a1d222, // tumbler3d
0xd8307d1a223cdd0d, // tray2d
0xd83493ee0c5fd9a0, // tray3d
0x37abd502d3e1b043, // yard2d
0x6144f896d57fe345, // yard3d
0xb87dd6fa758a3f67, // doors2d
0xfe6a439e87a51318, // doors3d
