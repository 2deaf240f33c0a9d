// The rows in the chosen order. Rows with no score come last in both orders by score.

// The same on every visit, so that a sample can be finished later.
function shuffled(row) {
  const mixed = Math.imul(row.number ^ (Math.imul(row.number, 0x9e3779b1) >>> 15), 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 0;
}

// For each order, the rank of a row, or of the variants of one source row.
const RANKS = {
  file: (group) => group[0].number,
  highest: (group) => group.reduce((best, row) => Math.min(best, 1 - (row.score ?? -1)), 2),
  lowest: (group) => group.reduce((worst, row) => Math.min(worst, row.score ?? 2), 2),
  random: (group) => shuffled(group[0]),
};

function groupVariants() {
  const groups = new Map();
  for (const row of rows) {
    const key = row.source ?? row;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  return [...groups.values()];
}

const variantGroups = groupVariants();
const hasVariants = variantGroups.length < rows.length;

function orderedRows() {
  const order = byId("order").value;
  const rank = RANKS[order];
  const groups = byId("together").checked ? variantGroups : rows.map((row) => [row]);
  const sorted = groups.map((group) => [rank(group), group]).sort((a, b) => a[0] - b[0]);
  const byScore = (group) => group.slice().sort((a, b) => rank([a]) - rank([b]));
  return sorted.flatMap(([, group]) => (order === "highest" || order === "lowest" ? byScore(group) : group));
}
