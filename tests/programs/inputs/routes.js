// Finds shortest routes through a random network, and keeps the latest of them.
var seed = 1;
function random(n) { return (seed = seed * 48271 % 2147483647) % n; }

var towns = [];
for (var i = 0; i < 20000; i++) {
  towns.push({name: "town " + i, roads: [random(20000), random(20000), random(20000)]});
}

var recent = [], total = 0;
for (var trip = 0; trip < 8; trip++) {
  var queue = [{town: random(20000), from: null, steps: 0}], seen = {};
  for (var next = 0; next < queue.length; next++) {
    var at = queue[next];
    towns[at.town].roads.forEach(function (road) {
      var name = towns[road].name;
      if (!seen[name]) queue.push(seen[name] = {town: road, from: at, steps: at.steps + 1});
    });
  }
  recent[trip % 3] = seen;
  total += at.steps;
}
print(total);
