// The job and its rows, as review/markup.py wrote them.

const blocks = Array.from(document.querySelectorAll("#data > script"), (block) => JSON.parse(block.text));
byId("data").remove();
const job = blocks.pop();

// A row's `mark` is null until it is decided, and then {decision, text, bulk, by}. `text` takes the result's place: a
// correction, or the declined `suggestion`. `bulk` says that the row was decided with many others, unread: by the
// threshold, unless `by` is "filter".
const rows = blocks.map(([text, edits, suggestion, goal, status, source, variant, score, cells], index) => {
  edits = edits.map(([start, end, text, kind]) => ({ start, end, text, kind }));
  return { number: index + 1, text, edits, suggestion, goal, status, source, variant, score, cells, mark: null };
});

const resultOf = (row) => (row.result ??= splice(Array.from(row.text), row.edits));
const proposalOf = (row) => row.suggestion ?? resultOf(row);
// What the row shows. Once it is kept, that is what an export holds.
const textOf = (row) => row.mark?.text ?? (isKept(row) ? resultOf(row) : proposalOf(row));
const editsOf = (row) => (textOf(row) === resultOf(row) ? row.edits : correctedEdits(row.text, row.edits, textOf(row)));
const isCorrected = (row) => row.mark?.text !== undefined && row.mark.text !== row.suggestion;
const isByHand = (mark) => Boolean(mark) && (!mark.bulk || mark.text !== undefined);
const isSettled = (row) => Boolean(row.mark) && !isByHand(row.mark) && !row.mark.by;
// `smerti augment` writes each original before its versions, and a training set needs those.
const isOriginal = (row) => row.status === "original";

function hasResult(row) {
  // The rows of a .txt file have no status and no original, and are empty where there is no result.
  if (!row.status) return row.text !== "";
  return isOriginal(row) || row.status === "already_target" || (row.edits.length > 0 && row.mark?.text !== row.text);
}

const isKept = (row) => row.mark?.decision === "keep";
const isRejected = (row) => row.mark?.decision === "reject";
const areVariants = (row, other) => row.source !== null && row.source === other?.source;

// A cell is a string, or a list that starts with its spelling in JSON and ends with its spelling in CSV.
const cellText = (cell = "") => (typeof cell === "string" ? cell : cell.at(-1));
const cellJson = (cell) => (typeof cell === "string" ? JSON.stringify(cell) : cell[0]);
const usersColumns = job.columns.map((column, place) => ({ ...column, place })).filter((column) => column.isUsers);
