// From a corrected text to edits, step for step as review/corrections.py does it, so that a download equals what
// `smerti keep` writes. Offsets count code points, as Python's do.

const WORD_OR_MARK = /[\p{L}\p{N}_]+|[^ \t\r\n]/gu;
const MAX_MATCHED = 5000;
const KINDS = ["entity", "fill", "grammar"];

const lengthOf = (text) => Array.from(text).length;

function splice(characters, edits, start = 0, end = characters.length) {
  let text = "";
  for (const edit of edits) {
    text += characters.slice(start, edit.start).join("") + edit.text;
    start = edit.end;
  }
  return text + characters.slice(start, end).join("");
}

function sharedStart(first, second) {
  let count = 0;
  while (count < first.length && first[count] === second[count]) count++;
  return count;
}

const reversed = (text) => Array.from(text).reverse().join("");
const sharedSpace = (first, second) => sharedStart(first.match(/^[ \t\r\n]*/)[0], second);

// The places, in each list, of the words that stand. As difflib does, it matches the earliest of the longest shared
// runs, and then what lies on each side of that.
function matches(old, fresh) {
  const places = new Map(fresh.map((word) => [word, []]));
  fresh.forEach((word, place) => places.get(word).push(place));
  const run = (i, j, size) => Array.from({ length: size }, (_, step) => [i + step, j + step]);
  const within = (oldStart, oldStop, newStart, newStop) => {
    if (Math.max(oldStop - oldStart, newStop - newStart) > MAX_MATCHED) return [];
    let [size, i, j, lengths] = [0, 0, 0, new Map()];
    for (let at = oldStart; at < oldStop; at++) {
      const ends = (places.get(old[at]) ?? []).filter((end) => end >= newStart && end < newStop);
      lengths = new Map(ends.map((end) => [end, (lengths.get(end - 1) ?? 0) + 1]));
      for (const [end, length] of lengths)
        if (length > size) [size, i, j] = [length, at + 1 - length, end + 1 - length];
    }
    if (!size) return [];
    return [...within(oldStart, i, newStart, j), ...run(i, j, size), ...within(i + size, oldStop, j + size, newStop)];
  };
  const head = sharedStart(old, fresh);
  const tail = sharedStart(old.slice(head).reverse(), fresh.slice(head).reverse());
  const [oldStop, newStop] = [old.length - tail, fresh.length - tail];
  return [...run(0, 0, head), ...within(head, oldStop, head, newStop), ...run(oldStop, newStop, tail)];
}

function changes(text, newText) {
  const [old, fresh] = [text, newText].map((each) => [...each.matchAll(WORD_OR_MARK)]);
  const words = (found) => found.map((match) => match[0]);
  const standing = matches(words(old), words(fresh)).map(([i, j]) => [old[i].index, fresh[j].index, old[i][0]]);
  const found = [];
  // The first two count in JavaScript's own units.
  let [from, newFrom, start] = [0, 0, 0];
  for (const [to, newTo, word] of [...standing, [text.length, newText.length, ""]]) {
    const [removed, added] = [text.slice(from, to), newText.slice(newFrom, newTo)];
    const end = start + lengthOf(removed);
    if (removed !== added) {
      const lead = sharedSpace(removed, added);
      const trail = sharedSpace(reversed(removed.slice(lead)), reversed(added.slice(lead)));
      found.push({ start: start + lead, end: end - trail, text: added.slice(lead, added.length - trail) });
    }
    [from, newFrom, start] = [to + word.length, newTo + word.length, end + lengthOf(word)];
  }
  return found;
}

function stretches(characters, edits, corrected) {
  const growth = (edit) => lengthOf(edit.text) - (edit.end - edit.start);
  const parts = [];
  let shift = 0;
  for (const edit of edits) {
    const start = edit.start + shift;
    parts.push({ start, end: start + lengthOf(edit.text), edited: growth(edit), corrected: 0, kinds: [edit.kind] });
    shift += growth(edit);
  }
  for (const change of changes(splice(characters, edits), corrected)) {
    parts.push({ start: change.start, end: change.end, edited: 0, corrected: growth(change), kinds: [] });
  }
  const joined = [];
  for (const part of parts.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const last = joined.at(-1);
    if (last && part.start < last.end) {
      last.end = Math.max(last.end, part.end);
      last.edited += part.edited;
      last.corrected += part.corrected;
      last.kinds.push(...part.kinds);
    } else joined.push(part);
  }
  return joined;
}

function correctedEdits(text, edits, corrected) {
  const [old, fresh] = [Array.from(text), Array.from(corrected)];
  const changeNothing = (some) => {
    const bounds = [some[0].start, some.at(-1).end];
    return splice(old, some, ...bounds) === splice(old, [], ...bounds);
  };
  const found = [];
  let [edited, moved] = [0, 0];
  for (const stretch of stretches(old, edits, corrected)) {
    const [start, newStart] = [stretch.start - edited, stretch.start + moved];
    edited += stretch.edited;
    moved += stretch.corrected;
    const kind = KINDS.find((each) => stretch.kinds.includes(each)) ?? "fill";
    found.push({ start, end: stretch.end - edited, text: splice(fresh, [], newStart, stretch.end + moved), kind });
    found.length -= [found.slice(-1), found.slice(-2)].find(changeNothing)?.length ?? 0;
  }
  return found;
}
