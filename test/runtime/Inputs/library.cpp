// Puts strings and a set through seeded operations, and prints a digest of all
// that can be seen of them. Each line of step() runs on every call.

#include <cstdio>
#include <cstring>
#include <random>
#include <set>
#include <stdexcept>
#include <string>

static std::minstd_rand Random;
static unsigned long Digest;

[[gnu::noinline]] static size_t below(size_t Limit) { return Random() % Limit; }
[[gnu::noinline]] static void see(long N) { Digest = Digest * 1000003 + N; }
[[gnu::noinline]] static void see(const std::string &S) {
  see(S.size());
  see(S.capacity());
  for (size_t I = 0; I <= S.size(); ++I)
    see(S[I]);
}

/// Only the sign: the size of what glibc's memcmp returns depends on addresses.
[[gnu::noinline]] static void seeOrder(int N) { see((N > 0) - (N < 0)); }

/// Some characters, which may be those of \p Own itself, or none at all.
[[gnu::noinline]] static std::string_view some(const std::string &Own) {
  if (!below(9))
    return {};
  std::string_view All = Own;
  if (below(2))
    All = {"ab\0b\351abbabaab\351bbbaababab\0abbbaab", 31};
  All.remove_prefix(below(All.size() + 1));
  return All.substr(0, below(All.size() + 1));
}

/// The same, but \p Own may then be cleared, which leaves all but its first.
[[gnu::noinline]] static std::string_view someCut(std::string &Own) {
  std::string_view Part = some(Own);
  if (!below(3))
    Own.clear();
  return Part;
}

/// Mostly the start or the end.
[[gnu::noinline]] static size_t place(const std::string &S) {
  return below(2) ? below(2) * S.size() : below(S.size() + 1);
}

extern "C" [[gnu::noinline]] void step(std::string &S, const std::string &T) {
  see(S.append(someCut(S)));
  see(S.assign(T));
  size_t At = place(S), Removed = below(40);
  see(S.replace(At, Removed, some(S)));
  size_t Count = below(20);
  see(S.replace(place(S), Removed, Count, 'b'));
  S.resize(below(24), '\351');
  see(S);
  see(std::string(some(S)));
  seeOrder(S.compare(T.c_str()));
  seeOrder(S.compare("abba"));
  see(S == "ab");
  see(S.find('b', below(24)));
}

extern "C" [[gnu::noinline]] std::set<int>::iterator
next(std::set<int>::iterator It) {
  return ++It;
}

extern "C" [[gnu::noinline]] void grow(std::string &S, size_t Count) {
  S.append(Count, 'x');
}

struct Base {
  virtual ~Base() = default;
};
struct Before {
  virtual ~Before() = default;
};
struct Derived : Before, Base {};
struct Further : Derived {};
struct Other : Base {};
struct Twice : Derived, Other {};

extern "C" [[gnu::noinline]] Derived *cast(Base &Object) {
  return dynamic_cast<Derived *>(&Object);
}

static void seeCasts() {
  static Derived Exact;
  static Further Below;
  static Other Beside;
  static Twice Both;
  for (Base *Object : std::initializer_list<Base *>{
           &Exact, &Below, &Beside, static_cast<Other *>(&Both),
           static_cast<Derived *>(&Both)}) {
    auto *Found = reinterpret_cast<char *>(cast(*Object));
    see(Found ? Found - reinterpret_cast<char *>(Object) : 1);
  }
}

int main() {
  seeCasts();
  for (int Round = 0; Round < 3000; ++Round) {
    std::string Strings[2];
    for (int I = 0; I < 10; ++I) {
      size_t First = below(2);
      step(Strings[First], Strings[below(2)]);
    }
    std::set<int> Numbers;
    for (size_t I = below(20); I; --I)
      Numbers.insert(below(100));
    for (auto It = Numbers.begin(); It != Numbers.end(); It = ::next(It))
      see(*It);
  }
  try {
    std::string S = "a";
    grow(S, -1);
  } catch (const std::length_error &Error) {
    puts(Error.what());
  }
  printf("%lu\n", Digest);
}
