// "Keep all" and "Reject all", and overruling what a bulk action spares.

// An unchanged text would pass for a result, and a declined suggestion needs a reader.
const canTake = (row, decision) => decision === "reject" || hasResult(row);
const takenInBulk = (decision) => list.matching.filter((row) => !isByHand(row.mark) && canTake(row, decision));

function showBulkButtons() {
  for (const [decision, verb] of Object.entries({ keep: "Keep", reject: "Reject" })) {
    const count = takenInBulk(decision).length;
    const disabled = !list.matching.length;
    Object.assign(byId(`${decision}-all`), { disabled, textContent: `${verb} all ${number(count)}` });
  }
}

function decideAll(decision) {
  const marked = (some) => some.map((row) => [row, { decision, text: row.mark?.text, bulk: true, by: "filter" }]);
  const open = takenInBulk(decision);
  const others = list.matching.filter((row) => row.mark?.decision !== decision);
  const opposed = others.filter((row) => isByHand(row.mark) && canTake(row, decision));
  const unfit = others.filter((row) => !canTake(row, decision)).length;
  decideMany(marked(open), [
    `${DONE[decision]} ${rowCount(open.length)}.`,
    unfit && `Left out ${rowCount(unfit)} with no new text, or only a declined one.`,
  ]);
  offerToOverrule(marked(opposed), "by hand");
}

// Adds to the message what a bulk action spared, and the way to change that too.
function offerToOverrule(pairs, how) {
  if (!pairs.length) return;
  const count = rowCount(pairs.length);
  const button = element("button", {}, "Overrule…");
  button.addEventListener("click", () =>
    ask(`Replace what was decided ${how} in ${count}?`, pairs, {
      Overrule: () => decideMany(pairs, [`Overruled ${count}.`]),
    }),
  );
  byId("message").append(` Spared ${count} decided ${how}. `, button);
  byId("message").classList.add("warning");
}
