// A row as an element.

// Without its new entity a row would have no point, so that edit is no button.
const undoableEdits = (edits) => edits.filter((edit) => edit.kind !== "entity");

function textView(row) {
  const [characters, edits] = [Array.from(row.text), editsOf(row)];
  const old = (start, end) => visible(splice(characters, [], start, end));
  const view = element("p", { dir: "auto" });
  let [reached, key] = [0, 0];
  for (const { start, end, text, kind } of edits) {
    const button = { role: "button", title: `${kind}: click to undo it` };
    const mark = element("mark", { class: kind, title: kind, ...(kind !== "entity" && button) });
    if (kind !== "entity") mark.dataset.edit = key++;
    if (kind !== "entity" && key <= 9) mark.dataset.key = key;
    if (start < end) mark.append(element("del", {}, old(start, end)));
    if (text) mark.append(element("ins", {}, visible(text)));
    view.append(old(reached, start), mark);
    reached = end;
  }
  view.append(old(reached));
  return view;
}

function aboutView(row) {
  const parts = [
    row.goal && element("b", {}, visible(row.goal)),
    hasVariants && row.variant !== null && element("span", {}, `variant ${row.variant}`),
    row.status &&
      row.status !== "ok" &&
      element("span", { class: row.status === "original" ? "" : "warning" }, visible(row.status)),
    row.suggestion && !isKept(row) && element("span", {}, "declined suggestion, written only if you keep it"),
    isCorrected(row) && element("b", {}, "✎ corrected"),
    row.mark?.bulk && element("i", {}, row.mark.by ? "decided in bulk" : "settled by the threshold"),
  ];
  return element("div", { class: "about" }, ...parts.filter(Boolean), ...columnViews(row));
}

function buttonsView(row) {
  // The keys do the same, and Tab shouldn't have to pass every row.
  const button = (value, label, more) => element("button", { value, tabindex: -1, ...more }, label);
  return element(
    "div",
    { class: "buttons" },
    button("keep", isKept(row) ? "✓ Kept" : "Keep", { "aria-pressed": isKept(row) }),
    button("reject", isRejected(row) ? "✕ Rejected" : "Reject", { "aria-pressed": isRejected(row) }),
    button("correct", "Correct"),
  );
}

function rowView(row) {
  const data = { "data-row": row.number, "data-entity": row.goal, "data-status": row.status };
  const classes = [row.mark?.bulk && "bulk", row.suggestion && !isKept(row) && "declined"];
  return element(
    "article",
    { ...data, "data-decision": row.mark?.decision ?? "", class: classes.filter(Boolean).join(" "), tabindex: -1 },
    element("small", { title: `Row ${row.number} of the results` }, visible(`${row.source ?? row.number}`)),
    textView(row),
    aboutView(row),
    element("span", { class: "score", title: "Score" }, row.score?.toFixed(3) ?? ""),
    buttonsView(row),
    drafts.has(row) ? editorView(row) : "",
  );
}
