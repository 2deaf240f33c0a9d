// Choosing which of the user's columns each row shows.

const FIRST_SHOWN_COLUMNS = 3;
const MAX_SHOWN_CELL_LENGTH = 200;
const shownColumns = new Set(settings.columns ?? usersColumns.slice(0, FIRST_SHOWN_COLUMNS).map(({ key }) => key));

function offerColumns(onChange) {
  byId("columns").hidden = !usersColumns.length;
  for (const { key } of usersColumns) {
    const box = Object.assign(element("input", { type: "checkbox" }), { checked: shownColumns.has(key) });
    box.addEventListener("change", () => {
      if (!shownColumns.delete(key)) shownColumns.add(key);
      storeSetting("columns", [...shownColumns]);
      onChange();
    });
    byId("columns").append(element("label", { class: "tick" }, box, visible(key)));
  }
}

function columnViews(row) {
  return usersColumns.flatMap(({ key, place }) => {
    const text = shownColumns.has(key) && visible(cellText(row.cells[place]));
    if (!text) return [];
    const shown = text.length > MAX_SHOWN_CELL_LENGTH ? `${text.slice(0, MAX_SHOWN_CELL_LENGTH)}…` : text;
    return element("span", { title: text }, `${visible(key)}: `, element("bdi", {}, shown));
  });
}
