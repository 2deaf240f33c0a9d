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
  byId("download").disabled = !kept;
  byId("save").disabled = !(kept + rejected);
  byId("undo").disabled = !undoSteps.length;
  byId("redo").disabled = !redoSteps.length;
  showBulkButtons();
  showThreshold();
}

function decide(row, decision, { text, advance = true } = {}) {
  if (decision === "keep" && drafts.has(row)) return editorOf(row).querySelector(".primary").click();
  const next = advance && list.matching[list.matching.indexOf(row) + 1];
  text ??= decision === "keep" ? textOf(row) : row.mark?.text;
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

function undoEdit(row, index) {
  if (drafts.has(row)) return say("Save or cancel your typing in this row first.", { isWarning: true });
  const edits = editsOf(row);
  const edit = undoableEdits(edits)[index];
  if (!edit) return;
  const undone = withRepairs(row.text, edits, edit);
  const left = edits.filter((each) => !undone.includes(each));
  const text = splice(Array.from(row.text), left);
  if (!text.trim()) return say("That would leave no text. Reject the row instead.", { isWarning: true });
  const isChanged = text !== row.text;
  setMarks([[row, markWithText(row, { decision: isChanged ? "keep" : "reject" }, text)]]);
  if (isChanged) say(`Kept, without that edit${undone.length > 1 ? " and its repairs" : ""}.`);
  else say("Rejected, since no change is left.", { isWarning: true });
  refresh({ goTo: row, pinned: row });
  focusRow({ scroll: false });
}

function decideMany(pairs, notes) {
  setMarks(pairs);
  report(notes);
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
  const isPressed = row.mark?.decision === action && !row.mark?.bulk && !isCorrected(row) && !drafts.has(row);
  if (action === "correct") openEditor(row);
  else if (action && isPressed) clear(row);
  else if (action) decide(row, action, { advance: false });
  // A drag that selects a fill's words also ends in a click.
  else if (edit && getSelection().isCollapsed) undoEdit(row, Number(edit));
}

// After a double click's first half, another row or fill may lie under the pointer. Buttons that step may repeat.
const ACTS_ONCE = "button:not(#undo, #redo, #previous, #next), [role=button]";
let hasActed = false;

function dropSecondClick(event) {
  if (event.detail < 2) hasActed = Boolean(event.target.closest(ACTS_ONCE));
  else if (hasActed || event.target.closest(ACTS_ONCE)) {
    event.preventDefault();
    event.stopPropagation();
  }
}
