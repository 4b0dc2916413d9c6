// A program whose hot calls cross files in every way that C++ has. Each callee
// is too large for LLVM to import or inline unless it is known to be hot.

#ifndef LIBRARY_H
#define LIBRARY_H

#include <coroutine>

/// Has one implementation, so calls of it can be devirtualised.
struct Only {
  virtual unsigned apply(unsigned X) const = 0;
};
const Only &only();

/// Has two, of which one is local to its file and hot.
struct Shape {
  virtual unsigned area(unsigned X) const = 0;
  /// Constant in each class, for virtual constant propagation.
  virtual unsigned sides() const = 0;
};
const Shape &shape(unsigned X);

using Step = unsigned (*)(unsigned);
extern Step volatile LocalStep, GlobalStep;

extern const unsigned Table[4];
extern unsigned NeverWritten, NeverRead;
unsigned direct(unsigned X);

struct Refusal {
  unsigned Code;
};
/// Throws a Refusal now and then.
unsigned risky(unsigned X);

struct Generator {
  // NOLINTBEGIN(readability-identifier-naming): the language gives these names.
  struct promise_type {
    unsigned Value;
    Generator get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(unsigned X) {
      Value = X;
      return {};
    }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
  // NOLINTEND(readability-identifier-naming)
  ~Generator() { Handle.destroy(); }
  std::coroutine_handle<promise_type> Handle;
};
Generator generate(unsigned X);

#endif // LIBRARY_H
