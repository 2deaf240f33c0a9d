// Correcting a row's text in place.

// What was typed in an editor that is open, by row: it comes back if a filter or a page has closed the editor.
const drafts = new Map();

function openEditor(row, onSave) {
  byId("editor")?.remove();
  const text = textOf(row);
  const area = element("textarea", { dir: "auto", "aria-label": "The corrected text" });
  const save = element("button", { class: "primary" }, "Save and keep");
  const cancel = element("button", {}, "Cancel");
  const hint = element("span", { class: "note" }, "Enter saves, Shift+Enter breaks the line, Esc cancels");
  const editor = element("div", { id: "editor" }, area, save, cancel, hint);
  area.value = text;
  // A textarea gives every line break as \n.
  const untouched = area.value;
  area.value = drafts.get(row) ?? text;
  const typed = () =>
    area.value === untouched ? text : area.value.replaceAll("\n", text.match(/\r\n?|\n/)?.[0] ?? "\n");

  const close = () => {
    drafts.delete(row);
    editor.remove();
    focusRow();
  };
  cancel.addEventListener("click", close);
  save.addEventListener("click", () => {
    if (!area.value.trim()) return say("A correction can't be empty. Reject the row instead.", { isWarning: true });
    close();
    onSave(typed());
  });
  area.addEventListener("input", () => drafts.set(row, area.value));
  editor.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.isComposing) return;
    if (event.key === "Escape") close();
    if (event.key === "Enter" && event.target === area && !event.shiftKey) {
      event.preventDefault();
      save.click();
    }
  });
  drawn.get(row).view.append(editor);
  area.focus();
}
