// Written by scripts/rewrite-hashes.
0xf5fe9b3e62bd7aa8, // rain2d
0xc0872271ce2fe944, // rain3d
0xc9641e1317493d4e, // tumbler2d
0x8b1e9b9462a6fda9, // tumbler3d
0x3e93c9dbe95371d7, // tray2d
0xfe351cafeb21f0f8, // tray3d
0xe383305fe6c1d4c2, // yard2d
0x333b5b60773e17dd, // yard3d
0x1a3c6787d160ddf2, // doors2d
0x6734a6bd5b04a31b, // doors3d
0xeff24f6a782d1540, // quarry2d
0x2c84c6a9d26fb1de, // quarry3d
