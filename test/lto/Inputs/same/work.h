// WORK makes a function too large for a link with no profile to import.

#define ROUND(K) X = (X ^ (X >> (K))) * (2654435761u + 2 * (K)) + (K);
#define ROUNDS(K) ROUND(K) ROUND(K + 1) ROUND(K + 2) ROUND(K + 3) ROUND(K + 4)
#define WORK ROUNDS(1) ROUNDS(6) ROUNDS(11) ROUNDS(16) ROUNDS(21) ROUNDS(26)
