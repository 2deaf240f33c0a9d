// The kept rows as a file, spelt as files/writers.py spells them.

// The guard of files/formula_guard.py, with Python's \s and \w written out.
const FORMULA = /^'*[\p{White_Space}\x1c-\x1f]*(?:=|[+@-](?:.*[\p{L}\p{N}_]\(|[^|]*\|[^!]*!))/su;

const guarded = (text) => (FORMULA.test(text) ? `'${text}` : text);
const csvLine = (cells) =>
  cells.map((cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(",");
const jsonObject = (pairs) => `{${pairs.map(([key, json]) => `${JSON.stringify(key)}: ${json}`).join(", ")}}`;
const given = (object) => Object.entries(object).filter(([, value]) => value !== undefined);
const spacedJson = (object) => jsonObject(given(object).map(([key, value]) => [key, JSON.stringify(value)]));

function keptCells(row) {
  if (row.mark.text === undefined) return row.cells;
  const edits = [`[${editsOf(row).map(spacedJson).join(", ")}]`];
  const label = job.labelColumn !== null && row.goal && { [job.labelColumn]: row.goal };
  return { ...row.cells, [job.resultColumn]: row.mark.text, [job.editsColumn]: edits, ...label };
}

const LINES = {
  csv: (kept) => [
    csvLine(job.columns.map(({ label }) => (job.isDelimited ? label : guarded(label)))),
    ...kept.map((cells) => {
      const texts = job.columns.map((_, place) => cellText(cells[place]));
      return csvLine(
        texts.map((text, place) => (job.isDelimited && job.columns[place].isUsers ? text : guarded(text))),
      );
    }),
  ],
  jsonl: (kept) =>
    kept.map((cells) =>
      jsonObject(job.columns.flatMap(({ key }, place) => (place in cells ? [[key, cellJson(cells[place])]] : []))),
    ),
};

function download(name, lines) {
  const href = URL.createObjectURL(new Blob([lines.join("\n"), "\n"], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  // The browser may still be asking where to save it.
  setTimeout(() => URL.revokeObjectURL(href), 600_000);
}

function downloadKept() {
  const [format, kept] = [byId("format").value, rows.filter(isKept)];
  download(`kept.${format}`, LINES[format](kept.map(keptCells)));
  const undecided = rows.filter((row) => !row.mark).length;
  const done = `Downloaded ${rowCount(kept.length)}${undecided ? `; ${number(undecided)} undecided left out` : ""}.`;
  report([done, draftsWarning()]);
}
