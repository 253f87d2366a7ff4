// Written by scripts/rewrite-hashes.
0xfdbe6f1504b9b906, // rain2d
0xf64438dadaf015f1, // rain3d
0xea3ca97bd388d485, // tumbler2d
0xfd3b6f3055672507, // tumbler3d
0x3e93c9dbe95371d7, // tray2d
0xfc5a079c09d97e8f, // tray3d
0x214d394f1ee894d9, // yard2d
0x39d75d6f3fc4cfe4, // yard3d
0x6d869bbedec75497, // doors2d
0x485bd6f77b4e1b5e, // doors3d
