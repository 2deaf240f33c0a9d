import pytest
import spacy

from spacy_smerti.core.edits import splice
from spacy_smerti.english.grammar.visible_words import read_texts
from spacy_smerti.english.words.first_names import genders_of_name
from spacy_smerti.tasks.gender.gender_engine import regender

# By target: a text, and what it becomes when names are kept.
CASES = {
    "feminine": [
        ("Mr. Cole is a waiter, and his son admires him.", "Ms. Cole is a waitress, and her daughter admires her."),
        (
            "Stephen King met the Duke on King Street. King was late.",
            "Stephen King met the Duchess on King Street. King was late.",
        ),
        ("Dear Sir, my father-in-law met Sir John.", "Dear Madam, my mother-in-law met Dame John."),
        ("Men and women show his or her card.", "Women show her card."),
        ("The **chairman** lost <b>his</b> keys.", "The **chairwoman** lost <b>her</b> keys."),
        ("He read The Old Man and the Sea.", "She read The Old Man and the Sea."),
        ("Man Bites Dog In Paris Park", "Woman Bites Dog In Paris Park"),
        ("He is an actor at Lehman Brothers.", "She is an actress at Lehman Brothers."),
    ],
    "masculine": [
        ('She sang "She Loves You" to her sister.', 'He sang "She Loves You" to his brother.'),
        ("Her mother tongue is Welsh, and the book is hers.", "His mother tongue is Welsh, and the book is his."),
        ("They gave her flowers, and the role won her fame.", "They gave him flowers, and the role won him fame."),
        ("Her Majesty met Mrs. Hall, Lady Grey and a poetess.", "His Majesty met Mr. Hall, Lord Grey and a poet."),
        ("She opened MS Word in 200 ms.", "He opened MS Word in 200 ms."),
    ],
    "gender-neutral": [
        ("She's lost her phone and she doesn't care.", "They've lost their phone and they don't care."),
        ("She is a female engineer. She works and sings.", "They are an engineer. They work and sing."),
        (
            "Mr. Cole met the policemen and the boys' mother.",
            "Mx. Cole met the police officers and the children's parent.",
        ),
        ("When he or she arrives, is he ready?", "When they arrive, are they ready?"),
    ],
    "gender-swapped": [("He told her that the king and queen left.", "She told him that the queen and king left.")],
}


@pytest.fixture(scope="module")
def rewrite():
    nlp = spacy.load("en_core_web_sm")

    def run(string, target, protect=None, **settings):
        [text] = read_texts([nlp(string)], protect, nlp.pipe, nlp.make_doc)
        candidate = regender(text, target, **settings)
        return splice(string, candidate.edits), candidate

    return run


@pytest.mark.parametrize(("target", "text", "new"), [(key, *case) for key, own in CASES.items() for case in own])
def test_words_follow(rewrite, target, text, new):
    assert rewrite(text, target, keep_names=True)[0] == new


@pytest.mark.parametrize(
    ("target", "text", "new"),
    [
        (
            "feminine",
            "John Cole left. JOHN's dog and Mr. Cole stay.",
            "Julie Cole left. JULIE's dog and Ms. Cole stay.",
        ),
        ("feminine", "John met Julie.", "{} met Julie."),
        ("feminine", "Mark left his mark. Dr. Thomas agreed.", "Molly left her mark. Dr. Thomas agreed."),
        ("feminine", "He studied at George Washington University.", "She studied at George Washington University."),
        ("feminine", "He saw Uncle Tom's Cabin.", "She saw Uncle Tom's Cabin."),
        ("masculine", "Victoria lives near Victoria Station.", "Vernon lives near Victoria Station."),
        ("masculine", "Aisha Khan was in Florence in May.", "Ahmad Khan was in Florence in May."),
    ],
)
def test_first_names_follow(rewrite, target, text, new):
    written = rewrite(text, target)[0]
    first = written.split()[0]
    assert written == new.format(first)
    if "{}" in new:
        assert first != "Julie" and genders_of_name(first) == {"she"}


def test_a_neutral_name_has_both_genders(rewrite):
    assert genders_of_name(rewrite("Mary Cole left.", "gender-neutral")[0].split()[0]) == {"he", "she"}


def test_a_lone_surname_stays_though_some_have_it_as_a_first_name(rewrite):
    assert rewrite("Fitzgerald sold his car to Mark.", "feminine")[0].startswith("Fitzgerald sold her car to M")


def test_the_score_falls_with_close_choices_and_leftovers(rewrite):
    texts = ("She loves the work.", "They made her cry.", "Florence loves the work.", "She is a nanny.")
    plain, *close, left = (rewrite(text, "masculine")[1].certainty for text in texts)
    assert plain > 0.95 > 0.9 > max(close) >= min(close) > 0.5 > left


@pytest.mark.parametrize(
    ("text", "target", "status"),
    [
        ("She is here.", "feminine", "already_target"),
        ("They are here.", "gender-neutral", "already_target"),
        ("It is here.", "feminine", "not_turned"),
        ("Thank you, sir.", "gender-neutral", "not_turned"),
        ("", "gender-swapped", "not_turned"),
    ],
)
def test_the_status_with_no_change(rewrite, text, target, status):
    assert rewrite(text, target)[1].status == status


def test_protected_words_stay(rewrite):
    assert rewrite("He met his king.", "feminine", {"words": ["king"]})[0] == "She met her king."
