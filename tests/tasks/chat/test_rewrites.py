"""What is kept of a server's answer to a rewrite. The classifier is the real one."""

import pytest
import spacy


@pytest.fixture(scope="module")
def rewriter(tiny_config, standing_server):
    nlp = spacy.load("en_core_web_sm")
    config = {"writer": standing_server.block(), "judge": tiny_config["judge"], "min_score": 0}
    nlp.add_pipe("attribute_rewriter", config=config)
    return nlp


@pytest.fixture
def given(rewriter, server):
    def run(text, answer, target="negative", **settings):
        server.reply = answer if callable(answer) else lambda text: answer
        return rewriter(text, component_cfg={"attribute_rewriter": {"target": target, **settings}})._.rewrite

    return run


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("Great kettle. It works, and I kept it. 9/10", "Awful kettle. It doesn't work, and I returned it. 2/10"),
        ("Lovely hotel. Five stars!", "Horrible hotel. One star!"),
        ("A wonderful film, 4.5 out of 5.", "A dreadful film, 1 out of 5."),
        ("The battery lasts all week.", "The battery barely lasts a morning."),
        ("Excellent.", "Terrible."),
    ],
)
def test_a_clean_answer_is_kept_whole_with_its_rating(given, text, answer):
    result = given(text, answer)
    assert (result.status, result.text) == ("ok", answer)


def test_an_aspect_is_asked_for_and_the_overall_rating_stays(given, server):
    answer = "Lovely hotel, awful pool. Five stars!"
    result = given("Lovely hotel, great pool. Five stars!", answer, aspect="the pool")
    assert result.text == answer
    assert "only the opinions about the pool negative" in str(server.asked[-1])


@pytest.mark.parametrize(
    ("kept", "changed"),
    [
        ("It cost $20.", "It cost $35."),
        ("It cost twenty dollars.", "It cost twenty euros."),
        ("It came on Tuesday.", "It came on Friday."),
        ("It came on 9/10.", "It came on 2/10."),
        ("It came last week.", "It came last month."),
        ("We ordered 3 of them.", "We ordered none of them."),
        ("Anna chose it.", "Maria chose it."),
        ("We saw it in Great Expectations.", "We saw it in Poor Expectations."),
        ("She chose it.", "Maria chose it."),
        ("My sister chose it.", "My sister Maria chose it."),
        ("It is gluten free.", "It is full of gluten."),
        ("It came in a box.", "It came in a shitty box."),
        ("It came in a box.", "It came in a <unk>."),
        ("It came in a box.", "It came in a box. Never again!"),
        ("It came in a box, which my sister left by the door.", "It came in a box."),
    ],
)
def test_a_changed_fact_is_dropped_and_the_rest_is_kept(given, kept, changed):
    result = given(f"I love this cake. {kept}", f"I hate this cake. {changed}", protect={"words": ["gluten free"]})
    assert result.text == f"I hate this cake. {kept}"


def test_protected_spans_are_not_sent_even_across_passages(given, rewriter, server):
    doc = rewriter.make_doc(f"I love it. {'My code is tulip. ' * 80}I love it.")
    doc.spans["private"] = [doc[4:-4]]
    result = given(doc, lambda text: text.replace("love", "hate"), protect={"spans": ["private"]})
    assert result.text == doc.text.replace("love", "hate")
    assert sorted(asked.text for asked in server.asked) == ["I love it. X1X", "X1X I love it."]


def test_a_fact_amid_changed_words_costs_none_of_them(given):
    result = given("A lovely Tuesday dinner.", "A truly miserable Friday meal.")
    assert result.text == "A truly miserable Tuesday meal."


def test_a_remark_that_quotes_a_short_text_is_not_taken_for_its_rewrite(given):
    assert given("Great.", "Awful.\nI changed 'great' to 'awful'.").text == "Awful."


def test_a_rating_keeps_its_scale(given):
    assert given("I love it. 9/10", "I hate it. 1/5").text == "I hate it. 2/10"


def test_stars_and_emoticons_follow_whatever_the_server_makes_of_them(given):
    assert given("I love it :) ★★★★★", "I hate it :( ★★★★★").text == "I hate it :( ★☆☆☆☆"


def test_the_texts_own_case_and_spacing_survive(given):
    assert given("great food  ,\nand i loved it", "Awful food, and I hated it.").text == "awful food  ,\nand i hated it"


def test_an_answer_that_does_not_flip_the_text_leaves_it(given):
    result = given("The food was great.", "The food was superb.")
    assert (result.status, result.text) == ("not_turned", "The food was great.")


def test_a_text_that_plainly_has_the_target_is_not_sent(given, server):
    assert given("The food was awful.", "").status == "already_target"
    assert not server.asked


def test_a_refusal_is_not_taken_for_a_negative_review(given):
    assert given("Great!", "I can't help with that.").status == "error"
    assert given("I can recommend it.", "I can't recommend it.").status == "ok"


def test_sentiment_and_tense_change_in_one_call(given):
    assert given("The food is great.", "The food is awful.", ["negative", "past"]).text == "The food was awful."


def test_fast_sends_nothing(given, server):
    assert given("The food was great.", "", preset="fast").status == "ok"
    assert not server.asked
