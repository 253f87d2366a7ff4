// Written by scripts/rewrite-hashes.
0x39d7a8610907b503, // 2D
0xc4e6abfc5cc57836, // 3D
