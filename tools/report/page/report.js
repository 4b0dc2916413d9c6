// The report that is embedded in the page as JSON (see
// docs/report-reference.md), and ways to look things up in it.

const report = JSON.parse(document.getElementById("report").textContent);
const {profile, inlining} = report;
const reasons = new Map(report.reasons.map((r) => [r.reason, r]));
const functions = new Map(report.functions.map((f) => [f.function.symbol, f]));
const functionsOfFile = Map.groupBy(report.functions, (f) => f.file);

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
  return holds(named) ? named : functionsOfFile.get(file)?.filter(holds)
    .sort((a, b) => b.line - a.line)[0];
}

// The places that lead to a call, from the user's own line to the call's.
const chainOf = (call) => [call, ...call.inlined_at].reverse().map((place) =>
  ({...place, function: place.function ?? functionAt(place)?.function}));

const remainingCalls = report.remaining_calls.toSorted((a, b) => b.gain - a.gain);
