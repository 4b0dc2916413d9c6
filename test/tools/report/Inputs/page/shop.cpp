// shop.prof has the counts of this program, so no line may move.

#include <cstdlib>
#include <string>

template <class T> struct Box {
  __attribute__((noinline)) bool operator<(int X) const { return Value < X; }
  T Value;
};

int price(int X), sign(bool Positive);

__attribute__((noinline)) int scale(bool Positive, int X) {
  return X * sign(Positive);
}

__attribute__((noinline)) int work(const std::string &Name, int N) {
  int Sum = 0;
  for (int I = 0; I < N; ++I) {
    Sum += price(I);
    if (I % 4 == 0)
      Sum += Box<int>{I} < N; // </script><b id="injected"> & <!--
    else
      Sum += std::rand();
    Sum += Name.find(char(I));
    Sum += scale(I % 8, Sum);
  }
  return Sum;
}

int main(int Argc, char **Argv) {
  int Sum = 0;
  for (int I = 0; I < Argc * 1000; ++I)
    Sum += work(Argv[0], Argc * 8000);
  return Sum == 1;
}
