// The report that is embedded in the page as JSON (see
// docs/reference/json.md), and ways to look things up in it.

const embedded = (id) => JSON.parse(document.getElementById(id).textContent);
const report = embedded("report");
const {profile, inlining} = report;
const reasons = new Map(report.reasons.map((r) => [r.reason, r]));

// The lines around a place in none of the report's functions pass for a function
// with no counts.
const excerpts = embedded("excerpts").map((excerpt) => ({
  ...excerpt, function: {symbol: `${excerpt.file}:${excerpt.line}`}, lines: [],
  isExcerpt: true,
}));
const functions = new Map(
  [...report.functions, ...excerpts].map((f) => [f.function.symbol, f]));
const functionsOfFile = Map.groupBy(functions.values(), (f) => f.file);

// ThinLTO adds a suffix to the static functions that it exports.
const functionNamed = (name) => functions.get(name?.symbol.split(".llvm.")[0]);

const lastLine = (f) =>
  Math.max(f.line + (f.source?.length ?? 1) - 1, f.lines.at(-1)?.line ?? 0);

// A place is a file, a line and a function. This finds the function in whose
// source the page can show it. That is another one if the place was inlined
// into the one named, or if the page holds only another instance of a template.
function functionAt({file, line, function: name}) {
  const holds = (f) => f?.file === file && f.line <= line && line <= lastLine(f);
  const named = functionNamed(name);
  if (!line || holds(named))
    return named;
  const others = functionsOfFile.get(file) ?? [];
  // Files in two folders may go by the same name.
  if (others.some((f) => f.path !== others[0].path))
    return undefined;
  return others.filter(holds)
    .sort((a, b) => !!a.isExcerpt - !!b.isExcerpt || b.line - a.line)[0];
}

// The places that lead to a call, from the user's own line to the call's.
const chainOf = (call) => [call, ...call.inlined_at].reverse();

const remainingCalls = report.remaining_calls.toSorted((a, b) => b.gain - a.gain);
