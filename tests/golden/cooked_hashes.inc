// Written by scripts/rewrite-hashes.
0x16ba09d5be634c9e, // mesh
0xd7073d59a1ddb297, // two_sided
0xffc850c2baf85f0c, // heights
0x648e864cea7d739a, // chain
0xa044ece93492a71f, // loop
