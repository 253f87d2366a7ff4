// Written by scripts/rewrite-hashes.
0x41ea95e7765a4253, // rain2d
0x5a43590196e29959, // rain3d
0xd820f9cf10f3a3e4, // tumbler2d
0x0738a9d3fa1e9cf8, // tumbler3d
0x3e93c9dbe95371d7, // tray2d
0xe139964e0900a5e9, // tray3d
0x214d394f1ee894d9, // yard2d
0x6268d1958f80b7dc, // yard3d
0x6d869bbedec75497, // doors2d
0xf00f6852487abe8a, // doors3d
