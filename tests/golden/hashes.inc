// Written by scripts/rewrite-hashes.
0x2f6fdb5d0797c47d, // rain2d
0xab60b083fab45800, // rain3d
0x9a01ea2005729fc6, // tumbler2d
0xeb33ba9a0ec3b437, // tumbler3d
0xd8307d1a223cdd0d, // tray2d
0xd83493ee0c5fd9a0, // tray3d
0x37abd502d3e1b043, // yard2d
0x6144f896d57fe345, // yard3d
0xb87dd6fa758a3f67, // doors2d
0xfe6a439e87a51318, // doors3d
