// Draws the sections that the report has, and sets up the page's header.

function drawSections() {
  if (!report.weights)
    byId("weights").remove();
  else
    drawWeights(report.weights);
  if (report.weights?.alone) {
    document.querySelectorAll("section:not(#weights)").forEach((s) => s.remove());
    return;
  }
  drawVerdict();
  drawRemaining();
  drawFunctions();
  drawCounts();
  drawRemoved();
}

// During a search, each link has the number of rows found in its section.
function drawNavigation() {
  for (const section of document.querySelectorAll("section")) {
    const own = lists.filter((list) => section.contains(list.node));
    const found = html("span");
    document.querySelector("nav").append(
      link({section: section.id}, {}, section.dataset.title, found));
    viewers.push(({search}) => found.textContent = search?.trim() && own.length
      ? grouped(sum(own.map((list) => list.found), "length")) : "");
  }
}

function setUpSearch() {
  const box = byId("search");
  let shownFilters;
  viewers.push((view) => {
    const search = view.search ?? "";
    if (box.value !== search)
      box.value = search;
    // Lists that stay as they are keep their length, and the link to return to.
    const filters = JSON.stringify([search, view.reason]);
    if (filters !== shownFilters)
      lists.forEach((list) => list.filter(view));
    shownFilters = filters;
  });
  box.oninput = () => filterBy({search: box.value});
  document.onkeydown = (event) => {
    if (event.key === "/" && event.target !== box && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      box.focus();
      box.select();
    }
  };
}

function switchTheme() {
  const {style} = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

setUpSearch();
drawSections();
drawNavigation();
byId("theme").onclick = switchTheme;
followAddress();
