// The histogram: a column for each power of two, with the samples above the
// axis and the lines that have them below.

function drawCounts() {
  const buckets = profile?.histogram.filter((b) => b.least > 0) ?? [];
  if (!buckets.length)
    return byId("counts").append(note("Not known."));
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
    note("The profile's lines, by their count. The summary " +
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
