// The list of the hottest functions, beside the source of the one in the address.

function drawFunctions() {
  const [first] = report.functions;
  let chosen, shownAddress;
  const list = new List({
    rows: report.functions, total: report.sampled_functions, page: 40,
    decorate: (f) => ({
      class: f === chosen ? "chosen" : undefined,
      "data-symbol": f.function.symbol,
      onclick({target}) {
        if (!target.closest("a"))
          this.querySelector("a").click();
      },
    }),
    columns: [
      shareColumn((f) => meter(["hot", f.samples / first.samples])),
      {title: "Function", key: (f) => f.function.name, cell: (f) =>
        [nameOf(f.function), html("small", {title: f.file}, fileAndLine(f))]},
    ],
  });
  const source = html("div", {id: "source", class: "card"});
  byId("functions").append(html("div", {class: "split"}, list.node, source));

  viewers.push(({function: symbol, line}) => {
    const address = `${symbol} ${line}`;
    if (address === shownAddress)
      return;
    shownAddress = address;
    chosen = symbol ? functions.get(symbol) : first;
    if (chosen)
      drawSource(chosen, parseInt(line) || undefined);
    else
      source.replaceChildren(html("div", {class: "note"}, symbol
        ? `This report does not hold the function ${symbol}.`
        : "No function took any samples."));
    for (const row of list.node.querySelectorAll("tbody tr"))
      row.classList.toggle("chosen", row.dataset.symbol === chosen?.function.symbol);
    const row = list.node.querySelector(".chosen");
    const top = row?.offsetTop - list.node.scrollTop;
    if (top < 0 || top > list.node.clientHeight - row?.offsetHeight)
      scrollWithin(list.node, row);
  });
}
