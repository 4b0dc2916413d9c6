unsigned mix(unsigned X);

__attribute__((noinline)) unsigned work(unsigned N) {
  unsigned Sum = 0;
  for (unsigned I = 0; I < N; ++I) {
    Sum += mix(I + Sum);
    // Something must be cooler than that call, or it might not count as hot.
    if (I % 2)
      __asm__ volatile("");
  }
  return Sum;
}
