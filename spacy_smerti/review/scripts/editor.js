// Correcting a row's text in place.

// Typing that is neither saved nor cancelled, by row. Such a row is always drawn with its editor.
const drafts = new Map();

const editorOf = (row) => drawn.get(row)?.view.querySelector(".editor");
const draftsWarning = () => drafts.size && `Unsaved typing in ${rowCount(drafts.size)} is not in the file.`;

function setDraft(row, typed) {
  if (typed === null) drafts.delete(row);
  else drafts.set(row, typed);
  Object.assign(byId("drafts"), { hidden: !drafts.size, textContent: `${number(drafts.size)} not saved` });
}

function openEditor(row) {
  for (const other of drawn.keys()) if (!drafts.has(other)) editorOf(other)?.remove();
  if (!editorOf(row)) drawn.get(row).view.append(editorView(row));
  editorOf(row).firstChild.focus({ preventScroll: true });
  bringIntoView(editorOf(row));
}

function editorView(row) {
  const text = textOf(row);
  const area = element("textarea", { dir: "auto", "aria-label": "The corrected text" });
  const save = element("button", { class: "primary" }, "Save and keep");
  const cancel = element("button", {}, "Cancel");
  const unsaved = Object.assign(element("span", { class: "warning" }, "Not saved"), { hidden: !drafts.has(row) });
  const hint = element("span", { class: "note" }, "Enter saves, Shift+Enter breaks the line, Esc cancels");
  const editor = element("div", { class: "editor" }, area, save, cancel, unsaved, hint);
  area.value = text;
  // A textarea gives every line break as \n.
  const untouched = area.value;
  area.value = drafts.get(row) ?? text;
  const typed = () =>
    area.value === untouched ? text : area.value.replaceAll("\n", text.match(/\r\n?|\n/)?.[0] ?? "\n");

  const close = () => {
    setDraft(row, null);
    editor.remove();
    focusRow();
  };
  editor.addEventListener("focusin", () => moveTo(list.matching.indexOf(row)));
  // The list would make this row the current one again after saving has moved on.
  editor.addEventListener("click", (event) => event.stopPropagation());
  cancel.addEventListener("click", close);
  save.addEventListener("click", () => {
    if (!area.value.trim()) return say("A correction can't be empty. Reject the row instead.", { isWarning: true });
    close();
    decide(row, "keep", { text: typed() });
  });
  area.addEventListener("input", () => {
    setDraft(row, area.value === untouched ? null : area.value);
    unsaved.hidden = !drafts.has(row);
  });
  editor.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (isComposing(event)) return;
    if (event.key === "Escape") close();
    if (event.key === "Enter" && event.target === area && !event.shiftKey) {
      event.preventDefault();
      save.click();
    }
  });
  return editor;
}

function showFirstDraft() {
  const [row] = drafts.keys();
  if (!list.matching.includes(row)) {
    for (const control of document.querySelectorAll("#find, #score-from, #score-to")) control.value = "";
    for (const menu of document.querySelectorAll("#decision, #entity, #status")) menu.selectedIndex = 0;
    showFromTop();
  }
  moveTo(list.matching.indexOf(row));
  openEditor(row);
}
