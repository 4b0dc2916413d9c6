//===- FunctionEnd.cpp - Where a function's source ends -------------------===//
//
// Debug information has a function's first line, but not its last. The last
// line with code is too early once a function is inlined, as it then has no
// return:
//
//   int get(int I) {      <- first line
//     if (I < Size)
//       return Data[I];   <- last line with code
//     return 0;
//   }                     <- wanted
//
// So this matches brackets from the first line on. The compiler's flags are not
// known, so macros stay unexpanded, and the first arm of each #if is followed.
// Where that leaves the braces unbalanced, indentation decides.
//
//===----------------------------------------------------------------------===//

#include "tools/report/page/FunctionEnd.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace linktune::report;

static bool isWordCharacter(char C) {
  return isAlnum(C) || C == '_' || C == '$' || !isASCII(C);
}

/// The length of \p Text up to and with \p End, or else all of it.
static size_t lengthThrough(StringRef Text, StringRef End, size_t From) {
  size_t At = Text.find(End, From);
  return At == StringRef::npos ? Text.size() : At + End.size();
}

/// A quote that is not closed on its line, as in prose under #if 0, is alone.
static size_t quotedLength(StringRef Text) {
  for (size_t I = 1; I < Text.size() && Text[I] != '\n'; ++I) {
    if (Text[I] == Text[0])
      return I + 1;
    I += Text[I] == '\\';
  }
  return 1;
}

/// The length of a name, a number such as 1'000, or a raw string.
static size_t wordLength(StringRef Text) {
  StringRef Word = Text.take_while([&](char C) {
    return isWordCharacter(C) || (C == '\'' && isDigit(Text[0]));
  });
  StringRef Rest = Text.drop_front(Word.size());
  if (!is_contained({"R", "LR", "uR", "UR", "u8R"}, Word) ||
      !Rest.consume_front("\""))
    return Word.size();
  StringRef Delimiter =
      Rest.take_until([](char C) { return C == '(' || isSpace(C); });
  if (!Rest.drop_front(Delimiter.size()).starts_with("("))
    return Word.size();
  return lengthThrough(Text, (")" + Delimiter + "\"").str(), Word.size());
}

/// The length of the comment or white space that \p Text begins with, but not
/// of a line's end unless a backslash hides that.
static size_t blankLength(StringRef Text) {
  if (Text.starts_with("/*"))
    return lengthThrough(Text, "*/", 2);
  if (Text.starts_with("//")) {
    size_t End = Text.find('\n');
    while (End != StringRef::npos && Text[End - 1] == '\\')
      End = Text.find('\n', End + 1);
    return std::min(End, Text.size());
  }
  if (Text.starts_with("\\\n"))
    return 2;
  return Text[0] != '\n' && isSpace(Text[0]);
}

static size_t tokenLength(StringRef Text) {
  if (Text[0] == '"' || Text[0] == '\'')
    return quotedLength(Text);
  if (isWordCharacter(Text[0]))
    return wordLength(Text);
  return Text.starts_with("::") ? 2 : 1;
}

static unsigned indentOf(StringRef Line) {
  unsigned Columns = 0;
  for (char C : Line.take_while([](char C) { return C == ' ' || C == '\t'; }))
    Columns += C == '\t' ? 8 - Columns % 8 : 1;
  return Columns;
}

/// If the tokens from \p Begin on are a directive, replaces them with one token
/// or with none.
static void foldDirective(std::vector<SourceToken> &Tokens, size_t Begin) {
  ArrayRef<SourceToken> Words = ArrayRef(Tokens).drop_front(Begin);
  if (Words.empty() || Words[0].Text != "#")
    return;
  SourceToken Directive = Words[0];
  StringRef Name = Words.size() > 1 ? Words[1].Text : "";
  Directive.IsDead = Words.size() == 3 && Words[2].Text == "0";
  Directive.Kind = Name.starts_with("if")   ? SourceToken::If
                   : Name.starts_with("el") ? SourceToken::Else
                                            : SourceToken::EndIf;
  Tokens.resize(Begin);
  if (Directive.Kind != SourceToken::EndIf || Name == "endif")
    Tokens.push_back(Directive);
}

std::vector<SourceToken> linktune::report::tokenize(StringRef Text) {
  std::vector<SourceToken> Tokens;
  unsigned Line = 1, Indent = indentOf(Text);
  size_t LineBegin = 0;
  while (!Text.empty()) {
    if (Text.consume_front("\n")) {
      foldDirective(Tokens, LineBegin);
      LineBegin = Tokens.size();
      Indent = indentOf(Text);
      ++Line;
      continue;
    }
    size_t Length = blankLength(Text);
    if (!Length) {
      Length = tokenLength(Text);
      Tokens.push_back({SourceToken::Code, false, Tokens.size() == LineBegin,
                        Line, Indent, Text.take_front(Length)});
    }
    Line += Text.take_front(Length).count('\n');
    Text = Text.drop_front(Length);
  }
  foldDirective(Tokens, LineBegin);
  return Tokens;
}

/// Drops the rest of an arm of a conditional, up to its #else or #endif.
static void skipArm(ArrayRef<SourceToken> &Tokens) {
  unsigned Depth = 0;
  for (; !Tokens.empty(); Tokens = Tokens.drop_front()) {
    SourceToken::TokenKind Kind = Tokens.front().Kind;
    if (!Depth && (Kind == SourceToken::Else || Kind == SourceToken::EndIf))
      return;
    Depth += Kind == SourceToken::If;
    Depth -= Kind == SourceToken::EndIf;
  }
}

/// Takes the next token of code, in one arm of each conditional. Null at the
/// end of the file.
static const SourceToken *takeCode(ArrayRef<SourceToken> &Tokens) {
  bool WantsArm = false;
  while (!Tokens.empty()) {
    const SourceToken &T = Tokens.front();
    Tokens = Tokens.drop_front();
    if (T.Kind == SourceToken::Code)
      return &T;
    bool MayEnter = T.Kind == SourceToken::If || WantsArm;
    if (T.Kind != SourceToken::EndIf && (T.IsDead || !MayEnter))
      skipArm(Tokens);
    WantsArm = MayEnter && T.IsDead;
  }
  return nullptr;
}

unsigned linktune::report::findFunctionEnd(ArrayRef<SourceToken> Tokens,
                                           unsigned FirstLine,
                                           unsigned LastCodeLine) {
  Tokens = {
      partition_point(Tokens,
                      [&](const SourceToken &T) { return T.Line < FirstLine; }),
      Tokens.end()};
  const SourceToken *First = takeCode(Tokens);
  if (!First || First->Line > LastCodeLine)
    return LastCodeLine;

  SmallVector<const SourceToken *> Open;
  bool HasInitializers = false;
  unsigned BodyIndent = First->Indent;
  for (const SourceToken *T = First, *Next; T; T = Next) {
    Next = takeCode(Tokens);
    StringRef After = Next ? Next->Text : "";
    bool EndsLine = !Next || Next->Line > T->Line;
    bool IsAlone = T->Text == "}" && T->StartsLine && EndsLine;
    bool IsPastCode = T->Line >= LastCodeLine;

    if (T->Text == "{" || T->Text == "(") {
      if (Open.empty() && T->Text == "{" && T->StartsLine)
        BodyIndent = std::max(BodyIndent, T->Indent);
      Open.push_back(T);
    } else if (Open.empty()) {
      HasInitializers |= T->Text == ":";
    } else if (T->Text == "}" || T->Text == ")") {
      // A macro opened the block that this closes.
      if (IsAlone && Open.size() == 1 &&
          T->Indent > std::max(BodyIndent, Open[0]->Indent))
        continue;
      // A macro closed the block that this seems to close.
      if (IsAlone && IsPastCode && T->Indent <= First->Indent &&
          T->Indent < Open.back()->Indent && Open.size() > 1)
        return T->Line;
      Open.pop_back();
    }
    if (!Open.empty() || !IsPastCode)
      continue;

    if (After == "{" || After == ":" || After == "catch" || T->Text == "catch")
      continue;
    if (T->Text == "}" && HasInitializers && (After == "," || After == "."))
      continue;
    bool EndsBody = T->Text == "}" || T->Text == ";";
    // With neither body nor initializers, a macro has defined the function.
    if (EndsLine && (EndsBody || !HasInitializers))
      return T->Line;
    // A lambda is one argument of a call that began on an earlier line.
    if (T->Text == "}" && T->Line > FirstLine)
      return T->Line;
  }
  return LastCodeLine;
}
