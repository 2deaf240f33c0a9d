"""Refit the two models of a flip in spacy_smerti/tasks/coefficients.json. Do so after a new adapter is shipped.

    python editor/calibrate_flips.py [--only wording flip] [--assets FOLDER] [--films FILE]

Both are fitted on flip_outputs.jsonl. `wording` chooses among a sentence's wordings, and `flip` is the score. It prints
how often results of each score were kept, by five-fold cross-validation.
"""

import argparse
import json
from itertools import product
from pathlib import Path

import spacy
from calibrate import fit

from spacy_smerti.core.candidates import Candidate, Request
from spacy_smerti.core.edits import Edit
from spacy_smerti.core.settings import Settings
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.tasks.sentiment.by_editor.flip_score import describe_results, wordings_of
from spacy_smerti.training.editor.cases import named_text
from spacy_smerti.training.editor.flip_cases import public_reviews
from spacy_smerti.training.open_corpora import FOLDER


def edits_of(stored):
    return [Edit(*edit) for edit in stored]


def wording(row, request, plan):
    """What sets each right wording apart from each wrong one of its sentence, and the reverse."""
    result = wordings_of(request, Candidate(edits_of(row["edits"])), plan.models)
    for start, *groups in row["sentences"]:
        (own,) = (each for each in result if each.sentence.span.start_char == start)
        versions = [[own._replace(sentence=own.sentence._replace(edits=edits_of(e))) for e in g] for g in groups]
        for right, wrong in product(*(plan.engine.readers.describe(group, plan.models) for group in versions)):
            for sign in (1, -1):
                yield {name: sign * (right.get(name, 0) - wrong.get(name, 0)) for name in right | wrong}, sign > 0


def flip(row, request, plan):
    (features,) = describe_results([(request, Candidate(edits_of(row["edits"])))], plan.engine.readers, plan.models)
    yield features, row["keep"]


def main():
    stages = {"wording": wording, "flip": flip}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=stages, default=list(stages))
    parser.add_argument("--assets", type=Path, default=FOLDER)
    parser.add_argument("--films", type=Path, default=FOLDER / "train_paired.tsv")
    arguments = parser.parse_args()
    public, nlp = public_reviews(arguments.assets, arguments.films), spacy.load("en_core_web_sm")
    rows = list(map(json.loads, Path(__file__).with_name("flip_outputs.jsonl").read_text("utf-8").splitlines()))
    texts = read_texts(list(nlp.pipe(named_text(row["text"], public) for row in rows)), None, nlp.pipe)
    rewriter = nlp.add_pipe("attribute_rewriter")
    rewriter.load_models(target="positive")
    plan, examples = rewriter.plan(rewriter.settings), {name: [] for name in arguments.only}
    for row, text in zip(rows, texts, strict=True):
        for name, own in examples.items():
            own += stages[name](
                row, Request(text, Settings(aspect=row["aspect"]), rewriter.check_target(row["target"])), plan
            )
    for name, own in examples.items():
        fit(name, own)


if __name__ == "__main__":
    main()
