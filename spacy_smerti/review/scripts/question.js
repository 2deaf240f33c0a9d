// Asking before decisions are replaced.

const MAX_LISTED_CONFLICTS = 100;

function markView(row, mark) {
  const verdict = element("b", {}, DONE[mark.decision] + (mark.bulk ? " in bulk" : ""));
  return element("td", {}, verdict, mark.text === undefined ? "" : element("p", { dir: "auto" }, visible(mark.text)));
}

// `conflicts` pairs rows with the marks that they would get. `answers` maps each button's label to what it does.
function ask(question, conflicts, answers) {
  const dialog = element("dialog", { "aria-label": question });
  const heads = ["Row", "Result", "Now", "Instead"].map((name) => element("th", { scope: "col" }, name));
  const lines = conflicts.slice(0, MAX_LISTED_CONFLICTS).map(([row, mark]) => {
    const cells = [number(row.number), visible(proposalOf(row))].map((text) => element("td", { dir: "auto" }, text));
    return element("tr", {}, ...cells, markView(row, row.mark), markView(row, mark));
  });
  const more = conflicts.length - lines.length;
  const buttons = Object.entries({ Cancel: focusRow, ...answers }).map(([label, act], place) => {
    // So that a stray Enter changes nothing.
    const button = element("button", place ? {} : { autofocus: "" }, label);
    button.addEventListener("click", () => {
      dialog.close();
      act();
    });
    return button;
  });
  const table = element("table", {}, element("tr", {}, ...heads), ...lines);
  dialog.append(
    element("p", {}, question),
    element("div", { class: "conflicts" }, table, more ? `And ${number(more)} more.` : ""),
    element("div", { class: "line" }, ...buttons),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
