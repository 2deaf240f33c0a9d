"""Refit the editor's two models in spacy_smerti/tasks/coefficients.json. Do so after a new adapter is shipped.

    python editor/calibrate.py [--only stale_word keep] [--assets FOLDER] [--requests FILE]

`stale_word` weighs the editor's two judgements of a word, and is fitted on calibration.txt. `keep` is the score, and is
fitted on outputs.jsonl. It prints how often results of each score were kept, by five-fold cross-validation.
"""

import argparse
import json
from itertools import islice
from pathlib import Path

import numpy
import spacy
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from spacy_smerti.core.candidates import Candidate, Request
from spacy_smerti.core.diffing import differences
from spacy_smerti.core.edits import Edit
from spacy_smerti.core.settings import Settings
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.english.words.strings import tidy
from spacy_smerti.models.causal_lm import CausalLM
from spacy_smerti.models.editor import Response
from spacy_smerti.pipeline.defaults import SMALL_LM
from spacy_smerti.tasks import fitted
from spacy_smerti.tasks.exchange.prompt import asking, naming
from spacy_smerti.tasks.exchange.reading import describe_judgement, editor_of
from spacy_smerti.tasks.exchange.score import describe_results
from spacy_smerti.tasks.pieces import END
from spacy_smerti.training.editor.cases import public_texts, read_cases
from spacy_smerti.training.editor.lessons import pieces_of
from spacy_smerti.training.open_corpora import FOLDER

HERE = Path(__file__).parent
# Three coefficients need no more.
N_TEXTS = 130


def stale_word(editor, public):
    texts = islice(read_cases(HERE / "calibration.txt", public), N_TEXTS)
    pairs = [pair for pairs in texts for pair in pairs if pair.old]
    asked = [Response(asking(tidy(p.text), p.entity), (naming(tidy(p.old)), *pieces_of(p.swapped), END)) for p in pairs]
    for pair, (_, *judgements) in zip(pairs, editor.read(asked), strict=True):
        pieces = pieces_of(pair.swapped)
        stale = {index for change in differences(pieces, pieces_of(pair.replaced)) for index in change.old}
        for index, piece in enumerate(pieces):
            if piece[-1].isalpha():
                yield describe_judgement(judgements[index]), index in stale


def keep(editor, public):
    rows = [json.loads(line) for line in (HERE / "outputs.jsonl").read_text("utf-8").splitlines()]
    nlp = spacy.load("en_core_web_sm")
    texts = read_texts(list(nlp.pipe(public[row["text"]] for row in rows)), None, nlp.pipe)
    results = [
        (Request(text, Settings(), row["entity"]), candidate(row)) for text, row in zip(texts, rows, strict=True)
    ]
    return zip(describe_results(results, editor), (row["keep"] for row in rows), strict=True)


def candidate(row):
    edits, mentions = [Edit(*edit) for edit in row["edits"]], [tuple(mention) for mention in row["mentions"]]
    return Candidate(edits, original=tuple(row["original"]), mentions=mentions, is_named=row["is_named"])


def fit(name, examples):
    features, labels = zip(*examples, strict=True)
    table, labels = DictVectorizer(sparse=False), numpy.array(labels)
    values = table.fit_transform(features)
    model = LogisticRegression().fit(values, labels)
    weights = zip([*table.feature_names_, "bias"], [*model.coef_[0], *model.intercept_], strict=True)
    fitted.COEFFICIENTS[name] = {feature: round(float(weight), 3) for feature, weight in weights}
    Path(fitted.__file__).with_name("coefficients.json").write_text(json.dumps(fitted.COEFFICIENTS, indent=1) + "\n")
    fifths = (5 * cross_val_predict(model, values, labels, method="predict_proba")[:, 1]).astype(int)
    for fifth in sorted(set(fifths)):
        own = labels[fifths == fifth]
        print(f"{name}, from {fifth / 5} to {(fifth + 1) / 5}: {own.sum()} of {len(own)}")


def main():
    stages = {"stale_word": stale_word, "keep": keep}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=stages, default=list(stages))
    parser.add_argument("--assets", type=Path, default=FOLDER)
    parser.add_argument("--requests", type=Path, default=FOLDER / "data_full.json")
    arguments = parser.parse_args()
    editor, public = editor_of(CausalLM(SMALL_LM)), public_texts(arguments.assets, arguments.requests)
    for name in arguments.only:
        fit(name, stages[name](editor, public))


if __name__ == "__main__":
    main()
