// The audit of branch weights.

function coverageTiles(noun, {total, lost, without_origin: without}) {
  const share = (title, count, kind) => tile(
    `${noun} ${title}`, percent(count / total, 2), count ? kind : undefined,
    meter([kind, count / total || 0]),
    small(`${brief(count)} of ${brief(total)} executed`));
  return [share("that lost their weights", lost, "bad"),
          share("that never had any", without, "stale")];
}

function passList(passes) {
  const countOf = (title, key) => ({
    title, width: "130px", number: true, key, cell: (p) => grouped(key(p))});
  const mended = (p) => p.mended / p.count || 0;
  return new List({
    rows: passes, page: 8,
    columns: [
      countColumn(passes),
      {title: "Pass", key: (p) => p.pass,
       cell: (p) => html("span", {class: "name"}, p.pass)},
      {title: "Mended", width: "100px", number: true, key: mended,
       cell: (p) => p.count > 0 &&
         [percent(mended(p)), meter(["matched", mended(p)])]},
      countOf("Still lost", (p) => p.lost.count),
      countOf("Still wrong", (p) => p.broken.count),
      countOf("Places", (p) => p.places),
    ],
  }).node;
}

function placeList(title, isOpen, {places, hottest}) {
  const list = new List({
    rows: hottest, page: 8,
    columns: [
      countColumn(hottest),
      {title: "In", key: (p) => p.function.name,
       cell: (p) => html("div", {class: "own"}, placeOf(p))},
      {title: "Weights", width: "20%", key: (p) => p.outcome,
       cell: (p) => [html("b", {}, p.outcome), small(`on a ${p.choice}`)]},
      {title: "Pass to blame", width: "30%", key: (p) => p.pass,
       cell: (p) => html("span", {class: "name"}, p.pass)},
    ],
  });
  const cut = places > hottest.length && `: the hottest ${grouped(hottest.length)}`;
  return foldedList([`${plural(places, "place")} ${title}`, cut], isOpen, list);
}

function drawWeights({selects, branches, passes, unmended, mended}) {
  fill(byId("weights"), {}, [
    html("div", {class: "tiles"},
      coverageTiles("Selects", selects), coverageTiles("Branches", branches)),
    note("The passes that lost or broke weights, by how often those places ran, " +
         "and how much of that the guard mended."),
    passList(passes),
    unmended.places > 0 &&
      placeList("whose weights are still lost or wrong", true, unmended),
    mended.places > 0 && placeList("that the guard mended", false, mended),
  ]);
}
