// What a key or a click does to the decisions, and showing the outcome.

const DONE = { keep: "Kept", reject: "Rejected" };

function refresh(where) {
  refilter(where);
  let [kept, rejected, corrected] = [0, 0, 0];
  for (const row of rows) {
    kept += isKept(row);
    rejected += isRejected(row);
    corrected += isKept(row) && isCorrected(row);
  }
  const counted = (count, state) => `${number(count)}\xa0${state}`;
  byId("tally").textContent = [
    counted(kept, "kept") + (corrected ? ` (${counted(corrected, "corrected")})` : ""),
    counted(rejected, "rejected"),
    counted(rows.length - kept - rejected, "undecided"),
  ].join(", ");
  Object.assign(byId("progress"), { max: rows.length || 1, value: kept + rejected });
  const disabled = !list.matching.length;
  Object.assign(byId("keep-all"), { disabled, textContent: `Keep all ${number(list.matching.length)}` });
  Object.assign(byId("reject-all"), { disabled, textContent: `Reject all ${number(list.matching.length)}` });
  byId("download").disabled = !kept;
  byId("save").disabled = !(kept + rejected);
  byId("undo").disabled = !undoSteps.length;
  byId("redo").disabled = !redoSteps.length;
  showThreshold();
}

function decide(row, decision, { text = row.mark?.text, advance = true } = {}) {
  const next = advance && list.matching[list.matching.indexOf(row) + 1];
  setMarks([[row, markWithText(row, { decision }, text)]]);
  say(`${DONE[decision]}${isCorrected(row) ? ", corrected" : ""}.`);
  refresh({ goTo: next || row });
  focusRow({ scroll: advance });
}

function clear(row) {
  if (!row.mark) return;
  setMarks([[row, null]]);
  say("Cleared.");
  refresh({ goTo: row });
  focusRow();
}

function correct(row) {
  openEditor(row, (text) => decide(row, "keep", { text }));
}

function undoEdit(row, index) {
  const edits = editsOf(row);
  const undone = undoableEdits(edits)[index];
  if (!undone) return;
  const text = splice(
    Array.from(row.text),
    edits.filter((edit) => edit !== undone),
  );
  if (!text.trim()) return say("That would leave no text. Reject the row instead.", { isWarning: true });
  setMarks([[row, markWithText(row, { decision: "keep" }, text)]]);
  say("Kept, without that edit.");
  refresh({ goTo: row, pinned: row });
  focusRow({ scroll: false });
}

function decideAll(decision) {
  const changing = list.matching.filter((row) => row.mark?.decision !== decision);
  const overruled = changing.filter((row) => row.mark).length;
  setMarks(changing.map((row) => [row, bulkMark(row, decision)]));
  const warning = overruled ? `, ${number(overruled)} of which had the other decision` : "";
  say(`${DONE[decision]} ${rowCount(changing.length)}${warning}.`, { isWarning: overruled > 0 });
  refresh({ goTo: currentRow() });
  focusRow({ scroll: false });
}

function showReplayed(changed, verb) {
  if (!changed.length) return;
  say(`${verb} for ${rowCount(changed.length)}.`);
  refresh({ goTo: changed.length === 1 ? changed[0] : currentRow() });
  focusRow();
}

const undo = () => showReplayed(replay(undoSteps, redoSteps), "Undone");
const redo = () => showReplayed(replay(redoSteps, undoSteps), "Redone");

function onListClick({ target }) {
  const view = target.closest("article");
  if (!view) return;
  const row = rows[view.dataset.row - 1];
  moveTo(list.matching.indexOf(row));
  const action = target.closest(".buttons > button")?.value;
  const edit = target.closest("[data-edit]")?.dataset.edit;
  const save = view.querySelector("#editor .primary");
  if (action === "correct") correct(row);
  else if (action === "keep" && save) save.click();
  else if (action && row.mark?.decision === action && !isCorrected(row)) clear(row);
  else if (action) decide(row, action, { advance: false });
  // A drag that selects a fill's words also ends in a click.
  else if (edit && getSelection().isCollapsed) undoEdit(row, Number(edit));
}
