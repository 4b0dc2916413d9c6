// Lists that can be searched and sorted.

const lists = [];

// The text of a node as it is read, with a break wherever a block ends.
function printedText(node) {
  if (node.nodeType === Node.TEXT_NODE)
    return node.data;
  const text = Array.from(node.childNodes, printedText).join("");
  return node.matches("td, div, small, li") ? `\n${text}\n` : text;
}

class List {
  // A column has a title, a width, a cell and, to sort by, a key. The rows come
  // sorted by the first column, and may be only the first of a larger total.
  // A page of them is shown at first. accepts(row, view) is a further filter.
  constructor({columns, rows, total = rows.length, page, decorate,
               accepts = () => true}) {
    Object.assign(this, {columns, rows, total, page, decorate, accepts});
    this.texts = new Map();
    this.sorted = columns[0];
    this.descending = true;
    this.node = html("div", {class: "card list"});
    lists.push(this);
  }

  // The search reads the row as it is drawn, so it finds all that the row prints
  // and nothing else.
  textOf(row) {
    if (!this.texts.has(row))
      this.texts.set(row, printedText(this.drawRow(row)).toLowerCase());
    return this.texts.get(row);
  }

  filter(view) {
    const terms = view.search?.toLowerCase().match(/\S+/g) ?? [];
    this.found = this.rows.filter((row) => this.accepts(row, view) &&
      terms.every((term) => this.textOf(row).includes(term)));
    this.draw(this.page);
    if (terms.length && this.found.length)
      this.node.closest("details")?.setAttribute("open", "");
  }

  sortBy(column) {
    this.descending = column === this.sorted ? !this.descending : !!column.number;
    this.sorted = column;
    const compare =
      column.number ? (a, b) => a - b : new Intl.Collator("en").compare;
    const sign = this.descending ? -1 : 1;
    this.rows = this.rows.toSorted(
      (a, b) => sign * compare(column.key(a), column.key(b)));
    this.filter(currentView());
    this.node.querySelector("[aria-sort] button").focus();
  }

  showMore(shown) {
    this.draw(2 * shown + 20);
    const first = this.node.querySelector("tbody").rows[shown];
    first.tabIndex = -1;
    first.focus();
  }

  drawHeading(column) {
    const order = this.descending ? "descending" : "ascending";
    return html("th", {
      class: column.number && "number",
      style: column.width && `width:${column.width}`,
      "aria-sort": column === this.sorted ? order : undefined,
    }, column.key
      ? html("button", {onclick: () => this.sortBy(column)}, column.title)
      : column.title);
  }

  drawRow(row) {
    return html("tr", this.decorate?.(row), this.columns.map((column) => html(
      "td", {class: column.number && "number", "data-title": column.title},
      column.cell(row))));
  }

  draw(limit) {
    const {found, rows, total} = this;
    const shown = found.slice(0, limit);
    this.node.replaceChildren(
      html("table", {},
        html("thead", {}, html("tr", {}, this.columns.map(this.drawHeading, this))),
        html("tbody", {}, shown.map(this.drawRow, this))),
      html("footer", {},
        found.length ? `${grouped(shown.length)} of ${grouped(found.length)}`
          : rows.length ? "None match the search" : "None",
        total > rows.length &&
          `. The page holds the hottest ${grouped(rows.length)} of ` +
          `${grouped(total)}; --format json has all.`,
        found.length > limit && html("button", {
          class: "link", onclick: () => this.showMore(limit),
        }, "Show more")));
  }
}

const foldedList = (summary, isOpen, list) => html(
  "details", {class: "card", open: isOpen ? "" : undefined},
  html("summary", {}, summary), list.node);

function countColumn(rows) {
  return {
    title: "Count", width: "120px", number: true, key: (r) => r.count,
    cell: (r) => [counted(r), meter(["hot", r.count / rows[0].count || 0])],
  };
}

function shareColumn(cell) {
  return {title: "Samples", width: "100px", number: true, key: (f) => f.samples,
          cell: (f) => [percent(f.samples / report.samples), cell?.(f)]};
}
