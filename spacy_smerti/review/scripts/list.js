// The rows that match, the current one among them, and the page of them that is drawn.

// More rows on a page mean less paging, and more layout for each change of filter.
const PAGE_SIZE = 200;
const list = { ordered: rows, found: rows, matching: rows, position: 0 };
// From each row on the page to its element and the mark that it was drawn with.
const drawn = new Map();

const currentRow = () => list.matching[list.position];
const currentView = () => drawn.get(currentRow())?.view;

// `pinned` stays even if it no longer matches, so that a row doesn't vanish between two corrections.
function refilter({ goTo, pinned } = {}) {
  const test = DECISION_TESTS[byId("decision").value];
  list.matching = test ? list.found.filter((row) => row === pinned || test(row)) : list.found;
  const place = list.matching.indexOf(goTo);
  moveTo(place < 0 ? list.position : place);
}

function moveTo(position) {
  list.position = Math.max(0, Math.min(position, list.matching.length - 1));
  const pages = Math.max(1, Math.ceil(list.matching.length / PAGE_SIZE));
  const page = Math.floor(list.position / PAGE_SIZE) + 1;
  const first = (page - 1) * PAGE_SIZE;
  const shown = list.matching.slice(first, first + PAGE_SIZE);
  draw(shown);
  const range = `${number(first + 1)}–${number(first + shown.length)} of ${number(list.matching.length)}`;
  byId("count").textContent = shown.length ? range : "No rows";
  Object.assign(byId("page"), { value: page, max: pages });
  byId("previous").disabled = page === 1;
  byId("next").disabled = page === pages;
}

// Touches only the rows that changed, which keeps a key press quick.
function draw(shown) {
  const wanted = new Set(shown);
  for (const [row, { view, mark }] of drawn) {
    if (wanted.has(row) && mark === row.mark) continue;
    view.remove();
    drawn.delete(row);
  }
  let next = byId("list").firstChild;
  shown.forEach((row, place) => {
    if (!drawn.has(row)) drawn.set(row, { view: rowView(row), mark: row.mark });
    const { view } = drawn.get(row);
    if (view === next) next = next.nextSibling;
    else byId("list").insertBefore(view, next);
    view.classList.toggle("follows", areVariants(row, shown[place - 1]));
    view.ariaCurrent = row === currentRow() ? "true" : null;
  });
}

function redraw() {
  draw([]);
  moveTo(list.position);
}

const [header, footer] = ["header", "footer"].map((tag) => document.querySelector(tag));

// Whether a line or more of it shows between the bars.
function isInView(part) {
  const { top, bottom } = part.getBoundingClientRect();
  const from = Math.max(top, 0, header.getBoundingClientRect().bottom);
  return Math.min(bottom, footer.getBoundingClientRect().top) - from >= Math.min(bottom - top, 24) - 1;
}

function bringIntoView(part) {
  // The bars grow with their messages. The margin shows what comes next.
  const clearOf = (bar) => `calc(${getComputedStyle(bar).position === "sticky" ? bar.offsetHeight : 0}px + 8vh)`;
  document.documentElement.style.scrollPadding = `${clearOf(header)} 0 ${clearOf(footer)}`;
  part.scrollIntoView({ block: "nearest" });
}

function focusRow({ scroll = true } = {}) {
  currentView()?.focus({ preventScroll: true });
  if (scroll && currentView()) bringIntoView(currentView());
}

function turnTo(page) {
  const last = Math.max(1, Math.ceil(list.matching.length / PAGE_SIZE));
  moveTo((Math.min(Math.floor(page) || 1, last) - 1) * PAGE_SIZE);
  focusRow();
}
