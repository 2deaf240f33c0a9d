// Elements, numbers and messages. Users' text enters the page only as text nodes and attribute values.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const rowCount = (count) => `${number(count)} ${count === 1 ? "row" : "rows"}`;

function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// As core/segments.py does: spells out each character that would act on the display instead of appearing on it.
function visible(text) {
  const unsafe = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]/gu;
  return text.replaceAll("\r\n", "\n").replace(unsafe, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

// Safari ends a composition before it sends the Enter that confirms it, and only the old key code tells.
const isComposing = (event) => event.isComposing || event.keyCode === 229;
const sentences = (notes) => notes.filter(Boolean).join(" ");

function say(message, { isWarning = false } = {}) {
  byId("message").textContent = visible(message);
  byId("message").classList.toggle("warning", isWarning);
}

// The first of the notes says what was done, and any other is a warning.
const report = (notes) => say(sentences(notes), { isWarning: notes.slice(1).some(Boolean) });
