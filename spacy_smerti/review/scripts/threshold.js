// What a threshold on the score would keep, how good the rows that were read are on each side, and applying it.

// A text that was left unchanged may have a score too: that of the best result that it didn't get.
const clearsThreshold = (row, threshold) => row.status === "ok" && hasResult(row) && row.score >= threshold;
const hasSuggestions = rows.some((row) => row.suggestion);
const isForThreshold = (row) => !isByHand(row.mark) && (row.score !== null || isOriginal(row));
const canBeSettled = (row) => isForThreshold(row) && !row.mark?.by;

function showThreshold() {
  const threshold = byId("threshold").valueAsNumber;
  const [above, below] = [0, 1].map(() => ({ all: 0, read: 0, good: 0 }));
  let [open, settled, originals, unscored] = [0, 0, 0, 0];
  for (const row of rows) {
    open += canBeSettled(row);
    settled += canBeSettled(row) && isSettled(row);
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
    hasSuggestions && "Settling keeps no declined suggestion.",
    unscored && `Settling leaves out ${rowCount(unscored)} with no score.`,
  ];
  byId("threshold-note").textContent = sentences(notes);
  byId("threshold-value").value = threshold.toFixed(2);
  const textContent = settled ? `Settle ${rowCount(open)} anew` : `Settle the other ${rowCount(open)}`;
  Object.assign(byId("settle"), { disabled: !rows.some(isForThreshold), textContent });
}

function settle() {
  const threshold = byId("threshold").valueAsNumber;
  const decisionOn = (row) => (isOriginal(row) || clearsThreshold(row, threshold) ? "keep" : "reject");
  const marked = (some) => some.map((row) => [row, { decision: decisionOn(row), bulk: true }]);
  const pairs = marked(rows.filter(canBeSettled));
  const kept = pairs.filter(([, mark]) => mark.decision === "keep").length;
  decideMany(pairs, [`Kept ${rowCount(kept)} and rejected ${number(pairs.length - kept)}.`]);
  const opposed = rows.filter((row) => isForThreshold(row) && row.mark.decision !== decisionOn(row));
  offerToOverrule(marked(opposed), "with a filter");
}
