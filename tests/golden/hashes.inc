// Written by scripts/rewrite-hashes.
0xa820b75dc0b28630, // rain2d
0xed3b6ed12e14be28, // rain3d
0xf71df7fbdc6fd785, // tumbler2d
0x3b984c16550ce886, // tumbler3d
0x05f14cddf95b4559, // tray2d
0x56724cce344c319b, // tray3d
0x2325a436144bdeee, // yard2d
0x8a82b781668cf913, // yard3d
0x1a3c6787d160ddf2, // doors2d
0x89f2856dcb603fce, // doors3d
0x5f271f2979919c6e, // quarry2d
0x011d60d181424302, // quarry3d
0x9a38595b202ba4d5, // workshop2d
0x3c6e2956c7869a46, // workshop3d
