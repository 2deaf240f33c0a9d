// Which rows the filters let through.

const DECISION_TESTS = {
  Undecided: (row) => !row.mark,
  Kept: isKept,
  Corrected: isCorrected,
  Rejected: isRejected,
  "By hand": (row) => isByHand(row.mark),
  "In bulk": (row) => row.mark && !isByHand(row.mark),
  Settled: isSettled,
};

// Fills a menu with the values that the rows have, and returns a function that makes the test of its current choice.
function menuFilter(id, field) {
  const counts = new Map();
  for (const row of rows) counts.set(row[field], (counts.get(row[field]) ?? 0) + 1);
  const choices = [...counts.keys()].sort(new Intl.Collator("en").compare);
  const options = document.createDocumentFragment();
  for (const value of choices)
    options.append(new Option(`${visible(value) || "none"} (${number(counts.get(value))})`, value));
  byId(id).append(options);
  return () => {
    const choice = byId(id).selectedIndex - 1;
    return choice >= 0 && ((row) => row[field] === choices[choice]);
  };
}

function scoreFilter() {
  const [from, to] = [byId("score-from").valueAsNumber, byId("score-to").valueAsNumber];
  return !(isNaN(from) && isNaN(to)) && ((row) => row.score !== null && !(row.score < from || row.score > to));
}

// The old text, the new one and the user's columns.
function searchable(row) {
  const cells = () => usersColumns.map((column) => cellText(row.cells[column.place]));
  row.searchable ??= [row.text, proposalOf(row), ...cells()].join("\n").toLowerCase();
  return isCorrected(row) ? `${row.searchable}\n${row.mark.text.toLowerCase()}` : row.searchable;
}

function wordsFilter() {
  const words = byId("find").value.toLowerCase().trim();
  return words && ((row) => searchable(row).includes(words));
}

const filters = [menuFilter("entity", "goal"), menuFilter("status", "status"), scoreFilter, wordsFilter];

// All but the filter by decision, which is the only one that has to run again after each key press.
function currentFilter() {
  const tests = filters.map((make) => make()).filter(Boolean);
  return (row) => tests.every((test) => test(row));
}
