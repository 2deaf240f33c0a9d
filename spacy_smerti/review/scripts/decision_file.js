// Saving the decisions to the file that `smerti keep` reads, and loading one by the rules of review/decisions.py.

function saveDecisions() {
  const lines = rows
    .filter((row) => row.mark)
    .map(({ number, mark: { decision, text, bulk, by } }) =>
      spacedJson({ row: number, decision, text, bulk, by, job: job.name }),
    );
  download("decisions.jsonl", lines);
  isSavedToFile = true;
  report([`Saved the decisions on ${rowCount(lines.length)}.`, draftsWarning()]);
}

function parseDecision(line) {
  const { row: place, decision, text = null, bulk, by, job: name } = JSON.parse(line) ?? {};
  const verdict = typeof decision === "string" && decision.trim().toLowerCase();
  if (name && name !== job.name) throw new Error("the decision was saved for another job");
  if (verdict !== "keep" && verdict !== "reject") throw new Error('"decision" must be "keep" or "reject"');
  if (!Number.isInteger(place)) throw new Error('"row" must be a whole number');
  const row = rows[place - 1];
  if (!row) throw new Error(`there is no row ${place}: this job has ${rowCount(rows.length)}, counted from 1`);
  if (text !== null && typeof text !== "string") throw new Error('"text" must be the corrected text, as a string');
  const how = bulk === true && { bulk, ...(by === "filter" && { by }) };
  return [row, markWithText(row, { decision: verdict, ...how }, text?.trim() ? text : undefined)];
}

const givesWay = (mark, other) => mark.bulk && isByHand(other);
const differ = (mark, other) => Boolean(other) && (mark.decision !== other.decision || mark.text !== other.text);
// A decision by hand replaces one in bulk as a matter of course.
const conflicts = (mark, other) => differ(mark, other) && (isByHand(other) || Boolean(mark.bulk));

// One bad line refuses them all.
async function loadDecisions(file) {
  const [marks, repeated] = [new Map(), new Set()];
  let where = file.name;
  try {
    const content = new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer());
    for (const [index, line] of content.split(/\r\n?|\n/).entries()) {
      where = `${file.name}, line ${index + 1}`;
      if (!line.trim()) continue;
      const [row, mark] = parseDecision(line);
      if (givesWay(mark, marks.get(row))) continue;
      if (conflicts(mark, marks.get(row))) repeated.add(row.number);
      marks.set(row, mark);
    }
  } catch (error) {
    const cause =
      { SyntaxError: "it is not JSON Lines", TypeError: "it is not UTF-8 text" }[error.name] ?? error.message;
    return say(`Nothing was loaded. ${where}: ${cause}.`, { isWarning: true });
  }
  const [first] = repeated;
  const warning = first && `The file decides ${rowCount(repeated.size)} twice, such as row ${first}; the last counts.`;
  merge([...marks], warning);
}

function merge(pairs, warning) {
  const standing = pairs.filter(([row, mark]) => givesWay(mark, row.mark) && differ(mark, row.mark)).length;
  const offered = pairs.filter(([row, mark]) => !givesWay(mark, row.mark));
  const isDisputed = ([row, mark]) => conflicts(mark, row.mark);
  const load = (taken) =>
    decideMany(taken, [
      `Loaded the decisions on ${rowCount(taken.length)}.`,
      standing && `What was decided by hand stands in ${rowCount(standing)} that the file decides in bulk.`,
      warning,
    ]);
  const disputed = offered.filter(isDisputed).sort(([a], [b]) => isByHand(b.mark) - isByHand(a.mark));
  if (!disputed.length) return load(offered);
  ask(`The file decides ${rowCount(disputed.length)} differently. Its other decisions load either way.`, disputed, {
    "Keep mine": () => load(offered.filter((pair) => !isDisputed(pair))),
    "Take the file's": () => load(offered),
  });
}
