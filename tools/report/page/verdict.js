// The top of the page: whether the profile applied, what inlining did, and where
// the time goes.

const shareOf = (fit) => profile[fit].samples / report.samples;

const verdicts = {
  unrelated: {kind: "bad", title: "The profile did not apply"},
  stale: {kind: "stale", title: "The profile is stale"},
  partial: {kind: "stale", title: "The profile applied in part"},
  thin: {kind: "stale", title: "The profile applied, but is thin"},
  good: {kind: "matched", title: "The profile applied"},
};

function misfitList() {
  const meanings = {
    stale: "probably edited since the recording",
    renamed: "now under another name or path, or gone",
    unmatched: "removed, or in a library or another program",
  };
  const total = sum(Object.keys(meanings).map((k) => profile[k]), "functions");
  const list = new List({
    rows: profile.misfits, total, page: 8,
    columns: [
      shareColumn(),
      {title: "Function", key: (f) => f.function.name,
       cell: (f) => nameOf(f.function)},
      {title: "Fit", key: (f) => f.fit,
       cell: (f) => [html("b", {class: f.fit}, f.fit), `: ${meanings[f.fit]}`]},
    ],
  });
  return foldedList(`${plural(total, "function")} whose samples do not fit`,
                    shareOf("matched") < 0.95, list);
}

function profileTiles() {
  const {matched, stale, renamed, unmatched, recovered_samples: recovered} = profile;
  const fits = ["matched", "stale", "renamed", "unmatched"];
  const outdated = shareOf("stale") + shareOf("renamed");
  return [
    tile("Samples that match", percent(shareOf("matched")),
      verdicts[profile.verdict].kind,
      meter(...fits.map((fit) => [fit, shareOf(fit)])),
      small(`${brief(matched.samples)} in ${plural(matched.functions, "function")}`,
        recovered > 0 && `, and ${brief(recovered)} recovered`,
        profile.enough ? ": enough" : ": not enough")),
    tile("Stale functions", grouped(stale.functions + renamed.functions), undefined,
      meter(["stale", outdated]),
      small(`${percent(outdated)} of the samples`,
        recovered > 0 && "; re-matching recovered " +
          `${percent(recovered / (stale.samples + renamed.samples))} of those`)),
    tile("Unmatched functions", grouped(unmatched.functions), undefined,
      meter(["unmatched", shareOf("unmatched")]),
      small(`${percent(shareOf("unmatched"))} of the samples`)),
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

function timeCard(time) {
  const parts = Map.groupBy(time, (part) => part.place);
  const kinds = time.map((part) =>
    `${part.place} shade-${parts.get(part.place).indexOf(part) % 3}`);
  const label = ({place, name}) =>
    place === "library" || parts.get(place).length > 1 ? name : `the ${place}`;
  return html("div", {id: "time", class: "card"},
    small("Where the time went in the recording"),
    meter(...time.map(({share}, i) => [kinds[i], share])),
    html("ul", {}, time.map((part, i) => html("li", {},
      html("i", {class: kinds[i]}), html("b", {}, percent(part.share)), " ",
      label(part)))));
}

function problemList(problems) {
  return html("details", {
    class: "card problems", open: problems.length > 3 ? undefined : "",
  }, html("summary", {}, `${plural(problems.length, "problem")} in making this report`),
    html("ul", {}, problems.map((text) => html("li", {}, text))));
}

function drawVerdict() {
  fill(byId("verdict"), {}, [
    html("h2", {tabindex: -1}, !profile ? "No verdict on the profile"
      : `${verdicts[profile.verdict].title}: ` +
        `${percent(shareOf("matched"))} of its samples match`),
    profile?.remedy && html("p", {id: "remedy"}, profile.remedy),
    profile && note(profile.path),
    html("div", {class: "tiles"}, profile && profileTiles(), inliningTiles()),
    profile?.time && timeCard(profile.time),
    profile?.misfits.length > 0 && misfitList(),
    report.problems.length > 0 && problemList(report.problems),
  ]);
  if (profile?.program) {
    byId("program").textContent = baseName(profile.program);
    document.title = `${baseName(profile.program)}: Linktune report`;
  }
}
