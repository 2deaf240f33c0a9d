// The job and its rows, as review/markup.py wrote them.

const blocks = Array.from(document.querySelectorAll("#data > script"), (block) => JSON.parse(block.text));
byId("data").remove();
const job = blocks.pop();

// A row's `mark` is null until it is decided, and then {decision, text, bulk}. `text` is a correction, and `bulk` says
// that the row was decided with many others, unread.
const rows = blocks.map(([text, edits, goal, status, source, variant, score, cells], index) => {
  edits = edits.map(([start, end, text, kind]) => ({ start, end, text, kind }));
  return { number: index + 1, text, edits, goal, status, source, variant, score, cells, mark: null };
});

const resultOf = (row) => (row.result ??= splice(Array.from(row.text), row.edits));
const isCorrected = (row) => row.mark?.text !== undefined;
const textOf = (row) => row.mark?.text ?? resultOf(row);
const editsOf = (row) => (isCorrected(row) ? correctedEdits(row.text, row.edits, row.mark.text) : row.edits);
const isKept = (row) => row.mark?.decision === "keep";
const isRejected = (row) => row.mark?.decision === "reject";
const areVariants = (row, other) => row.source !== null && row.source === other?.source;

// A cell is a string, or a list that starts with its spelling in JSON and ends with its spelling in CSV.
const cellText = (cell = "") => (typeof cell === "string" ? cell : cell.at(-1));
const cellJson = (cell) => (typeof cell === "string" ? JSON.stringify(cell) : cell[0]);
const usersColumns = job.columns.map((column, place) => ({ ...column, place })).filter((column) => column.isUsers);
