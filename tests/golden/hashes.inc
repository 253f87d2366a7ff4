// Written by scripts/rewrite-hashes.
0x50902530ffd00b84, // rain2d
0x5cde171523fe90e7, // rain3d
0xd2f3313c7c9a2ca1, // tumbler2d
0x35903db1a3827278, // tumbler3d
0x3e93c9dbe95371d7, // tray2d
0xfe351cafeb21f0f8, // tray3d
0x214d394f1ee894d9, // yard2d
0xf00f7249cb4b3d33, // yard3d
0x1477009b5db01615, // doors2d
0x54630ea7ec5a1bac, // doors3d
