// Exercises objects, closures, strings, patterns and JSON.
var seed = 1;
function random(n) { return (seed = seed * 16807 % 2147483647) % n; }
function word() {
  var text = "";
  for (var i = 2 + random(5); i > 0; i--)
    text += String.fromCharCode(97 + random(12));
  return text;
}
function Item(id) {
  this.id = id;
  this.name = word() + " " + word();
  this.price = random(10000) / 100;
  this.tags = [word(), word()];
}
Item.prototype.label = function () {
  return this.name.replace(/(\w)(\w*)/g, function (all, first, rest) {
    return first.toUpperCase() + rest;
  }) + ": " + this.price.toFixed(2);
};
for (var round = 0; round < 10; round++) {
  var items = [], totals = {};
  for (var id = 0; id < 200; id++) items.push(new Item(id));
  items.sort(function (a, b) { return a.price - b.price; });
  print(items.map(function (item) { return item.label(); }).join("\n"));
  JSON.parse(JSON.stringify(items)).forEach(function (item) {
    var key = item.name.split(" ")[0].slice(0, 2);
    totals[key] = (totals[key] || 0) + Math.floor(item.price);
  });
  for (var key in totals)
    print(eval("(function (x) { return x > 50 ? x * 2 : '" + key + "'; })")(
      totals[key]));
}
