//===- Casts.cpp - A fast path for dynamic_cast ---------------------------===//

#include "runtime/FastPath.h"
#include <stddef.h>

/// What the Itanium C++ ABI puts before the functions of a vtable.
struct VTablePrefix {
  ptrdiff_t OffsetToTop;
  const void *Type;
};

/// Most casts that succeed are to the object's most derived type. If \p From is
/// a unique public base of \p To, \p Offset is its offset in \p To, and
/// otherwise it is negative. The object may also have a private \p From, so
/// check that \p Object is at that offset.
FAST_PATH("__dynamic_cast", void *, cast, char *Object, const void *From,
          const void *To, ptrdiff_t Offset) {
  if (Offset < 0)
    return library::cast(Object, From, To, Offset);
  const VTablePrefix &Whole = (*reinterpret_cast<VTablePrefix **>(Object))[-1];
  if (Whole.Type == To && Whole.OffsetToTop == -Offset)
    return Object - Offset;
  return library::cast(Object, From, To, Offset);
}
