// Changing rows' marks, with undo and redo. A step is a Map from rows to the marks that they are to have.

const undoSteps = [];
const redoSteps = [];
let isSavedToFile = true;

// Returns the step that takes this one back.
function applyStep(step) {
  const back = new Map();
  for (const [row, mark] of step) {
    back.set(row, row.mark);
    row.mark = mark;
  }
  isSavedToFile = false;
  storeMarks();
  return back;
}

function setMarks(pairs) {
  if (!pairs.length) return;
  undoSteps.push(applyStep(new Map(pairs)));
  redoSteps.length = 0;
}

// Returns the rows that changed.
function replay(from, to) {
  if (!from.length) return [];
  to.push(applyStep(from.pop()));
  return [...to.at(-1).keys()];
}

const markWithText = (row, mark, text) => ({ ...mark, text: text === resultOf(row) ? undefined : text });
