//===- CallRole.cpp - What a call is for ----------------------------------===//

#include "plugin/analysis/predictor/CallRole.h"
#include "plugin/analysis/predictor/WordLists.h"

using namespace llvm;
using namespace linktune;

static StringMap<CallRole> listLibc() {
  return mapWords<CallRole>({
      {CallRole::Copy, "memcpy memmove memset strcpy strncpy strcat stpcpy"},
      {CallRole::Pure, "strlen strnlen tolower toupper __ctype_b_loc "
                       "__ctype_tolower_loc __ctype_toupper_loc"},
      {CallRole::Search, "memchr memrchr memmem strchr strrchr strstr strpbrk "
                         "bsearch getenv __dynamic_cast"},
      {CallRole::Compare, "bcmp memcmp strcmp strncmp strcasecmp strncasecmp "
                          "strcoll wcscmp wmemcmp"},
      {CallRole::Release, "free fclose close munmap"},
      {CallRole::Allocate, "malloc calloc aligned_alloc strdup strndup"},
      {CallRole::Stream, "fopen fdopen fread fwrite fputs fputc putc putchar "
                         "puts fflush fgets getc fgetc open read write"},
      {CallRole::Grow, "realloc reallocarray"},
      {CallRole::Message, "printf fprintf vfprintf"},
      {CallRole::Once, "__cxa_guard_acquire __cxa_guard_release __cxa_atexit"},
      {CallRole::Rare, "abort exit _exit perror strerror __assert_fail "
                       "__cxa_allocate_exception __cxa_throw __cxa_rethrow"},
  });
}

/// The role of a mangled name in namespace std.
static CallRole standardRole(StringRef Name) {
  static constexpr std::pair<StringLiteral, CallRole> Parts[] = {
      {"_M_realloc", CallRole::Grow},     {"9_M_mutate", CallRole::Grow},
      {"9_M_create", CallRole::Grow},     {"_back_aux", CallRole::Grow},
      {"_M_rehash", CallRole::Grow},      {"_slow_path", CallRole::Grow},
      {"__grow_by", CallRole::Grow},      {"_M_widen_init", CallRole::Once},
      {"7compareE", CallRole::Compare},   {"4findE", CallRole::Search},
      {"__ostream_ins", CallRole::Stream}};
  for (auto [Part, Role] : Parts)
    if (Name.contains(Part))
      return Role;
  return CallRole::Ordinary;
}

CallRole linktune::libraryRole(StringRef Name) {
  if (!Name.consume_front("_Z")) {
    static const StringMap<CallRole> Libc = listLibc();
    auto Found = Libc.find(Name);
    return Found == Libc.end() ? CallRole::Ordinary : Found->second;
  }
  if (Name.starts_with("nw") || Name.starts_with("na"))
    return CallRole::Allocate;
  if (Name.starts_with("dl") || Name.starts_with("da"))
    return CallRole::Release;
  return Name.ltrim("NK").starts_with("St") ? standardRole(Name)
                                            : CallRole::Ordinary;
}
