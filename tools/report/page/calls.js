// The two lists of hot calls: those that were left, and those that were inlined
// or promoted.

const reasonTitle = (call) => reasons.get(call.reason).title;
const detailOf = (call) =>
  call.explanation !== `it is ${reasonTitle(call)}` && call.explanation;
const gainOf = ({gain}) => percent(gain, gain < 0.01 ? 2 : 1);

const calleeOf = (call) => [
  call.callee ? nameOf(call.callee) : html("i", {}, "indirect"),
  call.leading_target && small("most often ", nameOf(call.leading_target)),
];

const adviceOn = (call) => [
  html("div", {class: "remedy"}, breakable(call.remedy)),
  call.flag && copyable(call.flag),
  call.done && html("small", {class: "done"}, call.done),
];

// The user's own line, and under it the inlined functions that lead to the call.
function originOf(call) {
  const [own, ...inlined] = chainOf(call);
  const isElsewhere = call.caller && call.caller.name !== own.function?.name;
  return [
    html("div", {class: "own"}, placeOf(own)),
    inlined.length > 0 && html("ol", {class: "chain"},
      inlined.map((place) => html("li", {}, placeOf(place)))),
    small(call.copies > 1 && `in ${grouped(call.copies)} copies`,
      isElsewhere && [call.copies > 1 ? ", the hottest in " : "inlined in ",
                      breakable(call.caller.name)]),
  ];
}

const calleeColumn = (width) =>
  ({title: "Callee", width, key: (c) => c.callee?.name ?? "", cell: calleeOf});
const originColumn = {
  title: "Called from", key: (c) => chainOf(c)[0].function?.name ?? "",
  cell: originOf,
};

function reasonChip(reason) {
  const chip = html("button", {
    title: `${plural(reason.calls, "call")}, and the share of run time to win there`,
    onclick: () => filterBy(
      {reason: chip.ariaPressed === "true" ? undefined : reason.reason}),
  }, reason.title, " ", html("span", {}, gainOf(reason)));
  viewers.push((view) => chip.ariaPressed = view.reason === reason.reason);
  return chip;
}

function drawRemaining() {
  const list = new List({
    rows: remainingCalls, total: inlining.remaining, page: 6,
    accepts: (call, {reason}) => !reasons.has(reason) || call.reason === reason,
    columns: [
      {title: "To win", width: "95px", number: true, key: (c) => c.gain,
       cell: (c) => [gainOf(c), meter(["hot", c.gain / remainingCalls[0].gain || 0])]},
      {title: "Count", width: "105px", number: true, key: (c) => c.count,
       cell: counted},
      calleeColumn("18%"),
      originColumn,
      {title: "Why", width: "16%", key: reasonTitle,
       cell: (c) => [html("b", {}, reasonTitle(c)), small(detailOf(c))]},
      {title: "What to do", width: "25%", cell: adviceOn},
    ],
  });
  fill(byId("remaining"), {}, [
    html("div", {class: "chips"},
      report.reasons.toSorted((a, b) => b.gain - a.gain).map(reasonChip)),
    list.node,
  ]);
}

function drawRemoved() {
  const calls = report.removed_calls;
  const inliners = {
    linktune: "inlined by Linktune",
    replay: "inlined as in the recorded program",
    llvm: "inlined by LLVM",
  };
  const outcome = (c) => c.outcome === "promoted" ? "promoted to a direct call"
    : inliners[c.inlined_by] ?? "inlined";
  byId("removed").append(new List({
    rows: calls, total: inlining.inlined + inlining.promoted, page: 8,
    columns: [
      countColumn(calls),
      calleeColumn("25%"),
      originColumn,
      {title: "Outcome", width: "21%", key: outcome, cell: outcome},
      {title: "Bytes added", width: "130px", number: true,
       key: (c) => c.bytes_added ?? 0,
       cell: (c) => Number.isInteger(c.bytes_added) && grouped(c.bytes_added)},
    ],
  }).node);
}
