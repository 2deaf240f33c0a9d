import pytest
from spacy.tokens import Span

from spacy_smerti import Edit
from spacy_smerti.jobs.entity_pool import EntityPool, Replacement, find_sites
from spacy_smerti.jobs.versions import Versions, labelled_version


def pool_of(**entities):
    entries = [(Replacement(entity), (label,), ()) for label, own in entities.items() for entity in own]
    return EntityPool(entries, by_category=False)


def drawn(gold, pool, **settings):
    orders = Versions(pool, **settings).orders(gold)
    return [[(swap["old"], swap["new"]) for swap in order.settings["swaps"]] for order in orders]


@pytest.mark.parametrize(
    "pair",
    [
        ("Monday", "friday"),
        ("May", "Oct."),
        ("1999", "2031"),
        ("May 3", "June 21st"),
        ("three days", "2 weeks"),
        ("5:30 pm", "11am"),
        ("$4", "£3.50"),
        ("in two hours", "in 5 minutes"),
        ("my", "Ann's"),
        ("Apollo 13 Soundtrack", "last week"),
    ],
)
def test_an_entity_is_replaced_only_by_one_of_its_form(labelled, pair):
    others = ["friday", "Oct.", "2031", "June 21st", "2 weeks", "11am", "£3.50", "in 5 minutes", "Ann's", "last week"]
    assert drawn(labelled(f"[{pair[0]}|X]"), pool_of(X=others, Y=["Tuesday"]), n_variants=9) == [[pair]]


def test_mentions_share_an_entity_and_different_things_never_do(labelled):
    gold = labelled("[Rome|GPE] beat [Oslo|GPE], so [ROME|GPE] sang.")
    versions = drawn(gold, pool_of(GPE=["Oslo", "Rome", "Lima", "Bern", "Cork"]), n_variants=3)
    assert len(versions) > 1
    for (_, first), (_, second), (_, third) in versions:
        assert first == third != second and {first, second} <= {"Lima", "Bern", "Cork"}


def test_a_share_is_replaced_and_the_other_spans_are_fixed(labelled):
    gold = labelled("[Rome|A] [Oslo|B] [Lima|C] [Bern|D]")
    orders = Versions(pool_of(A=["a"], B=["b"], C=["c"], D=["d"]), n_variants=20, share=0.5).orders(gold)
    assert len(orders) > 3
    for order in orders:
        starts = [swap["start"] for swap in order.settings["swaps"]]
        assert len(starts) == 2 and sorted(starts + [start for start, _ in order.fixed]) == [0, 5, 10, 15]


def test_a_short_form_follows_its_name_unless_its_label_differs(labelled):
    gold = labelled("[Eva Troy|PERSON] left [Troy|GPE]. [Troy|PERSON] and [ET|PERSON] are she.")
    (order,) = Versions(pool_of(PERSON=["Bo Diaz", "Al Wu"])).orders(gold)
    assert [swap["old"] for swap in order.settings["swaps"]] == ["Eva Troy"]
    assert order.fixed == [(14, 18)]


def test_a_text_with_more_entities_than_swaps_allow_gets_the_most(labelled):
    gold = labelled(" ".join(f"[a{number}|X]" for number in range(120)))
    (swaps,) = drawn(gold, pool_of(X=[f"b{number}" for number in range(300)]))
    assert len(swaps) == 100


def test_only_spans_that_spoil_no_other_are_sites(labelled):
    gold = labelled("[Pizza Hut|ORG] sells thin crust in [Lima|GPE]")
    spans = [(0, 1, "DISH"), (3, 5, "ASPECT"), (2, 7, "CLAUSE"), (6, 7, "CITY"), (5, 6, "")]
    gold.spans["sc"] = [Span(gold, *span) for span in spans]
    assert [(site.span.text, site.labels) for site in find_sites(gold)] == [
        ("thin crust", ("ASPECT",)),
        ("Lima", ("CITY", "GPE")),
    ]


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ([(0, 4, "Oslo")], "[Oslo|GPE] has [Rome Bank|ORG] and [Ann|PERSON]"),
        ([(0, 4, "Old Oslo")], None),
        ([(0, 8, "Oslo is")], None),
        ([(0, 4, "Oslo"), (9, 13, "Oslo")], None),
        ([(0, 4, "Oslo"), (23, 26, "Eve")], None),
    ],
)
def test_a_version_with_a_wrong_or_lost_label_is_refused(labelled, marked, edits, expected):
    gold = labelled("[Rome|GPE] has [Rome Bank|ORG] and [Ann|PERSON]")
    (order,) = Versions(pool_of(GPE=["Oslo"])).orders(gold)
    version = labelled_version(gold, order, [Edit(*edit, "entity") for edit in edits])
    assert (version and marked(version)) == expected
