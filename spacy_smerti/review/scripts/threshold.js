// What a threshold on the score would keep, how good the rows that were read are on each side, and applying it.

// A text that was left unchanged may have a score too: that of the best result that it didn't get.
const clearsThreshold = (row, threshold) => row.status === "ok" && row.score >= threshold;
// `smerti augment` writes each original before its versions, and a training set needs those.
const isOriginal = (row) => row.status === "original";
const canBeSettled = (row) => !row.mark && (row.score !== null || isOriginal(row));

function showThreshold() {
  const threshold = byId("threshold").valueAsNumber;
  const [above, below] = [0, 1].map(() => ({ all: 0, read: 0, good: 0 }));
  let [open, originals, unscored] = [0, 0, 0];
  for (const row of rows) {
    open += canBeSettled(row);
    originals += !row.mark && isOriginal(row);
    unscored += !row.mark && !canBeSettled(row);
    if (row.score === null) continue;
    const side = clearsThreshold(row, threshold) ? above : below;
    // Rows that were decided in bulk would only repeat the choice that they are meant to test.
    const isRead = row.mark !== null && !row.mark.bulk;
    side.all++;
    side.read += isRead;
    side.good += isRead && isKept(row) && !isCorrected(row);
  }
  for (const [id, { all, read, good }] of Object.entries({ above, below })) {
    const texts = [number(all), number(read), read ? `${number(good)} (${Math.round((100 * good) / read)}%)` : "–"];
    texts.forEach((text, place) => (byId(id).cells[place + 1].textContent = text));
  }
  const notes = [
    !(above.read + below.read) && "Decide about 50 rows in random order to see how good each side is.",
    originals && `Settling also keeps ${rowCount(originals)} with an original text.`,
    unscored && `Settling leaves out ${rowCount(unscored)} with no score.`,
  ];
  byId("threshold-note").textContent = notes.filter(Boolean).join(" ");
  byId("threshold-value").value = threshold.toFixed(2);
  Object.assign(byId("settle"), { disabled: !open, textContent: `Settle the other ${rowCount(open)}` });
}

function settle() {
  const threshold = byId("threshold").valueAsNumber;
  const open = rows.filter(canBeSettled);
  setMarks(
    open.map((row) => [row, bulkMark(row, isOriginal(row) || clearsThreshold(row, threshold) ? "keep" : "reject")]),
  );
  const kept = open.filter(isKept).length;
  say(`Kept ${rowCount(kept)} and rejected ${number(open.length - kept)}.`);
  refresh({ goTo: currentRow() });
  focusRow({ scroll: false });
}
