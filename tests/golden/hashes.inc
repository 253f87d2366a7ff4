// Written by scripts/rewrite-hashes.
0x2f179bfb535f0fe9, // rain2d
0x3f17e149efc0b6dc, // rain3d
0xea3ca97bd388d485, // tumbler2d
0xfd3b6f3055672507, // tumbler3d
0x3e93c9dbe95371d7, // tray2d
0xfc5a079c09d97e8f, // tray3d
0x214d394f1ee894d9, // yard2d
0x39d75d6f3fc4cfe4, // yard3d
0x1477009b5db01615, // doors2d
0x3d5fe58ffc729955, // doors3d
