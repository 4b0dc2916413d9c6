#define ROUND(K) X = (X ^ (X >> (K))) * (2654435761u + 2 * (K)) + (K);
#define ROUNDS(K) ROUND(K) ROUND(K + 1) ROUND(K + 2) ROUND(K + 3) ROUND(K + 4)

unsigned big(unsigned X) { ROUNDS(3) ROUNDS(8) ROUNDS(13) ROUNDS(18) return X; }

__attribute__((noinline)) unsigned pinned(unsigned X) { return X * 3; }

unsigned usual(unsigned X);
unsigned rare(unsigned X) { return X + 2; }
unsigned one(unsigned X) { return X + 3; }
unsigned two(unsigned X) { return X + 4; }
unsigned three(unsigned X) { return X + 5; }
unsigned four(unsigned X) { return X + 6; }

unsigned (*Mostly[16])(unsigned) = {rare, [1 ... 15] = usual};
unsigned (*Evenly[4])(unsigned) = {one, two, three, four};
