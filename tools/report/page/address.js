// What the page shows is kept in its address, so that Back, a reload and a
// shared address all show the same again:
//
//   #functions?function=SYMBOL&line=102&search=WORDS&reason=noinline
//
// A view is that as an object, with the part before the ? as its section.

function currentView() {
  const [section, query] = location.hash.slice(1).split(/\?(.*)/);
  return {...Object.fromEntries(new URLSearchParams(query)), section};
}

function addressOf({section, ...rest}) {
  const query = String(new URLSearchParams(
    Object.entries(rest).filter(([, value]) => value)));
  return `#${section}${query && "?"}${query}`;
}

// Each is called with the view whenever that may have changed.
const viewers = [];
const showView = () => viewers.forEach((show) => show(currentView()));

// Changes how the lists are filtered, with no step in the history.
function filterBy(change) {
  history.replaceState(history.state, "", addressOf({...currentView(), ...change}));
  showView();
}

// Brings the view's place on screen, and gives it the focus.
function arrive() {
  const view = currentView();
  const section = [...document.querySelectorAll("section")]
    .find(({id}) => id === view.section);
  if (section?.id === "functions" && view.function)
    return focusSource();
  section?.scrollIntoView();
  section?.querySelector("h2").focus({preventScroll: true});
}

// The link by which each entry of the history was left, for Back to return to.
const departures = new Map();

function go(change, from) {
  const address = addressOf({...currentView(), ...change});
  if (address !== location.hash) {
    const departure = Math.random();
    departures.set(departure, from);
    history.replaceState({departure}, "");
    history.pushState(null, "", address);
  }
  showView();
  arrive();
}

// The link's own address names only the place. A plain click keeps the rest
// of the view.
const link = (change, attributes, ...children) => html("a", {
  ...attributes, href: addressOf(change),
  onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)
      return;
    event.preventDefault();
    go(change, this);
  },
}, children);

function followAddress() {
  onpopstate = ({state}) => {
    showView();
    const from = departures.get(state?.departure);
    // The browser itself scrolls back to it.
    if (from?.isConnected)
      from.focus({preventScroll: true});
    else
      arrive();
  };
  showView();
  arrive();
}
