"""Refit the scores of swaps, gender and tense in spacy_smerti/tasks/coefficients.json.

    python tuning/certainties.py GAP GENDER [--only swaps gender tense] [--assets FOLDER]

GAP is its development set. GENDER is JSONL from MT-GenEval's: `text`, `target`, and the `equals` that people wrote.
The labels are a model's, and name a text by its key. swaps.jsonl has where the words start that must follow a swap in
200 of GAP's paragraphs. gender.txt and tense.txt say whether a result is right, for sentences of those two and of the
open reviews. It prints how often results of each score were right, by five-fold cross-validation.
"""

import argparse
import json
import re
from pathlib import Path

import numpy
import spacy
from fitting import FOLDS, as_yes_or_no, fit_choice, fit_risks

from spacy_smerti.core.edits import splice
from spacy_smerti.core.swaps import Swap
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.models.causal_lm import CausalLM
from spacy_smerti.pipeline.defaults import SMALL_LM
from spacy_smerti.tasks import fitted
from spacy_smerti.tasks.gender import gender_engine
from spacy_smerti.tasks.swaps import settling
from spacy_smerti.tasks.swaps.referents import read_referents, reader_among
from spacy_smerti.tasks.swaps.swapping import swap_named
from spacy_smerti.tasks.tense import retensing
from spacy_smerti.tasks.tense.tense_engine import retense
from spacy_smerti.training.editor.cases import gap_texts, text_key
from spacy_smerti.training.open_corpora import FOLDER, read_open_corpus

HERE = Path(__file__).parent
STAGES = ("swaps", "gender", "tense")
SENTENCE_BREAK = re.compile(r"(?<=[a-z]{3}\.) (?=[A-Z])")
BANDS = (0, 0.5, 0.8, 0.9, 1.01)
# What grammar may change beside a swapped word.
REPAIRS = ("", "a", "an", "the", "s", ".")


def rows_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def parsed(strings) -> list:
    nlp = spacy.load("en_core_web_sm")
    return read_texts(list(nlp.pipe(strings)), None, nlp.pipe)


def refit_swaps(paragraphs: dict[str, str]) -> None:
    """First how the model's reading and the rule's guess are weighed, and then the score of what comes of that."""
    rows, model = rows_of(HERE / "swaps.jsonl"), CausalLM(SMALL_LM)
    texts = parsed(paragraphs[row["text"]] for row in rows)
    first = [
        swap_named(text, [Swap(text.string[slice(*row["old"])], row["new"], row["pronouns"], row["old"][0])])
        for text, row in zip(texts, rows, strict=True)
    ]
    asked = [
        (text, doubt, (doubt.named_at if doubt.kind == "full_name" else doubt.where)[0] in row["follows"])
        for text, candidate, row in zip(texts, first, rows, strict=True)
        for doubt in candidate.doubts
        if doubt.answers
    ]
    read = read_referents([(text, doubt) for text, doubt, _ in asked], reader_among([model]))
    guesses = [(settling.describe_guess(doubt), follows) for _, doubt, follows in asked]
    readings = [
        (settling.describe_reading(d, odds), follows) for (_, d, follows), odds in zip(asked, read, strict=True)
    ]
    for name, examples in (("referent_by_rule", guesses), ("referent", readings)):
        names = sorted({name for features, _ in examples for name in features})
        fitted.COEFFICIENTS[name] = fit_choice(as_yes_or_no([examples]), names)
        n_right = sum((fitted.weigh(name, features) > 0) == follows for features, follows in examples)
        print(f"{name}: {n_right} of {len(examples)} words")
    results = zip(texts, settling.weighed(texts, first, [model]), rows, strict=True)
    made = [(text, *result, row) for text, result, row in results if result[0].status == "ok"]
    refit("swap", [(settling.risks(each, odds), is_right(text, each, row)) for text, each, odds, row in made])


def is_right(text, candidate, row: dict) -> bool:
    """Every word that must follow has changed, and no other word for a person."""
    free = {row["old"][0], *row["follows"], *row.get("either", ())}
    changed = [
        edit for edit in candidate.edits if text.string[edit.start : edit.end].strip(" '").lower() not in REPAIRS
    ]
    is_complete = all(any(edit.start <= start < edit.end for edit in changed) for start in row["follows"])
    return is_complete and all(any(edit.start <= start < edit.end for start in free) for edit in changed)


def labelled(file: str, strings: dict[str, str]) -> list[tuple]:
    """Each line's text, its request, the key of the result that was read, and whether that was right."""
    lines = [line.split() for line in (HERE / file).read_text("utf-8").splitlines()]
    texts = parsed(strings[key] for key, *_ in lines)
    return [(text, *line[1:3], line[3] == "right") for text, line in zip(texts, lines, strict=True)]


def refit_gender(rows: list[dict], strings: dict[str, str]) -> None:
    """A result is right if people wrote the same, or if it is labelled so: "Ms" for their "Mrs"."""
    labels = labelled("gender.txt", strings)
    verdicts = {result: is_right for _, _, result, is_right in labels}
    cases = [
        (text, row["target"], row["equals"]) for text, row in zip(parsed(r["text"] for r in rows), rows, strict=True)
    ]
    cases += [(text, target, None) for text, target, _, _ in labels if target != "as_people"]
    examples = []
    for text, target, equals in cases:
        keep_names = equals is not None
        if edits := gender_engine.regender(text, target, keep_names=keep_names).edits:
            new, rulings = splice(text.string, edits), gender_engine.rulings_for(text, target, keep_names=keep_names)
            if keep_names or text_key(new) in verdicts:
                examples.append((gender_engine.risks(rulings), new == equals or verdicts.get(text_key(new), False)))
    refit("gender", examples)


def refit_tense(strings: dict[str, str]) -> None:
    examples = [
        (retensing.risks(retensing.in_tense(text, tense)), is_right)
        for text, tense, result, is_right in labelled("tense.txt", strings)
        if text_key(splice(text.string, retense(text, tense).edits)) == result
    ]
    refit("tense", examples)


def refit(model: str, examples: list[tuple[dict, bool]]) -> None:
    names = ["bias", *sorted({name for risks, _ in examples for name in risks})]
    values = numpy.array([[risks.get(name, name == "bias") for name in names] for risks, _ in examples], dtype=float)
    right, folds = numpy.array([label for _, label in examples]), numpy.arange(len(examples)) % FOLDS
    costs = numpy.array([fit_risks(values[folds != fold], right[folds != fold]) for fold in range(FOLDS)])
    bands = numpy.digitize(numpy.exp(-(values * costs[folds]).sum(1)), BANDS)
    for band in sorted(set(bands)):
        print(f"{model}, from {BANDS[band - 1]}: {right[bands == band].sum()} of {(bands == band).sum()}")
    fitted.COEFFICIENTS[model] = dict(zip(names, fit_risks(values, right).round(4).tolist(), strict=True))
    Path(fitted.__file__).with_name("coefficients.json").write_text(json.dumps(fitted.COEFFICIENTS, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("gap", type=Path)
    parser.add_argument("gender", type=Path)
    parser.add_argument("--only", nargs="+", choices=STAGES, default=STAGES)
    parser.add_argument("--assets", type=Path, default=FOLDER)
    arguments = parser.parse_args()
    paragraphs, rows = gap_texts(arguments.gap), rows_of(arguments.gender)
    if "swaps" in arguments.only:
        refit_swaps(paragraphs)
    sentences = [each for paragraph in paragraphs.values() for each in SENTENCE_BREAK.split(paragraph)]
    strings = {text_key(string): string for string in [*sentences, *(row["text"] for row in rows)]}
    if "gender" in arguments.only:
        refit_gender(rows, strings)
    if "tense" in arguments.only:
        reviews = (each for name in ("cebab", "product_reviews") for each in read_open_corpus(name, arguments.assets))
        refit_tense(strings | {text_key(each.text): each.text for each in reviews})


if __name__ == "__main__":
    main()
