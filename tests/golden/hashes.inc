// Written by scripts/rewrite-hashes.
0xa820b75dc0b28630, // rain2d
0xee14cbc84753e2df, // rain3d
0xf71df7fbdc6fd785, // tumbler2d
0x3b984c16550ce886, // tumbler3d
0x05f14cddf95b4559, // tray2d
0x56724cce344c319b, // tray3d
0x2325a436144bdeee, // yard2d
0x706d45f3e655cecc, // yard3d
0x1a3c6787d160ddf2, // doors2d
0x89f2856dcb603fce, // doors3d
0x06b714781aa999dd, // quarry2d
0x9c7e5a792f962f53, // quarry3d
0x9a38595b202ba4d5, // workshop2d
0x3c6e2956c7869a46, // workshop3d
