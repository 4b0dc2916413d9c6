// The source of one function, with the count of each line, and tags for its
// branches and for the hot calls that were left.

// Only a function this long has the runs of lines that never ran folded away.
const foldFrom = 200;

function branchTag(f, branch) {
  const {column, taken, total, to_line: line, doubtful} = branch;
  const odds = marked(branch, percent(Math.min(taken / total, 1), 0));
  return sourceLink(f.line <= line && line <= lastLine(f) && f, line, {
    class: doubtful ? "tag doubtful" : "tag",
    title: `The branch at column ${column} goes this way ` +
      `${plural(taken, "time")} in ${grouped(total)}`,
  }, odds, line > 0 && ` \u2192 ${line}`);
}

// One tag for each reason. It leads to its own line, which then shows the advice.
function callTags(f, line, calls) {
  return Array.from(Map.groupBy(calls, reasonTitle), ([title, {length}]) =>
    sourceLink(f, line, {class: "tag bad"},
      `${length > 1 ? `${length} calls` : "call"}: ${title}`));
}

// The remaining calls that each line of f makes, itself or by what it inlines.
function callsByLine(f) {
  const calls = new Map();
  for (const call of remainingCalls)
    for (const place of chainOf(call))
      if (place.line && place.file === f.file && functionAt(place) === f)
        calls.set(place.line, (calls.get(place.line) ?? new Set()).add(call));
  return calls;
}

const adviceRow = (call) => html("tr", {class: "advice"},
  html("td", {colspan: 3},
    html("div", {}, html("b", {}, reasonTitle(call)), ": ", calleeOf(call)),
    small(`Count ${counted(call)}, ${gainOf(call)} to win`,
      detailOf(call) && `; ${detailOf(call)}`),
    adviceOn(call)));

// The numbers of the lines to show. A run that is folded is an array of them.
function linesToShow(f, lines, wanted) {
  if (!f.source)
    return [...new Set([...lines.keys(), ...wanted])].sort((a, b) => a - b);
  const last = lastLine(f);
  const matters = (n) =>
    lines.get(n)?.count > 0 || n === f.line || n === last || wanted.has(n);
  const items = [];
  for (let n = f.line; n < f.line + f.source.length; ++n) {
    if (f.source.length < foldFrom ||
        [-3, -2, -1, 0, 1, 2, 3].some((step) => matters(n + step)))
      items.push(n);
    else if (Array.isArray(items.at(-1)))
      items.at(-1).push(n);
    else
      items.push([n]);
  }
  return items.flatMap((item) => item.length > 6 ? [item] : item);
}

function foldedRow(numbers, drawLine) {
  const row = html("tr", {class: "gap"}, html("td"), html("td"),
    html("td", {}, html("button", {class: "link", onclick() {
      const rows = numbers.flatMap(drawLine);
      row.replaceWith(...rows);
      rows[0].focus();
    }}, `\u22ef ${plural(numbers.length, "line")} with no count`)));
  return row;
}

function sourceHeading(f) {
  if (f.isExcerpt)
    return html("div", {}, html("div", {class: "name", title: f.path}, f.file),
      small("This part is in none of the hottest functions, so it has no counts."));
  const hasDoubts = f.lines.some(
    (line) => line.doubtful || line.branches.some((branch) => branch.doubtful));
  return html("div", {},
    html("div", {class: "name"}, f.function.signature),
    html("small", {title: f.path}, `${f.file}:${f.line} \u00b7 ` +
      `${percent(f.samples / report.samples)} of the samples`),
    f.source_problem && html("small", {class: "stale"}, f.source_problem),
    hasDoubts && html("small", {id: "doubts"}, html("b", {class: "doubtful"}, "?"),
      " marks a doubtful figure: it contradicts its neighbours, or rests on too " +
      "few samples."));
}

// Shows f at its line target, or with no target at its hottest line.
function drawSource(f, target) {
  const lines = new Map(f.lines.map((line) => [line.line, line]));
  const hottest = f.lines.reduce((a, b) => b.count > a.count ? b : a, {count: 0});
  const callsOn = callsByLine(f);

  function drawLine(n) {
    const line = lines.get(n), calls = [...callsOn.get(n) ?? []];
    const heat = line?.count ? Math.sqrt(line.count / hottest.count) : 0;
    const tags = [...line?.branches.map((b) => branchTag(f, b)) ?? [],
                  ...callTags(f, n, calls)];
    const row = html("tr", {
      class: n === target ? "target" : line?.count === 0 ? "idle" : undefined,
      style: `--heat:${heat.toFixed(3)}`, "data-line": n, tabindex: -1,
    }, html("td", {class: line?.doubtful ? "doubtful" : undefined},
        line && counted(line)),
      // Tab would stop at every line.
      html("td", {}, sourceLink(f, n, {tabindex: -1}, String(n))),
      html("td", {}, f.source?.[n - f.line],
        tags.length > 0 && html("span", {class: "tags"}, tags)));
    return [row, ...n === target ? calls.map(adviceRow) : []];
  }

  const items = linesToShow(
    f, lines, new Set([...callsOn.keys(), ...target ? [target] : []]));
  const pane = html("div", {class: "lines", tabindex: 0}, html("table", {},
    items.map((n) => n.length ? foldedRow(n, drawLine) : drawLine(n))));
  byId("source").replaceChildren(sourceHeading(f), pane);
  const row = pane.querySelector(`[data-line="${target ?? hottest.line}"]`);
  if (target || row?.offsetTop > 0.8 * pane.clientHeight)
    scrollWithin(pane, row);
}

function focusSource() {
  const source = byId("source");
  const pane = source.querySelector(".lines"), target = source.querySelector(".target");
  scrollWithin(pane, target);
  source.scrollIntoView({block: "nearest"});
  (target ?? pane)?.focus({preventScroll: true});
}
