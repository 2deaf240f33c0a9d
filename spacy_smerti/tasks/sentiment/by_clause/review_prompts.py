"""What a causal language model is shown of reviews. The examples are model-written, and none is a test case."""

_OPPOSITES = (
    ("The curry was rich and fragrant.", "The curry was watery and bland."),
    ("It still runs like new.", "It has already broken down."),
    ("I will order from them again.", "I will never order from them again."),
    ("We were served right away.", "We waited ages to be served."),
    ("A gripping, well acted drama.", "A dull, badly acted drama."),
    ("The nurse answered all my questions.", "The nurse ignored all my questions."),
    ("I'm keeping it.", "I'm returning it."),
    ("The hinge never sticks.", "The hinge keeps sticking."),
    ("My kids beg to go back.", "My kids refuse to go back."),
    ("Definitely worth the drive.", "Definitely not worth the drive."),
    ("Give this one a try.", "Steer clear of this one."),
    ("I use it all the time.", "I tossed it in the trash."),
    ("We stayed until the very end.", "We left at the interval."),
    ("Get one while you can.", "Don't waste your cash."),
    ("It cleared up my cough.", "It made my cough worse."),
    ("I can't say enough good things about Joe.", "I can't say anything good about Joe."),
)
_TONES = (
    ("It still runs like new.", 1),
    ("We went on Sunday with my aunt.", 0),
    ("The hinge keeps sticking.", -1),
    ("A thief shoots the sheriff and flees.", 0),
    ("I'm returning it.", -1),
    ("My kids beg to go back.", 1),
    ("It comes with a strap.", 0),
    ("We were served right away.", 1),
    ("We left at the interval.", -1),
    ("I got the large one.", 0),
    ("There were crumbs on the seat.", -1),
    ("She falls in love with a handsome pilot.", 0),
    ("Give this one a try.", 1),
    ("Nothing came loose.", 1),
    ("It is a mile from the beach.", 0),
    ("I had to ask three times.", -1),
)
_HEADINGS = {1: "Positive", -1: "Negative"}

TONE_WORDS = {1: " positive", -1: " negative", 0: " neutral"}


def to_flip(clause: str, polarity: int) -> str:
    return f"{_HEADINGS[-polarity]}: {clause}\n{_HEADINGS[polarity]}:"


TONE_PROMPT = "Is the reviewer pleased? Background and plot are neutral.\n" + "".join(
    f"\n- {clause} ={TONE_WORDS[polarity]}" for clause, polarity in _TONES
)
# What stands before and after a clause whose tone is asked.
TONE_FRAME = ("\n-", " =")
# By the polarity that is wanted.
FLIPPING_PROMPTS = {
    polarity: f"Each{TONE_WORDS[-polarity]} remark is rewritten as a{TONE_WORDS[polarity]} one, "
    + "with few words changed.\n"
    + "".join(f"\n{to_flip(pair[polarity > 0], polarity)} {pair[polarity < 0]}\n" for pair in _OPPOSITES)
    + "\n"
    for polarity in _HEADINGS
}
