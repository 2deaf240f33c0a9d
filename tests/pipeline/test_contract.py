"""The components take engines and judges from outside the package, and follow spaCy's contract for a pipe."""

import copy
import re
from dataclasses import dataclass, replace

import pytest
import spacy
import srsly
from spacy.tokens import DocBin, Span
from spacy.util import raise_error

from spacy_smerti import Candidate, Edit, SmertiError
from spacy_smerti.cli import main

pytestmark = pytest.mark.filterwarnings("ignore:.*no tagger")


@spacy.registry.misc("tests.Swapper.v1")
@dataclass
class Swapper:
    """Offers the goal in the place of each of `words`, one candidate for each."""

    words: list[str]
    kind: str = "entity"
    needs = ()

    def propose(self, requests, models):
        return [list(self.candidates(request.text.string, request.goal)) for request in requests]

    def candidates(self, text, goal):
        if "poison" in text:
            raise RuntimeError("poisoned")
        for match in re.finditer("|".join(self.words), text):
            yield Candidate([Edit(*match.span(), goal, self.kind)], original=match.span(), mentions=[match.span()])


@spacy.registry.misc("tests.Marker.v1")
@dataclass
class Marker:
    """Scores a candidate by the word that it replaces."""

    scores: dict[str, float]
    needs = ()

    def score(self, requests, candidates, models):
        return [
            [self.scores[request.text.string[slice(*candidate.original)]] for candidate in group]
            for request, group in zip(requests, candidates, strict=True)
        ]


TEXT = "Ann had soup, pizza and cake in Rome."
WITH_SUSHI = {word: TEXT.replace(word, "sushi") for word in ("soup", "pizza", "cake")}
ENGINE = {"@misc": "tests.Swapper.v1", "words": ["soup", "pizza", "cake"]}
JUDGE = {"@misc": "tests.Marker.v1", "scores": {"soup": 0.25, "pizza": 0.75, "cake": 0.5}}


def pipeline(factory, config):
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config=copy.deepcopy(config))
    return nlp


@pytest.fixture
def exchanger(tiny_config):
    return lambda **config: pipeline("smerti", {**tiny_config, "entity": "sushi", "engine": ENGINE, **config})


@pytest.fixture(scope="module")
def classifier(tiny_model, tmp_path_factory):
    from transformers import AutoTokenizer, BertForSequenceClassification

    folder = tmp_path_factory.mktemp("classifier")
    BertForSequenceClassification.from_pretrained(tiny_model, id2label={0: "tea", 1: "rice"}).save_pretrained(folder)
    AutoTokenizer.from_pretrained(tiny_model).save_pretrained(folder)
    return folder


@pytest.fixture
def rewriter(classifier, tiny_model):
    """The engine writes, and the model still says which targets there are."""
    model = {"classifier": str(classifier), "language_model": str(tiny_model)}
    defaults = {"target": "rice", "model": model, "engine": {**ENGINE, "kind": "fill"}}
    return lambda **config: pipeline("attribute_rewriter", defaults | config)


def run_job(nlp, folder, *arguments):
    nlp.to_disk(folder / "pipeline")
    srsly.write_jsonl(folder / "in.jsonl", [{"text": text} for text in (TEXT, "Nothing here.", "poison", "A cake.")])
    files = ["--input", folder / "in.jsonl", "--output", folder / "out.jsonl", "--pipeline", folder / "pipeline"]
    assert main([*arguments, *map(str, files)]) == 0
    return list(srsly.read_jsonl(folder / "out.jsonl"))


def through_a_docbin(doc):
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin(store_user_data=True).from_bytes(stored).get_docs(doc.vocab))


def scored(doc):
    return [(variant.text, variant.score) for variant in doc._.exchange.variants]


def test_an_outside_engine_gives_edits_and_a_doc_with_the_labels(exchanger):
    nlp = exchanger(entity="ice cream")
    doc = nlp.make_doc(TEXT)
    doc.ents = [Span(doc, 2, 3, "FOOD"), Span(doc, 8, 9, "GPE")]
    exchange = nlp(doc)._.exchange
    assert (exchange.status, exchange.original.text, exchange.score) == ("ok", "soup", None)
    assert exchange.edits == [Edit(8, 12, "ice cream", "entity")]
    new = exchange.to_doc()
    assert new.text == doc._.replaced == "Ann had ice cream, pizza and cake in Rome."
    assert [(ent.text, ent.label_) for ent in new.ents] == [("ice cream", "FOOD"), ("Rome", "GPE")]


def test_an_outside_engine_runs_a_file_job(exchanger, tmp_path):
    rows = run_job(exchanger(), tmp_path, "replace", "--entity", "rice")
    assert [(row["replaced"], row["original"], row["status"]) for row in rows] == [
        ("Ann had rice, pizza and cake in Rome.", "soup", "ok"),
        ("Nothing here.", None, "no_candidate"),
        ("poison", None, "error"),
        ("A rice.", "cake", "ok"),
    ]
    assert rows[0]["edits"] == [{"start": 8, "end": 12, "text": "rice", "kind": "entity"}]


def test_an_outside_engine_rewrites_a_doc_and_a_file(rewriter, tmp_path):
    nlp = rewriter()
    doc = nlp.make_doc("A cake.")
    doc.cats = {"tea": 1.0, "rice": 0.0}
    rewrite = nlp(doc)._.rewrite
    assert rewrite.edits == [Edit(2, 6, "rice", "fill")]
    assert (rewrite.to_doc().text, rewrite.to_doc().cats) == ("A rice.", {"tea": 0.0, "rice": 1.0})
    rows = run_job(nlp, tmp_path, "rewrite", "--to", "tea")
    assert [row["status"] for row in rows] == ["ok", "not_turned", "error", "ok"]
    assert rows[-1]["rewritten"] == "A tea."


def test_an_outside_judge_ranks_the_candidates_and_scores_each_variant(exchanger):
    assert scored(exchanger(n_variants=2)(TEXT)) == [(WITH_SUSHI["soup"], None), (WITH_SUSHI["pizza"], None)]
    doc = exchanger(judge=JUDGE, n_variants=3)(TEXT)
    assert scored(doc) == [(WITH_SUSHI["pizza"], 0.75), (WITH_SUSHI["cake"], 0.5), (WITH_SUSHI["soup"], 0.25)]
    assert (doc._.replaced, doc._.exchange.score) == (WITH_SUSHI["pizza"], 0.75)
    assert scored(exchanger(judge=JUDGE)(TEXT)) == [(WITH_SUSHI["pizza"], 0.75)]


def test_an_outside_judge_picks_and_scores_a_rewrite(rewriter):
    doc = rewriter(judge=JUDGE)(TEXT)
    doc._.rewrite = replace(doc._.rewrite, target="tea")
    for each in (doc, through_a_docbin(doc)):
        assert (each._.rewritten, each._.rewrite.score) == (TEXT.replace("pizza", "rice"), 0.75)


def test_min_score_drops_variants_and_then_gives_no_fit_with_the_best_score(exchanger):
    nlp = exchanger(judge=JUDGE, n_variants=3, min_score=0.5)
    assert scored(nlp(TEXT)) == [(WITH_SUSHI["pizza"], 0.75), (WITH_SUSHI["cake"], 0.5)]
    doc = nlp(TEXT, component_cfg={"smerti": {"min_score": 0.8}})
    assert (doc._.exchange.status, doc._.exchange.edits) == ("no_fit", [])
    assert scored(doc) == scored(through_a_docbin(doc)) == [(TEXT, 0.75)]


def test_scores_survive_a_docbin_and_replace(exchanger):
    doc = exchanger(judge=JUDGE, n_variants=3)(TEXT)
    before = scored(doc)
    assert [score for _, score in before] == [0.75, 0.5, 0.25]
    assert scored(through_a_docbin(doc)) == before
    doc._.exchange = replace(doc._.exchange, gaps=[(0, 3)])
    assert scored(doc) == before
    doc._.exchange = replace(doc._.exchange, alternatives=doc._.exchange.alternatives[:1])
    assert scored(doc) == before[:2]


def test_a_candidate_that_touches_protected_text_is_dropped(exchanger, rewriter):
    nlp = exchanger(judge=JUDGE, n_variants=3, protect={"words": ["PIZZA"]})
    assert nlp(TEXT)._.variants == [WITH_SUSHI["cake"], WITH_SUSHI["soup"]]
    for text in ("A pizza.", "See https://example.com/soup"):
        assert (nlp(text)._.replaced, nlp(text)._.exchange.status) == (text, "no_candidate")
    assert rewriter(protect={"words": ["soup"]})(TEXT)._.rewritten == TEXT.replace("pizza", "rice")


@pytest.mark.parametrize(("make", "extension"), [("exchanger", "exchange"), ("rewriter", "rewrite")])
def test_predict_leaves_the_doc_alone_and_set_annotations_stores(request, make, extension):
    nlp = request.getfixturevalue(make)()
    pipe, docs = nlp.pipeline[0][1], [nlp.make_doc(TEXT), nlp.make_doc("Nothing here.")]
    before = [doc.to_bytes() for doc in docs]
    results = pipe.predict(docs)
    assert [len(result.edits) for result in results] == [1, 0]
    assert [doc.to_bytes() for doc in docs] == before
    assert [doc._.get(extension) for doc in docs] == [None, None]
    pipe.set_annotations(docs, results)
    for doc, result in zip(docs, results, strict=True):
        assert (doc._.get(extension).text, doc._.get(extension).status) == (result.text, result.status)


def test_by_default_a_failing_text_is_logged_and_gets_the_status_error(exchanger, caplog):
    docs = list(exchanger().pipe([TEXT, "poison", TEXT]))
    assert [doc._.exchange.status for doc in docs] == ["ok", "error", "ok"]
    assert [str(record.exc_info[1]) for record in caplog.records if record.name == "spacy_smerti"] == ["poisoned"]


def test_the_pipelines_error_handler_is_honoured(exchanger):
    nlp, calls = exchanger(), []
    nlp.set_error_handler(lambda name, pipe, docs, error: calls.append((name, pipe, docs, str(error))))
    docs = [*nlp.pipe([TEXT, "poison", TEXT]), nlp("poison")]
    assert [doc._.exchange.status for doc in docs] == ["ok", "error", "ok", "error"]
    assert calls == [("smerti", nlp.get_pipe("smerti"), [doc], "poisoned") for doc in docs[1::2]]
    nlp.set_error_handler(raise_error)
    with pytest.raises(RuntimeError, match="poisoned"):
        nlp("poison")
    with pytest.raises(RuntimeError, match="poisoned"):
        list(nlp.pipe([TEXT, "poison"]))


@pytest.mark.parametrize("medium", ["disk", "bytes"])
@pytest.mark.parametrize("when", ["saving", "loading", "never"])
def test_an_excluded_model_is_neither_saved_nor_loaded(exchanger, tiny_config, tmp_path, medium, when):
    saving, loading = (["encoder"] if when == step else [] for step in ("saving", "loading"))
    source = exchanger(engine=None, preset="fast").get_pipe("smerti")
    absent = {block: {"name": str(tmp_path)} for block in tiny_config if block != "min_score"}
    pipe = exchanger(engine=None, preset="fast", **absent).get_pipe("smerti")
    if medium == "disk":
        source.to_disk(tmp_path / "saved", exclude=saving)
        assert (tmp_path / "saved" / "encoder").exists() == (when != "saving")
        pipe.from_disk(tmp_path / "saved", exclude=loading)
    else:
        pipe.from_bytes(source.to_bytes(exclude=saving), exclude=loading)
    assert pipe.model.to_bytes() == source.model.to_bytes()
    if when == "never":
        assert pipe.models["encoder"].load().fingerprint() == source.models["encoder"].load().fingerprint()
    else:
        with pytest.raises(SmertiError, match="Can't load the model"):
            pipe.models["encoder"].load()


def test_a_component_is_sourced_from_another_pipeline_and_saved_with_the_new_one(exchanger, rewriter, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("smerti", name="swap", source=exchanger(judge=JUDGE))
    nlp.add_pipe("attribute_rewriter", source=rewriter())
    nlp.to_disk(tmp_path)
    for each in (nlp, spacy.load(tmp_path)):
        doc = each(TEXT)
        assert scored(doc) == [(WITH_SUSHI["pizza"], 0.75)]
        assert doc._.rewritten == TEXT.replace("soup", "rice")
        assert doc._.exchange.to_doc().vocab is each.vocab


def test_a_bad_request_goes_to_the_error_handler_and_costs_only_its_text(rewriter):
    nlp, errors = rewriter(), []
    docs = [nlp.make_doc("A cake.") for _ in range(2)]
    docs[0]._.target_attribute = "coffee"
    with pytest.raises(SmertiError, match="knows no target"):
        list(nlp.pipe(docs))
    nlp.set_error_handler(lambda name, pipe, docs, error: errors.append(error))
    assert [doc._.rewrite.status for doc in nlp.pipe(docs)] == ["error", "ok"]
    assert len(errors) == 1


def test_a_part_of_a_doc_does_not_take_the_result_of_the_whole(exchanger, rewriter):
    doc = rewriter().pipeline[0][1](exchanger()(f"{TEXT} My bus drove us home in the rain."))
    part, whole = (span.as_doc(copy_user_data=True) for span in (doc[10:], doc[:]))
    assert (part._.exchange, part._.rewrite) == (None, None)
    assert part._.replaced == part._.rewritten == "My bus drove us home in the rain."
    assert (whole._.replaced, whole._.rewritten) == (doc._.replaced, doc._.rewritten) != (doc.text, doc.text)


@spacy.registry.misc("tests.TagReader.v1")
class TagReader:
    """Writes the tags that it is shown."""

    needs = ()

    def propose(self, requests, models):
        return [[Candidate([Edit(0, len(r.text.string), " ".join(r.text.tags), "entity")])] for r in requests]


def test_a_sourced_component_parses_headlines_with_the_pipeline_that_it_runs_in(exchanger, tiny_config):
    headline, engine = "Local Pizza Shop Wins Award For Its Crust", {"@misc": "tests.TagReader.v1"}
    old = spacy.load("en_core_web_sm")
    old.add_pipe("smerti", config={**tiny_config, "entity": "sushi", "engine": engine})
    expected = old(headline)._.replaced
    assert "VBZ" in expected

    blank = spacy.blank("en")
    blank.add_pipe("smerti", source=old)
    assert old(headline)._.replaced == expected
    old.remove_pipe("smerti")
    old.add_pipe("smerti", source=exchanger(engine=engine))
    assert old(headline)._.replaced == expected
