//===- DebugFileTest.cpp - Finding debug information by build ID ----------===//

#include "tools/convert/DebugFile.h"
#include "tools/support/Output.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ObjectYAML/yaml2obj.h"
#include "llvm/Support/FileSystem.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace linktune;

static std::unique_ptr<object::ObjectFile>
makeELF(SmallVectorImpl<char> &Storage, StringRef BuildID, StringRef More) {
  std::string YAML = R"(--- !ELF
FileHeader: {Class: ELFCLASS64, Data: ELFDATA2LSB, Type: ET_DYN}
ProgramHeaders: [{Type: PT_NOTE, FirstSec: .note, LastSec: .note}]
Sections:
- {Name: .note, Type: SHT_NOTE, AddressAlign: 4,
   Notes: [{Name: GNU, Type: 3, Desc: )" +
                     BuildID.str() + "}]}\n" + More.str();
  return yaml::yaml2ObjectFile(Storage, YAML, [](const Twine &Message) {
    ADD_FAILURE() << Message.str();
  });
}

/// Whether a debug file with this ID and comment serves build abcdef01.
static bool serves(StringRef BuildID, StringRef CommentInHex) {
  SmallString<0> StrippedBytes, DebugBytes, Root;
  auto Stripped = makeELF(StrippedBytes, "abcdef01", "");
  makeELF(DebugBytes, BuildID,
          "- {Name: .debug_line, Type: SHT_PROGBITS}\n"
          "- {Name: .comment, Type: SHT_PROGBITS, Content: " +
              CommentInHex.str() + "}\n");
  EXPECT_FALSE(sys::fs::createUniqueDirectory("linktune", Root));
  std::string Folder = (Root + "/.build-id/ab").str();
  EXPECT_FALSE(sys::fs::create_directories(Folder));
  cantFail(writeOutput(Folder + "/cdef01.debug",
                       [&](raw_ostream &OS) { OS << DebugBytes; }));
  bool Found = openDebugFile(*Stripped, "app", Root).getBinary();
  EXPECT_FALSE(sys::fs::remove_directories(Root));
  return Found;
}

TEST(DebugFile, IsFoundByBuildIDIfItIsThatBuildsAndClangs) {
  EXPECT_TRUE(serves("abcdef01", toHex("clang version 22")));
  EXPECT_FALSE(serves("abcdef02", toHex("clang version 22")));
  EXPECT_FALSE(serves("abcdef01", toHex("GCC: (Debian) 12")));
}
