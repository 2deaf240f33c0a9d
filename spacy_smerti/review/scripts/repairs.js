// Which edits were made only for another's sake, and so go when it is undone. No result records that: their words tell.

const ARTICLES = /^(an?|the|some)?\|(an?|the|some)?$/;
const PREPOSITIONS = /^(at|by|for|from|in|into|of|on|onto|to|with|\|)+$/;
// What can stand only after a negation.
const LICENSED = /^(any\w*|ever|yet|either|even|at all|n?or|whatsoever|any longer)\|/;
const NEGATION = /\b(not|no|never|nothing|none|hardly|cannot)\b|n['’]t/;
const AGREEING = ["is are", "was were", "has have", "does do", "it they them", "its their", "this these", "that those"];

// `edit` and what it called for, as the "s" of "Five stars" or the "n" of "an onion".
function withRepairs(text, edits, edit) {
  const characters = Array.from(text);
  const between = (start, end) => splice(characters, [], start, end);
  const sides = (each) => [between(each.start, each.end), each.text].map((words) => words.trim().toLowerCase());
  const reads = (each, pattern) => pattern.test(sides(each).join("|"));
  const gainsOrLoses = (each, pattern) => sides(each).filter((words) => pattern.test(words)).length === 1;
  const touch = (first, second) => first && second && /^[\s"“'‘(*_]*$/.test(between(first.end, second.start));
  const agrees = (each) =>
    AGREEING.some((forms) => sides(each).every((words) => forms.split(" ").includes(words.replace(/n['’]t$/, ""))));
  const isInflected = (each) => reads(each, /^(\w+)\|\1e?s$|^(\w+)e?s\|\2$|^(\w+)(y\|\3ies|ies\|\3y)$/);
  const setsNumber = (each) =>
    each.kind === "entity" || (!agrees(each) && (gainsOrLoses(each, /[^s]s$/) || gainsOrLoses(each, /^(1|one)$/)));

  function causeOf(repair, place) {
    const [previous, next] = [edits[place - 1], edits[place + 1]];
    const earlier = (test) => {
      const found = edits.slice(0, place).findLast((each) => each.kind !== "grammar" && test(each));
      return found && !/[.!?]\s|\n/.test(between(found.end, repair.start)) ? found : null;
    };
    if (reads(repair, ARTICLES)) return touch(repair, next) && next;
    // The same word: only its capital has moved.
    if (new Set(sides(repair)).size === 1) return touch(previous, repair) && previous;
    if (reads(repair, LICENSED)) return earlier((each) => gainsOrLoses(each, NEGATION));
    if (agrees(repair) || isInflected(repair)) return earlier(setsNumber);
    if (reads(repair, PREPOSITIONS)) return touch(previous, repair) ? previous : touch(repair, next) && next;
  }
  return edits.filter((each, place) => each === edit || (each.kind !== "entity" && causeOf(each, place) === edit));
}
