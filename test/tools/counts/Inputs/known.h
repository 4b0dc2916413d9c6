// For programs whose counts are known. Each defines step(), whose work repeats
// every PERIOD rounds. With COUNTING, a program also counts for itself.

#define PERIOD 16
#define KEEP __attribute__((noinline))

#ifdef __cplusplus
extern "C" {
#endif

extern volatile unsigned V[64];
// The numbers from 0 to 255, shuffled, and room for results.
extern unsigned In[256], Out[256], Other[256];
// Zero, but the compiler cannot know.
extern volatile unsigned Zero;

void step(unsigned Round);
void tally(const char *File, unsigned Line);

#ifdef __cplusplus
}
#endif

// AT goes before a statement that has a line to itself. K(N), for N from 1 to
// 999, is a constant that stands for its block.
#ifdef COUNTING
#define AT tally(__FILE_NAME__, __LINE__);
#define K(N) (tally("K", N), 1234000001u + (N) * 10)
#else
#define AT
#define K(N) (1234000001u + (N) * 10)
#endif
