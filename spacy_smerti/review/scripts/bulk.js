// "Keep all" and "Reject all".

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
  const notes = [
    `${DONE[decision]} ${rowCount(open.length)}.`,
    unfit && `Left out ${rowCount(unfit)} with no new text, or only a declined one.`,
    opposed.length && `What was decided by hand stands in ${rowCount(opposed.length)}.`,
  ];
  decideMany(marked(open), notes);
  if (!opposed.length) return;
  const overrule = element("button", {}, "Overrule…");
  overrule.addEventListener("click", () =>
    ask(`Replace what was decided by hand in ${rowCount(opposed.length)}?`, marked(opposed), {
      Overrule: () => decideMany(marked(opposed), [`${DONE[decision]} ${number(opposed.length)} more.`]),
    }),
  );
  byId("message").append(" ", overrule);
}
