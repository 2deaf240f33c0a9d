// What the browser remembers of this job: the decisions, and how the page was set.

// A letter for each row, so that the few megabytes that all local pages share hold many large jobs.
const MARK_CODES = {
  k: { decision: "keep" },
  r: { decision: "reject" },
  K: { decision: "keep", bulk: true },
  R: { decision: "reject", bulk: true },
  A: { decision: "keep", bulk: true, by: "filter" },
  X: { decision: "reject", bulk: true, by: "filter" },
};
const SETTINGS_KEY = `${job.storageKey}:settings`;

function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? {};
  } catch {
    return {};
  }
}

function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function storeMarks() {
  const texts = {};
  const codes = new Uint8Array(rows.findLastIndex((row) => row.mark) + 1).fill("-".charCodeAt(0));
  for (const row of rows) {
    if (!row.mark) continue;
    if (row.mark.text !== undefined) texts[row.number] = row.mark.text;
    codes[row.number - 1] = (isKept(row) ? "kKA" : "rRX").charCodeAt(row.mark.by ? 2 : row.mark.bulk ? 1 : 0);
  }
  byId("unstored").hidden = store(job.storageKey, { codes: new TextDecoder().decode(codes), texts });
}

function recallMarks() {
  const { codes = "", texts = {} } = recall(job.storageKey);
  for (const row of rows) {
    const mark = MARK_CODES[codes[row.number - 1]];
    row.mark = mark ? { ...mark, text: texts[row.number] } : null;
  }
}

const settings = recall(SETTINGS_KEY);

function storeSetting(name, value) {
  settings[name] = value;
  store(SETTINGS_KEY, settings);
}

function rememberControl(id, property = "value") {
  if (id in settings) byId(id)[property] = settings[id];
  byId(id).addEventListener("change", () => storeSetting(id, byId(id)[property]));
}
