import json
from pathlib import Path

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_smerti import SmertiError
from spacy_smerti.jobs.task_kinds import STEPS

CASES = [json.loads(line) for line in (Path(__file__).parents[2] / "cases/swaps.jsonl").open(encoding="utf-8")]
HARD = [json.loads(line) for line in (Path(__file__).parents[2] / "cases/swaps_hard.jsonl").open(encoding="utf-8")]
# Only the judge can tell these.
DOUBTFUL = ("Mrs. Patel said", "Lisa told Tom", "Ben likes Kate", "She left Italy")
AISHA = [{"old": "John", "new": "Aisha", "pronouns": "she"}, {"old": "American", "new": "Pakistani"}]
JOHN = "John is an American engineer, and he likes his work. John sings."


@pytest.mark.parametrize("case", [c for c in CASES if not c["text"].startswith(DOUBTFUL)], ids=lambda c: c["text"][:30])
def test_rules(swap, case):
    assert swap(case["text"], case["swaps"]).text == case["equals"]


MISPARSED = pytest.mark.xfail(reason='The parser reads "the U.S. rise" as one noun phrase.', strict=True)


@pytest.mark.parametrize(
    "case",
    [pytest.param(case, marks=[MISPARSED] * ("U.S. rise" in case["text"]), id=case["about"]) for case in HARD],
)
def test_hard_cases(swap, case):
    swaps = case.get("swaps") or {case["instead_of"]: case["entity"]}
    assert swap(case["text"], swaps).text in case.get("accept", [case.get("equals")])


@pytest.mark.parametrize(
    ("text", "swaps", "new"),
    [
        ("He isn't late, and he's lost his hat.", {"he": "I"}, "I am not late, and I've lost my hat."),
        ("We love the US, and it loves us.", {"we": "they"}, "They love the US, and it loves them."),
        ("I'm late. I was ill.", {"I": "we"}, "We're late. We were ill."),
        ("Mr. Cole works here. I like Cole's dog.", {"Cole": "they"}, "They work here. I like their dog."),
        ("She said she lost her hat.", {"she": "the nurse"}, "The nurse said the nurse lost her hat."),
        ("A French cook made French toast.", {"French": "Greek"}, "A Greek cook made French toast."),
        (
            "Ann met Mr. Lee on 2021-03-14, or 14 Mar 2021.",
            {"2021-03-14": "2022-06-09"},
            "Ann met Mr. Lee on 2022-06-09, or 9 Jun 2022.",
        ),
        ("In January, Jan left.", {"January": "March"}, "In March, Jan left."),
    ],
)
def test_more_of_those_kinds(swap, text, swaps, new):
    assert swap(text, swaps).text == new


def test_a_fact_that_the_country_data_lacks_lowers_the_certainty(swap):
    known, unknown = (swap("He moved to Italy and lives in Rome.", {"Italy": new}) for new in ("Wales", "Catalonia"))
    assert (known.text, known.certainty) == ("He moved to Wales and lives in Cardiff.", 1)
    assert unknown.certainty <= 0.5


def test_the_judge_overrules_a_rule(swap_all, nlp):
    cases = [case for case in CASES if case["text"].startswith(DOUBTFUL)]
    results = swap_all([(case["text"], case["swaps"]) for case in cases], nlp, preset="default")
    assert [result.text for result in results] == [case["equals"] for case in cases]


def test_doubt_lowers_the_score(swap, nlp):
    swaps = [{"old": "Anna", "new": "Omar", "pronouns": "he"}]
    plain, doubtful = (
        swap(text, swaps, pipeline=nlp, preset="default", mask_rate=0.4)
        for text in ("Anna said that she was late.", "Anna told Lisa that she was late.")
    )
    assert plain.score > 0.95 > doubtful.score


def test_fast_loads_no_judge(swap, tiny_config):
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("smerti", config=tiny_config | {"judge": tiny_config["judge"] | {"name": "/no/such/model"}})
    result = swap("She gave her flowers.", {"she": "he"}, pipeline=nlp)
    assert (result.status, result.score) == ("ok", None)


@pytest.mark.parametrize("case", [c for c in CASES if len(c["swaps"]) == 1 and len(c["swaps"][0]) == 2][::4])
def test_instead_of_takes_the_same_care(exchange, tiny_nlp, case):
    ((old, new),) = map(dict.values, case["swaps"])
    assert exchange(case["text"], new, old, tiny_nlp, preset="fast", mask_rate=0)._.replaced == case["equals"]


def test_a_chosen_entity_takes_the_same_care(exchange):
    doc = exchange("Nora Quill resigned. Quill was tired.", "Greta Voss", preset="fast")
    assert doc._.replaced == "Greta Voss resigned. Voss was tired."


def test_swaps_are_listed_and_stored(swap):
    doc = swap(JOHN, AISHA).doc
    (stored,) = DocBin().from_bytes(DocBin(docs=[doc], store_user_data=True).to_bytes()).get_docs(doc.vocab)
    exchange = stored._.exchange
    assert [(s.old, s.new, s.pronouns, [m.text for m in s.mentions]) for s in exchange.swaps] == [
        ("John", "Aisha", "she", ["John", "John"]),
        ("American", "Pakistani", None, ["American"]),
    ]
    assert (exchange.entity, exchange.original.text, exchange.mentions) == ("Aisha", "John", exchange.swaps[0].mentions)
    assert stored._.swaps == AISHA


def test_spans_tell_like_words_apart(tiny_nlp):
    doc = tiny_nlp.make_doc("Washington flew to Washington.")
    doc._.swaps = {doc[:1]: "Lincoln", doc[3:4]: "Denver"}
    assert tiny_nlp(doc, component_cfg={"smerti": {"preset": "fast"}})._.replaced == "Lincoln flew to Denver."


def test_three_steps_give_what_one_does(swap, tiny_nlp, tiny_config):
    nlp = spacy.load("en_core_web_sm")
    for step in STEPS:
        blocks = nlp.get_factory_meta(step).default_config
        nlp.add_pipe(step, config={name: block for name, block in tiny_config.items() if name in blocks})
    doc = nlp.make_doc("John told Tom that he was late.")
    doc._.swaps = AISHA[:1]
    stepped, whole = nlp(doc)._.exchange, swap(doc.text, AISHA[:1], preset="default", mask_rate=0.4)
    assert (stepped.text, stepped.score) == (whole.text, whole.score)


def test_one_missing_swap_changes_nothing(swap):
    result = swap(JOHN, [*AISHA, {"old": "Peru", "new": "Chile"}])
    assert (result.status, result.text, len(result.swaps)) == ("not_found", JOHN, 3)


def test_a_configured_entity_gives_way(swap):
    assert swap("I like tea.", {"tea": "juice"}, entity="pizza").text == "I like juice."


def test_protected_words_stay(swap):
    protect = {"words": ["his work", "kim@example.org"]}
    assert "she likes his work" in swap(JOHN, AISHA, protect=protect).text
    assert swap("Ask kim@example.org", {"kim@example.org": "Pat"}, protect=protect).status == "not_found"


def test_without_a_parser(swap, tiny_config):
    nlp = spacy.blank("en")
    nlp.add_pipe("smerti", config=tiny_config)
    with pytest.warns(UserWarning, match="no tagger or parser"):
        assert (
            swap(JOHN, AISHA, pipeline=nlp).text
            == "Aisha is a Pakistani engineer, and she likes her work. Aisha sings."
        )


@pytest.mark.parametrize(
    ("swaps", "message"),
    [
        ("John=Aisha", "swaps is 'John=Aisha'"),
        ([{"old": "John"}], "'John'.* needs"),
        ([{"old": "John", "new": "Ann", "gender": "she"}], "'gender'.* needs"),
        ({"John": " "}, "'John'.* a word or a phrase"),
        ({"John": 3}, "'John'.* a word or a phrase"),
        ({"John": "x" * 201}, "'John'.* at most 200"),
        ([{"old": "John", "new": "Ann", "pronouns": "xe"}], "'xe'.* unknown pronouns"),
        ([{"old": "John", "new": "Ann", "start": 3}], "'John'.* start"),
        ({"American engineer": "cook", "engineer": "pilot"}, "'American engineer' to 'cook' and 'engineer' .* overlap"),
        ([{"old": "John", "new": "Ann"}, {"old": "john", "new": "Eve"}], "overlap"),
        ({f"word{number}": "x" for number in range(101)}, "at most 100"),
    ],
)
def test_bad_swaps(tiny_nlp, swaps, message):
    with pytest.raises(SmertiError, match=message):
        tiny_nlp.make_doc(JOHN)._.swaps = swaps


def test_a_span_of_another_text_and_a_second_request(tiny_nlp):
    doc = tiny_nlp.make_doc(JOHN)
    with pytest.raises(SmertiError, match="another text"):
        doc._.swaps = {tiny_nlp.make_doc("John left.")[:1]: "Ann"}
    doc._.swaps = AISHA
    with pytest.raises(SmertiError, match="both swaps and the entity"):
        doc._.replacement_entity = "pizza"


WORDS = ["Mr. Lee", "Ann Lee", "Lee", "he", "her", "they", "the US", "U.S.", "Italian", "Italy", "May", "last week"]
WORDS += ["wife", "fries", "a@b.org", "Acme Water Board", "AWB", "the man", "I", "he or she", "Jan."]
GLUE = ["", " ", " ", ". ", " is a ", " told ", " on ", " the ", "'s ", "\n", "-", " (", ") "]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(GLUE)), min_size=1, max_size=8), st.data())
def test_no_mix_of_swaps_fails(swap, pieces, data):
    olds = data.draw(st.lists(st.sampled_from([word for word, _ in pieces]), min_size=1, max_size=3, unique=True))
    pronouns = st.sampled_from([None, "he", "she", "they", "it"])
    swaps = [{"old": old, "new": data.draw(st.sampled_from(WORDS)), "pronouns": data.draw(pronouns)} for old in olds]
    try:
        result = swap("".join(map("".join, pieces)), swaps, preset="default")
    except SmertiError as error:
        assert "overlap. Leave one out" in str(error)
    else:
        assert result.status in ("ok", "not_found")
