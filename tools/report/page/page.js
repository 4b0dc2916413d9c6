// Draws the report that is embedded in the page as JSON (see
// docs/report-reference.md).
// Names, paths and source lines only ever become text nodes and attributes.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("report").textContent);
const {profile, inlining} = report;
const reasons = new Map(report.reasons.map((r) => [r.reason, r]));
const functions = new Map(report.functions.map((f) => [f.function.symbol, f]));

// Elements and numbers

function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on"))
      node[key] = value;
    else if (value !== undefined)
      node.setAttribute(key, value);
  }
  for (const child of children.flat(2))
    if (child)
      node.append(child);
  return node;
}
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes,
       children);

const grouped = new Intl.NumberFormat("en").format;
const brief = new Intl.NumberFormat("en", {notation: "compact"}).format;
const counted = ({count, estimated}) => (estimated ? "~" : "") + grouped(count);
const plural = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;
const bytes = (n) => n < 1024 ? `${n} B` : `${(n / 1024).toFixed(1)} KiB`;
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const sum = (items, key) => items.reduce((total, x) => total + x[key], 0);

// Never rounds to all or nothing.
function percent(share, digits = 1) {
  const step = 10 ** -digits;
  const value = 100 * (share || 0);
  if (value > 0 && value < step / 2)
    return `<${step.toFixed(digits)}%`;
  const shown = value < 100 ? Math.min(value, 100 - step) : value;
  return `${Number(shown.toFixed(digits))}%`;
}

const meter = (...parts) => html("div", {class: "meter"}, parts.map(
  ([kind, share]) => html("i", {class: kind, style: `width:${100 * share}%`})));
const small = (...children) => html("small", {}, children);
const place = ({file, line}) => html(
  "small", {title: file}, line ? `${baseName(file)}:${line}` : "no line");

// A long name breaks between its scopes.
const breakable = (text) => text.split(/(?<=::)/).map((part) => [part, html("wbr")]);

// A function's name, which leads to its source if the page has that.
function nameOf(name, line) {
  const attributes = {class: "name", title: name.signature};
  const known = functions.get(name.symbol.split(".llvm.")[0]);
  if (!known)
    return html("span", attributes, breakable(name.name));
  return html("button", {...attributes, class: "name link", onclick() {
    showSource(known, line);
    byId("functions").scrollIntoView();
  }}, breakable(name.name));
}

// Lists that can be searched and sorted

const lists = [];

class List {
  // A column has a title, a width, a cell and, to sort by, a key. The rows come
  // sorted by the first column, and may be only the first of a larger total.
  constructor({columns, rows, total = rows.length, page, words, decorate}) {
    Object.assign(this, {columns, rows, total, page, decorate});
    this.words = new Map(rows.map((row) => [row, words(row).flatMap(
      (word) => word?.symbol ? Object.values(word) : word ?? [])
      .join("\n").toLowerCase()]));
    this.sorted = columns[0];
    this.descending = true;
    this.accepts = () => true;
    this.node = html("div", {class: "card list"});
    lists.push(this);
    this.draw();
  }

  sortBy(column) {
    this.descending = column === this.sorted ? !this.descending : !!column.number;
    this.sorted = column;
    const compare =
      column.number ? (a, b) => a - b : new Intl.Collator("en").compare;
    const sign = this.descending ? -1 : 1;
    this.rows = this.rows.toSorted(
      (a, b) => sign * compare(column.key(a), column.key(b)));
    this.draw();
    this.node.querySelector("[aria-sort] button").focus();
  }

  heading(column) {
    const order = this.descending ? "descending" : "ascending";
    return html("th", {
      class: column.number && "number",
      style: column.width && `width:${column.width}`,
      "aria-sort": column === this.sorted ? order : undefined,
    }, column.key
      ? html("button", {onclick: () => this.sortBy(column)}, column.title)
      : column.title);
  }

  draw(limit = this.page) {
    const terms = byId("search").value.toLowerCase().split(/\s+/);
    const found = this.rows.filter((row) => this.accepts(row) &&
      terms.every((term) => this.words.get(row).includes(term)));
    const shown = found.slice(0, limit);
    const body = shown.map((row) => html(
      "tr", this.decorate?.(row), this.columns.map((column) => html(
        "td", {class: column.number && "number"}, column.cell(row)))));
    this.node.replaceChildren(
      html("table", {},
        html("thead", {}, html("tr", {}, this.columns.map(this.heading, this))),
        html("tbody", {}, body)),
      html("footer", {},
        found.length ? `${grouped(shown.length)} of ${grouped(found.length)}`
          : this.rows.length ? "None match the search" : "None",
        this.total > this.rows.length &&
          `. The page holds the hottest ${grouped(this.rows.length)} of ` +
          `${grouped(this.total)}; --format json has all.`,
        found.length > limit && html("button", {
          class: "link", onclick: () => this.draw(2 * limit + 20),
        }, "Show more")));
  }
}

function countColumn(calls) {
  return {
    title: "Count", width: "130px", number: true, key: (c) => c.count,
    cell: (c) => [counted(c), meter(["hot", c.count / calls[0].count || 0])],
  };
}

function shareColumn(cell) {
  return {title: "Samples", width: "100px", number: true, key: (f) => f.samples,
          cell: (f) => [percent(f.samples / report.samples), cell?.(f)]};
}

// The verdict

const tile = (title, figure, kind, ...rest) => html(
  "div", {class: "card"}, small(title), html("b", {class: kind}, figure), rest);

function headline(share) {
  const [kind, title] = {
    unrelated: ["bad", "The profile did not apply"],
    stale: ["stale", "The profile is stale"],
    partial: ["stale", "The profile applied in part"],
    thin: ["stale", "The profile applied, but is thin"],
    good: ["matched", "The profile applied"],
  }[profile.verdict];
  return [kind, `${title}: ${percent(share("matched"))} of its samples match` +
    (profile.remedy && `. ${profile.remedy}`)];
}

function drawMisfits() {
  const meanings = {
    stale: "probably edited since the recording",
    renamed: "now under another name or path",
    unmatched: "removed, or in a library or another program",
  };
  const total = sum(Object.keys(meanings).map((k) => profile[k]), "functions");
  const list = new List({
    rows: profile.misfits, total, page: 8, words: (f) => [f.function, f.fit],
    columns: [
      shareColumn(),
      {title: "Function", key: (f) => f.function.name,
       cell: (f) => nameOf(f.function)},
      {title: "Fit", key: (f) => f.fit,
       cell: (f) => [html("b", {class: f.fit}, f.fit), `: ${meanings[f.fit]}`]},
    ],
  });
  list.node.className = "list";
  const open = profile.matched.samples < 0.95 * report.samples;
  return html("details", {id: "misfits", class: "card", open: open ? "" : undefined},
    html("summary", {}, `${plural(total, "function")} whose samples do not fit`),
    list.node);
}

function profileTiles(share, kind) {
  const fits = ["matched", "stale", "renamed", "unmatched"];
  const stale = profile.stale.functions + profile.renamed.functions;
  return [
    tile("Samples that match", percent(share("matched")), kind,
      meter(...fits.map((fit) => [fit, share(fit)])),
      small(`${brief(profile.matched.samples)} in ` +
        `${plural(profile.matched.functions, "function")}: ` +
        (profile.enough ? "enough" : "too few"))),
    tile("Stale functions", grouped(stale), undefined,
      meter(["stale", share("stale") + share("renamed")]),
      small(`${percent(share("stale") + share("renamed"))} of the samples` +
        (profile.recovered_samples ? `; re-matching recovered ${percent(
          profile.recovered_samples / (profile.stale.samples + profile.renamed.samples))} of those` : ""))),
    tile("Unmatched functions", grouped(profile.unmatched.functions), undefined,
      meter(["unmatched", share("unmatched")]),
      small(`${percent(share("unmatched"))} of the samples`)),
  ];
}

function inliningTiles() {
  const {inlined, promoted, remaining, bytes_added: added} = inlining;
  const growth = inlining.code_bytes ? added / inlining.code_bytes : 0;
  return [
    tile("Hot calls inlined", grouped(inlined), undefined,
      meter(["matched", inlined / (inlined + remaining || 1)]),
      small(`${grouped(promoted)} promoted, ${grouped(remaining)} left`)),
    tile("Size spent on inlining", bytes(added), undefined,
      meter(["hot", Math.min(growth, 1)]),
      small(growth > 0 && `${percent(growth)} of the code; `,
        `${bytes(inlining.bytes_saved)} saved`)),
  ];
}

function drawVerdict() {
  const share = (fit) => profile[fit].samples / report.samples;
  const [kind, words] = profile ? headline(share) : [];
  fill(byId("verdict"), {}, [
    html("h2", {}, words ?? "No verdict on the profile"),
    profile && html("p", {class: "note"}, profile.path),
    html("div", {class: "tiles"},
      profile && profileTiles(share, kind), inliningTiles()),
    profile?.misfits.length > 0 && drawMisfits(),
    report.problems.length > 0 && html("details", {
      class: "card problems", open: report.problems.length > 3 ? undefined : "",
    }, html("summary", {}, `${plural(report.problems.length, "problem")} in ` +
        "making this report"),
      html("ul", {}, report.problems.map((text) => html("li", {}, text)))),
  ]);
  if (profile?.program) {
    byId("program").textContent = baseName(profile.program);
    document.title = `${baseName(profile.program)}: Linktune report`;
  }
}

// Calls

function drawRemaining() {
  const calls = report.remaining_calls;
  const reason = (call) => reasons.get(call.reason);
  const host = (c) => c.copies > 1 ? `, in ${c.copies} copies`
    : c.caller?.name !== c.function.name && `, inlined in ${c.caller?.name}`;
  const detail = (c) => !["external", "noinline", "recursive"].includes(c.reason) &&
    c.explanation;
  const list = new List({
    rows: calls, total: inlining.remaining, page: 6,
    words: (c) => [c.callee, c.function, c.caller, c.leading_target, c.file,
                   c.reason, reason(c).title],
    columns: [
      countColumn(calls),
      {title: "Callee", key: (c) => c.callee?.name ?? "", cell: (c) => [
        c.callee ? nameOf(c.callee) : html("i", {}, "indirect"),
        c.leading_target && small("most often ", nameOf(c.leading_target))]},
      {title: "Called from", key: (c) => c.function.name,
       cell: (c) => [nameOf(c.function, c.line), fill(place(c), {}, [host(c)])]},
      {title: "Why", width: "20%", key: (c) => reason(c).title,
       cell: (c) => [html("b", {}, reason(c).title), small(detail(c))]},
      {title: "What to do", width: "23%", cell: (c) => small(reason(c).remedy)},
    ],
  });

  const all = sum(report.reasons, "count");
  const chips = report.reasons.toSorted((a, b) => b.count - a.count).map(
    (r, index) => html("button", {
      "aria-pressed": false,
      title: `${plural(r.calls, "call")}, with this share of the counts`,
      onclick() {
        const choose = chips[index].ariaPressed !== "true";
        chips.forEach((chip, i) => chip.ariaPressed = choose && i === index);
        list.accepts = (call) => !choose || call.reason === r.reason;
        list.draw();
      },
    }, r.title, html("span", {}, percent(r.count / all, 0))));
  byId("remaining").append(html("div", {class: "chips"}, chips), list.node);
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
    words: (c) => [c.callee, c.caller, c.file, outcome(c)],
    columns: [
      countColumn(calls),
      {title: "Callee", key: (c) => c.callee?.name ?? "",
       cell: (c) => c.callee && nameOf(c.callee)},
      {title: "Into", key: (c) => c.caller?.name ?? "",
       cell: (c) => [c.caller && nameOf(c.caller), place(c)]},
      {title: "Outcome", width: "25%", key: outcome, cell: outcome},
      {title: "Bytes added", width: "130px", number: true,
       key: (c) => c.bytes_added ?? 0,
       cell: (c) => Number.isInteger(c.bytes_added) && grouped(c.bytes_added)},
    ],
  }).node);
}

// Functions and their source

let chosen;

function branchTag(branch) {
  const odds = (branch.estimated ? "~" : "") +
    percent(Math.min(branch.taken / branch.total, 1), 0);
  const title = `The branch at column ${branch.column} goes this way ` +
    `${plural(branch.taken, "time")} in ${grouped(branch.total)}`;
  return html("span", {class: "tag", title},
    odds, branch.to_line > 0 && ` \u2192 ${branch.to_line}`);
}

function callTag(call) {
  const {title, remedy} = reasons.get(call.reason);
  return html("span", {
    class: "tag bad",
    title: `${call.callee?.name ?? "Indirect call"}: ${call.explanation}. ${remedy}`,
  }, `call: ${title}`);
}

// The numbers of the lines to show. A run of lines that never ran is folded
// into an array of them, if it is long.
function foldIdleLines(f, lines, target) {
  const numbers = f.source ? f.source.map((_, i) => f.line + i) : [...lines.keys()];
  const matters = (n) => lines.get(n)?.count > 0 || n === f.line || n === target;
  const items = [];
  for (const n of numbers) {
    if ([-3, -2, -1, 0, 1, 2, 3].some((step) => matters(n + step)))
      items.push(n);
    else if (Array.isArray(items.at(-1)))
      items.at(-1).push(n);
    else
      items.push([n]);
  }
  return items.flatMap((item) => item.length > 6 ? [item] : item);
}

function showSource(f, target) {
  chosen = f;
  const lines = new Map(f.lines.map((line) => [line.line, line]));
  const hottest = f.lines.reduce((a, b) => b.count > a.count ? b : a, {count: 0});
  const calls = Map.groupBy(report.remaining_calls.filter(
    (call) => call.function.symbol === f.function.symbol), (call) => call.line);

  const row = (n) => {
    const line = lines.get(n);
    const heat = line?.count ? Math.sqrt(line.count / hottest.count) : 0;
    const tags = [...(line?.branches ?? []).slice(0, 4).map(branchTag),
                  ...(calls.get(n) ?? []).slice(0, 2).map(callTag)];
    return html("tr", {
      class: n === target ? "target" : line?.count === 0 ? "idle" : undefined,
      style: `--heat:${heat.toFixed(3)}`, "data-line": n,
    }, html("td", {}, line && counted(line)), html("td", {}, String(n)),
      html("td", {}, tags.reverse(), f.source?.[n - f.line]));
  };
  const gap = (numbers) => html("tr", {class: "gap"}, html("td"), html("td"),
    html("td", {}, html("button", {class: "link", onclick() {
      this.closest("tr").replaceWith(...numbers.map(row));
    }}, `\u22ef ${plural(numbers.length, "line")} with no count`)));

  const pane = html("div", {class: "lines"}, html("table", {},
    foldIdleLines(f, lines, target).map((n) => n.length ? gap(n) : row(n))));
  byId("source").replaceChildren(
    html("div", {}, html("div", {class: "name"}, f.function.signature),
      html("small", {title: f.path}, `${f.file}:${f.line} \u00b7 ` +
        `${percent(f.samples / report.samples)} of the samples`),
      f.source_problem && html("small", {class: "stale"}, f.source_problem)),
    pane);
  const focus = pane.querySelector(`[data-line="${target ?? hottest.line}"]`);
  if (focus && focus.offsetTop > pane.clientHeight * 0.8)
    pane.scrollTop = focus.offsetTop - pane.clientHeight / 3;
  for (const tr of byId("functions").querySelectorAll(".list tbody tr"))
    tr.classList.toggle("chosen", tr.dataset.symbol === f.function.symbol);
}

function drawFunctions() {
  const [first] = report.functions;
  const list = new List({
    rows: report.functions, total: report.sampled_functions, page: 40,
    words: (f) => [f.function, f.path],
    decorate: (f) => ({
      class: f === chosen ? "chosen" : undefined,
      "data-symbol": f.function.symbol, onclick: () => showSource(f),
    }),
    columns: [
      shareColumn((f) => meter(["hot", f.samples / first.samples])),
      {title: "Function", key: (f) => f.function.name, cell: (f) => [
        html("button", {class: "name link", title: f.function.signature},
          breakable(f.function.name)), place(f)]},
    ],
  });
  byId("functions").append(html("div", {class: "split"},
    list.node, html("div", {id: "source", class: "card"})));
  if (first)
    showSource(first);
}

// The histogram: a column for each power of two, with the samples above the
// axis and the lines that have them below.

function drawCounts() {
  const buckets = profile?.histogram.filter((b) => b.least > 0) ?? [];
  if (!buckets.length)
    return byId("counts").append(html("p", {class: "note"}, "Not known."));
  const [left, width, axis, up, down] = [80, 1200, 170, 130, 60];
  const hot = Math.max(profile.hot_count, 1);
  const low = Math.log2(Math.min(buckets[0].least, hot));
  const step = width / (Math.log2(Math.max(buckets.at(-1).least, hot)) + 1 - low);
  const x = (count) => left + step * (Math.log2(count) - low);
  const most = (key) => Math.max(...buckets.map((b) => b[key]));
  const total = sum(buckets, "samples");
  const label = (at, y, text, anchor = "middle") =>
    svg("text", {x: at, y, "text-anchor": anchor}, text);

  const columns = buckets.map((b) => {
    const above = Math.max(1, up * b.samples / most("samples"));
    const below = Math.max(1, down * b.lines / most("lines"));
    const [from, to] = [x(b.least) + 2, x(b.least) + step - 2];
    const cut = Math.min(Math.max(x(hot), from), to);
    const bars = (kind, a, z) => [
      svg("rect", {class: kind, x: a, width: z - a, y: axis - above, height: above}),
      svg("rect", {class: kind, x: a, width: z - a, y: axis + 22, height: below,
                   opacity: 0.45})];
    return svg("g", {},
      svg("title", {}, `${plural(b.lines, "line")} with a count from ` +
        `${grouped(b.least)} to ${grouped(2 * b.least - 1)}`),
      bars("unmatched", from, cut), bars("hot", cut, to),
      b.samples >= total / 200 &&
        label((from + to) / 2, axis - above - 5, percent(b.samples / total, 0)),
      label((from + to) / 2, axis + 36 + below, brief(b.lines)),
      label(x(b.least), axis + 15, brief(b.least)));
  });
  const idle = profile.histogram.find((b) => b.least === 0)?.lines;
  fill(byId("counts"), {}, [
    html("p", {class: "note"}, "The profile's lines, by their count. The summary " +
      `calls ${grouped(profile.hot_count)} or more hot, and ` +
      `${grouped(profile.cold_count)} or less cold.`,
      idle && ` Not drawn: ${plural(idle, "line")} that never ran.`),
    html("div", {class: "card"}, svg("svg", {
      viewBox: "0 0 1290 275", role: "img", "aria-label": "Samples and lines by count",
    }, label(0, axis - 20, "samples", "start"), label(0, axis + 15, "count", "start"),
      label(0, axis + 50, "lines", "start"),
      svg("line", {x1: left, x2: left + width, y1: axis, y2: axis}), columns,
      svg("g", {class: "hot"},
        svg("line", {x1: x(hot), x2: x(hot), y1: 4, y2: axis}),
        label(x(hot) + 6, 14, `hot from ${grouped(profile.hot_count)}`, "start")))),
  ]);
}

drawVerdict();
drawRemaining();
drawFunctions();
drawCounts();
drawRemoved();

byId("search").oninput = () => lists.forEach((list) => list.draw());
byId("theme").onclick = () => {
  const {style} = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};
document.onkeydown = (event) => {
  if (event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search").focus();
  }
};
