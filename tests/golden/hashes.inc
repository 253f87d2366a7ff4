// Written by scripts/rewrite-hashes.
0x845a5a3fede2a1c4, // rain2d
0x155a822fae6f2a68, // rain3d
0xf71df7fbdc6fd785, // tumbler2d
0x3b984c16550ce886, // tumbler3d
0x3e93c9dbe95371d7, // tray2d
0xfe351cafeb21f0f8, // tray3d
0xe7f2b0a26c4c0abc, // yard2d
0x3c06eaab8befd378, // yard3d
0x1a3c6787d160ddf2, // doors2d
0x89f2856dcb603fce, // doors3d
0x0d0eb2a5fa0697f9, // quarry2d
0x7e0d331455a8b5f0, // quarry3d
0xfaf5538516737cdb, // workshop2d
0x42d627374d4e93ca, // workshop3d
