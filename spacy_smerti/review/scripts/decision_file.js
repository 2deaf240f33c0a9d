// Saving the decisions to the file that `smerti keep` reads, and loading one by the rules of review/decisions.py.

function saveDecisions() {
  const lines = rows
    .filter((row) => row.mark)
    .map(({ number, mark: { decision, text, bulk } }) =>
      spacedJson({ row: number, decision, ...(text !== undefined && { text }), ...(bulk && { bulk }), job: job.name }),
    );
  download("decisions.jsonl", lines);
  isSavedToFile = true;
  say(`Saved the decisions on ${rowCount(lines.length)}.`);
}

function parseDecision(line) {
  const { row: place, decision, text = null, bulk, job: name } = JSON.parse(line) ?? {};
  const verdict = typeof decision === "string" && decision.trim().toLowerCase();
  if (name && name !== job.name) throw new Error("the decision was saved for another job");
  if (verdict !== "keep" && verdict !== "reject") throw new Error('"decision" must be "keep" or "reject"');
  if (!Number.isInteger(place)) throw new Error('"row" must be a whole number');
  const row = rows[place - 1];
  if (!row) throw new Error(`there is no row ${place}: this job has ${rowCount(rows.length)}, counted from 1`);
  if (text !== null && typeof text !== "string") throw new Error('"text" must be the corrected text, as a string');
  return [row, markWithText(row, { decision: verdict, bulk: bulk === true }, text?.trim() ? text : undefined)];
}

// The file's decisions join those on the page, and win where both decide a row. One bad line refuses them all.
async function loadDecisions(file) {
  const marks = new Map();
  let where = file.name;
  try {
    const content = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    for (const [index, line] of content.split(/\r\n?|\n/).entries()) {
      where = `${file.name}, line ${index + 1}`;
      if (line.trim()) marks.set(...parseDecision(line));
    }
  } catch (error) {
    const cause =
      { SyntaxError: "it is not JSON Lines", TypeError: "it is not UTF-8 text" }[error.name] ?? error.message;
    return say(`Nothing was loaded. ${where}: ${cause}.`, { isWarning: true });
  }
  setMarks([...marks]);
  say(`Loaded the decisions on ${rowCount(marks.size)}.`);
  refresh({ goTo: currentRow() });
  focusRow({ scroll: false });
}
