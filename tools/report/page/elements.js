// The elements that all sections are made of. Names, paths and source lines only
// ever become text nodes and attributes.

const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on"))
      node[key] = value;
    else if (value !== undefined)
      node.setAttribute(key, value);
  }
  for (const child of children.flat(Infinity))
    if (child)
      node.append(child);
  return node;
}
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes,
       children);

const small = (...children) => html("small", {}, children);
const note = (...children) => html("p", {class: "note"}, children);
const meter = (...parts) => html("div", {class: "meter"}, parts.map(
  ([kind, share]) => html("i", {class: kind, style: `width:${100 * share}%`})));
const tile = (title, figure, kind, ...rest) => html(
  "div", {class: "card"}, small(title), html("b", {class: kind}, figure), rest);

// Puts a row, if there is one, near the top of its pane. The page stays still.
function scrollWithin(pane, row) {
  if (row)
    pane.scrollTop = row.offsetTop - pane.clientHeight / 4;
}

const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const fileAndLine = ({file, line}) =>
  line ? `${baseName(file)}:${line}` : "no line";

// A long name breaks between its scopes.
const breakable = (text) =>
  text.split(/(?<=::)/).map((part, index) => [index > 0 && html("wbr"), part]);

// A link to a line of f, or plain text if the page does not hold the function.
const sourceLink = (f, line, attributes, ...children) => f
  ? link({section: "functions", function: f.function.symbol, line},
         attributes, children)
  : html("span", attributes, children);

const nameOf = (name) => sourceLink(
  functionNamed(name), undefined, {class: "name", title: name.signature},
  breakable(name.name));

// A place's function, and its file and line, as one link.
const placeOf = (place) => sourceLink(
  functionAt(place), place.line, {class: "place"},
  place.function && html("span", {class: "name", title: place.function.signature},
    breakable(place.function.name)),
  " ", html("span", {class: "file", title: place.file}, fileAndLine(place)));

// Where the clipboard is refused, the text is at least left selected.
function copyable(text) {
  // A command breaks between its words before it does at a hyphen.
  const code = html("code", {}, text.split(/( )/).map(
    (part) => part === " " ? part : html("span", {}, part)));
  return html("div", {class: "copyable"}, code, html("button", {
    class: "link", "aria-live": "polite",
    async onclick() {
      getSelection().selectAllChildren(code);
      try {
        await navigator.clipboard.writeText(text);
        this.textContent = "Copied";
      } catch {
        this.textContent = "Selected";
      }
    },
    onblur() { this.textContent = "Copy"; },
  }, "Copy"));
}
