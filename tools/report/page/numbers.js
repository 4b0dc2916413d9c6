// How numbers are written.

const grouped = new Intl.NumberFormat("en").format;
const brief = new Intl.NumberFormat("en", {notation: "compact"}).format;
const plural = (n, noun) => `${grouped(n)} ${noun}${n === 1 ? "" : "s"}`;
const bytes = (n) => n < 1024 ? `${n} B` : `${(n / 1024).toFixed(1)} KiB`;
const sum = (items, key) => items.reduce((total, x) => total + x[key], 0);

// Adds ~ to the figure of an estimate, and ? to a doubtful one.
const marked = ({estimated, doubtful}, figure) =>
  (estimated ? "~" : "") + figure + (doubtful ? "?" : "");
const counted = (item) => marked(item, grouped(item.count));

// Never rounds to all or nothing.
function percent(share, digits = 1) {
  const step = 10 ** -digits;
  const value = 100 * (share || 0);
  if (value > 0 && value < step / 2)
    return `<${step.toFixed(digits)}%`;
  const shown = value < 100 ? Math.min(value, 100 - step) : value;
  return `${Number(shown.toFixed(digits))}%`;
}
