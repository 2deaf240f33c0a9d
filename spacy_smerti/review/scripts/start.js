// Connects the controls, and opens the page at the first undecided row.

const on = (id, event, listener) => byId(id).addEventListener(event, listener);

function showFromTop() {
  list.found = list.ordered.filter(currentFilter());
  list.position = 0;
  refresh();
  if (!isNarrow.matches) window.scrollTo(0, 0);
}

function reorder() {
  list.ordered = orderedRows();
  showFromTop();
}

// As in page.css.
const isNarrow = matchMedia("(max-width: 56em)");
if (isNarrow.matches) for (const section of document.querySelectorAll("details")) section.open = false;
if (rows.every((row) => row.score === null))
  for (const each of document.querySelectorAll(".scored")) each.hidden = true;
byId("together-label").hidden = !hasVariants;
for (const id of ["order", "threshold", "format"]) rememberControl(id);
rememberControl("together", "checked");
offerColumns(redraw);

for (const id of ["find", "score-from", "score-to"]) on(id, "input", showFromTop);
for (const id of ["decision", "entity", "status"]) on(id, "change", showFromTop);
for (const id of ["order", "together"]) on(id, "change", reorder);
on("page", "change", () => turnTo(byId("page").valueAsNumber));
on("previous", "click", () => turnTo(byId("page").valueAsNumber - 1));
on("next", "click", () => turnTo(byId("page").valueAsNumber + 1));
on("list", "click", onListClick);
on("keep-all", "click", () => decideAll("keep"));
on("reject-all", "click", () => decideAll("reject"));
on("threshold", "input", showThreshold);
on("settle", "click", settle);
on("drafts", "click", showFirstDraft);
on("undo", "click", undo);
on("redo", "click", redo);
on("download", "click", downloadKept);
on("save", "click", saveDecisions);
on("load", "click", () => byId("decisions-file").click());
on("decisions-file", "change", async ({ target }) => {
  if (target.files.length) await loadDecisions(target.files[0]);
  // So that the same file can be chosen again.
  target.value = "";
});
document.addEventListener("keydown", onKey);
for (const type of ["mousedown", "click"]) document.addEventListener(type, dropSecondClick, true);
// Another tab with the same job would otherwise overwrite what is decided in this one.
window.addEventListener("storage", ({ key }) => {
  if (key !== job.storageKey) return;
  recallMarks();
  refresh({ goTo: currentRow() });
});
window.addEventListener("beforeunload", (event) => {
  if (drafts.size || (!byId("unstored").hidden && !isSavedToFile)) event.preventDefault();
});

// The browser would scroll back to where the page was left, away from the current row.
history.scrollRestoration = "manual";
recallMarks();
byId("unstored").hidden = store(SETTINGS_KEY, settings);
list.found = list.ordered = orderedRows();
refresh({ goTo: list.ordered.find((row) => !row.mark) });
focusRow({ scroll: list.position > 0 });
