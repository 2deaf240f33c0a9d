import pytest
import spacy

import spacy_smerti
from spacy_smerti import SmertiError

RULES = {"preset": "fast", "mask_rate": 0}
TRAINS = {"flight": "train", "airport": "station", "fly": "ride", "flight attendant": "conductor"}


@pytest.fixture
def moved(tiny_nlp):
    return lambda text, glossary, **settings: (
        tiny_nlp(text, component_cfg={"smerti": {**RULES, "glossary": glossary, **settings}})._.exchange
    )


@pytest.mark.parametrize(
    ("text", "glossary", "expected"),
    [
        ("Two flights left an airport.", TRAINS, "Two trains left a station."),
        ("We flew home.", TRAINS, "We rode home."),
        ("Flights are late, and so was our flight.", TRAINS, "Trains are late, and so was our train."),
        ("We flew there, and she flies back.", TRAINS, "We rode there, and she rides back."),
        ("The flight attendants liked the flight.", TRAINS, "The conductors liked the train."),
        ("I saw a fly on my flight.", TRAINS, "I saw a fly on my train."),
        ("a flight or two flights", {"flights": "trains"}, "a train or two trains"),
        ("I want to book a room and read a book.", {"book": "film"}, "I want to book a room and read a film."),
        ("book a table for my book club", {"book": "film"}, "book a table for my film club"),
        ("She booked a room and read a book.", {"to book": "to reserve"}, "She reserved a room and read a book."),
        ("We booked the books.", {"book": "film", "to book": "order"}, "We ordered the films."),
        ("The cat chased the dogs.", {"cat": "dog", "dog": "cat"}, "The dog chased the cats."),
        ("I ate an apple at Apple.", {"apple": "pear"}, "I ate a pear at Apple."),
        ("I ate an apple at Apple.", {"Apple": "Google"}, "I ate an apple at Google."),
        ("we left paris", {"Paris": "Rome"}, "we left Rome"),
        ("I work on weekends.", {"weekend": "weekday"}, "I work on weekdays."),
        ("do i pay for carry-ons", {"carry-on": "backpack"}, "do i pay for backpacks"),
        ("An in-flight meal on my flight.", TRAINS, "An in-flight meal on my train."),
        ("My bags are lost.", {"bag": "luggage"}, "My luggage is lost."),
        ("I sold two iPhones.", {"iPhone": "Pixel"}, "I sold two Pixels."),
        ("This is the cheapest one.", {"cheap": "fast"}, "This is the fastest one."),
        ("A hot dog for my dog.", {"dog": "cat", "hot dog": "hot dog"}, "A hot dog for my cat."),
        ("Ask @delta about #flight.", {"@delta": "@amtrak", "flight": "train"}, "Ask @amtrak about #flight."),
        ("Move it between my accounts.", {"account": "membership"}, "Move it between my memberships."),
        ("How much money do I have?", {"money": "point"}, "How many points do I have?"),
        ("Is there enough luggage?", {"luggage": "bag"}, "Are there enough bags?"),
        ("We spent a lot of money.", {"money": "point"}, "We spent a lot of points."),
        ("How much money is left?", {"money": "fuel"}, "How much fuel is left?"),
        ("I called in order to cancel my order.", {"order": "booking"}, "I called in order to cancel my booking."),
        ("Of course the course was full.", {"course": "class"}, "Of course the class was full."),
        ("It took place at a quiet place.", {"place": "spot"}, "It took place at a quiet spot."),
        ("I called in order to pay.", {"in order to": "so as to"}, "I called so as to pay."),
        ("My husband lost his bag.", {"husband": "wife"}, "My wife lost her bag."),
    ],
)
def test_terms_are_swapped_in_their_own_sense(moved, text, glossary, expected):
    exchange = moved(text, glossary)
    assert (exchange.text, exchange.status) == (expected, "ok")


@pytest.mark.parametrize("text", ["I lost my luggage.", "A fly sat there.", "See https://example.com/flight", ""])
def test_a_text_with_no_term_is_not_found(moved, text):
    exchange = moved(text, TRAINS)
    assert (exchange.text, exchange.status) == (text, "not_found") and "glossary" in exchange.cause


def test_a_protected_term_stays_and_the_others_go(moved):
    exchange = moved("The flight left the airport.", TRAINS, protect={"words": ["airport"]})
    assert exchange.text == "The train left the airport."


def test_an_entry_is_one_swap_however_often_it_stands(moved):
    exchange = moved("The flight left. " * 110 + "The airport shut.", TRAINS)
    assert exchange.text == "The train left. " * 110 + "The station shut."
    assert [(swap.old, swap.new, len(swap.mentions)) for swap in exchange.swaps] == [
        ("flight", "train", 110),
        ("airport", "station", 1),
    ]
    assert exchange.entity == "train" and len(exchange.mentions) == 110


def test_the_editor_takes_over_from_the_swaps(moved):
    exchange = moved("The pilot of my flight had landed at the airport.", TRAINS, preset="default", mask_rate=0.4)
    assert exchange.status == "ok" and exchange.score is not None
    assert [edit.text for edit in exchange.edits if edit.kind == "entity"] == ["train", "station"]


def test_it_survives_saving_and_gives_way_to_a_nearer_request(tiny_config, tmp_path):
    glossary = {"flight": "train", "St. Louis": "Rome", "US$": "$ 5", "50%": "60%", "o'clock": "1"}
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("smerti", config={**tiny_config, **RULES, "glossary": glossary})
    nlp.add_pipe("entity_replacer", config={"preset": "fast", "glossary": [["#a: b", "c"]]} | _shared(tiny_config))
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path, disable=["entity_replacer"])
    assert nlp.get_pipe("smerti").settings.glossary == glossary
    assert nlp.get_pipe("entity_replacer").settings.glossary == {"#a: b": "c"}
    rows = [{}, {"swaps": {"seat": "bed"}}, {"entity": "bed", "instead_of": "seat"}]
    rows = spacy_smerti.replace([{"text": "A seat on my flight.", **row} for row in rows], nlp=nlp)
    assert [row["replaced"] for row in rows] == ["A seat on my train.", *["A bed on my flight."] * 2]
    [row] = spacy_smerti.replace("A seat on my flight.", glossary={"seat": "bed"}, nlp=nlp)
    assert row["replaced"] == "A bed on my flight."
    with pytest.raises(SmertiError, match="as a list of"):
        nlp.add_pipe("smerti", name="other", config={**tiny_config, "glossary": {"#flight": "#train"}})


def _shared(config):
    return {name: config[name] for name in ("encoder", "language_model", "writer", "judge")}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"glossary": {}}, "Give a mapping"),
        ({"glossary": "terms.csv"}, "Give a mapping"),
        ({"glossary": {"flight": None}}, "'flight' into None"),
        ({"glossary": {"flight": "train", "flight ": "bus"}}, "both 'train' and 'bus'"),
        ({"glossary": TRAINS, "entity": "bus"}, "Give no entity"),
        ({"glossary": TRAINS, "swaps": {"a": "b"}}, "Give no entity"),
    ],
)
def test_a_bad_glossary_is_refused_before_a_pipeline_loads(arguments, message):
    with pytest.raises(SmertiError, match=message):
        spacy_smerti.replace("A flight.", nlp="no_such_pipeline", **arguments)
