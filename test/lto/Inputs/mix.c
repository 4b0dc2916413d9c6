// Too large for LLVM to inline unless it is hot, and small enough to import.

#define ROUND(K) X = (X ^ (X >> (K))) * (2654435761u + 2 * (K)) + (K);
#define ROUNDS(K) ROUND(K) ROUND(K + 1) ROUND(K + 2) ROUND(K + 3) ROUND(K + 4)
#define ALL_ROUNDS ROUNDS(3) ROUNDS(8) ROUNDS(13) ROUNDS(18)

unsigned mix(unsigned X) {
  ALL_ROUNDS;
  return X;
}
