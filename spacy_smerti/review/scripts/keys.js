// The keys. A, X, Space and Backspace are Prodigy's.

function moveBy(distance) {
  moveTo(list.position + distance);
  focusRow();
}

function nextUndecided() {
  const after = list.matching.findIndex((row, place) => place > list.position && !row.mark);
  const place = after < 0 ? list.matching.findIndex((row) => !row.mark) : after;
  if (place < 0) say("No undecided row matches the filters.");
  else moveBy(place - list.position);
}

function reveal(section, control) {
  byId(section).open = true;
  control.focus();
}

const MOVING_KEYS = { j: 1, arrowdown: 1, " ": 1, k: -1, arrowup: -1 };
const ROW_KEYS = {
  a: (row) => decide(row, "keep"),
  x: (row) => decide(row, "reject"),
  c: clear,
  e: openEditor,
  enter: openEditor,
  ...Object.fromEntries([..."123456789"].map((key, index) => [key, (row) => undoEdit(row, index)])),
};
const PAGE_KEYS = {
  n: nextUndecided,
  u: undo,
  backspace: undo,
  r: redo,
  escape: focusRow,
  "/": () => reveal("filters", byId("find")),
  "?": () => reveal("keys", byId("keys").firstElementChild),
};

function onCurrentRow(act) {
  const text = currentView().querySelector("p");
  if (isInView(text)) return act(currentRow());
  say("The current row was out of view. Press again to act on it.", { isWarning: true });
  focusRow();
  bringIntoView(text);
}

function actionFor(event) {
  const key = event.key.toLowerCase();
  if (isComposing(event) || document.querySelector("dialog[open]")) return null;
  if (event.target.matches("[type=search], [type=number]")) return ["enter", "escape"].includes(key) && focusRow;
  if (event.ctrlKey || event.metaKey) return key === "z" && (event.shiftKey ? redo : undo);
  // In a menu, letters choose an option.
  if (event.target.closest("select")) return key === "escape" && focusRow;
  // Other controls keep the keys that work them, and pass on the letters.
  const isOnControl = event.target.matches("input, summary, button:not([tabindex])");
  if (event.altKey || (isOnControl && /^( |enter|arrow.*)$/.test(key))) return null;
  if (key in MOVING_KEYS) return () => moveBy(MOVING_KEYS[key]);
  // A key that is held down must not decide rows that nobody has read.
  if (key in ROW_KEYS) return () => !event.repeat && currentRow() && onCurrentRow(ROW_KEYS[key]);
  return PAGE_KEYS[key];
}

function onKey(event) {
  const action = actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
}
