"""The page in headless Chromium, worked as a person would."""

import csv
import json
import random
from pathlib import Path

import pytest

from spacy_smerti import Edit
from spacy_smerti.core.edits import splice
from spacy_smerti.review import ReviewPage
from spacy_smerti.review.corrections import corrected_edits

MARKUP = "</script></noscript></textarea><img src=x onerror=alert(1)><!--"
ROWS = [
    {"id": 2**70, "label": "good", "text": "😀 The pizza had a very thin crust. [0.9]"},
    {"id": 2, "label": "=1+1", "text": "=pizza(), with crust [0.2]"},
    {"id": 3, "label": MARKUP, "text": f'A "pizza",\r\nfrom the oven {MARKUP}\x1b [0.6]', MARKUP: [1.0, None]},
    {"id": 4, "label": None, "text": "Nothing here."},
    {"id": 5, "label": "-é(1)", "text": "Cold pizza. [0.4]", "__proto__": True, "7": float("nan")},
    {"id": 6, "text": 42},
]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def shown(page, name="row"):
    return page.eval_on_selector_all("article", f"rows => rows.map(row => row.dataset.{name}).join(' ')")


def decided(page):
    return "".join((decision or "-")[0] for decision in shown(page, "decision").split(" "))


def download(page, button="Download kept", format=None):
    if format:
        page.select_option("#format", format)
    with page.expect_download() as started:
        page.get_by_role("button", name=button).click()
    started.value.save_as(started.value.suggested_filename)
    return Path(started.value.suggested_filename).read_bytes()


def parsed(json_lines):
    return [json.loads(line, parse_constant=str) for line in json_lines.splitlines()]


def load(page, name):
    page.evaluate("document.getElementById('message').textContent = ''")
    page.set_input_files("#decisions-file", name)
    return page.locator("#message:not(:empty)").text_content()


def scored_job(job, scores, **options):
    rows = [{"id": f"r{place}", "text": f"pizza [{score}]"} for place, score in enumerate(scores, 1)]
    job(rows, "out.jsonl", "--html", "review.html", **options)


@pytest.mark.parametrize(
    ("source", "results", "made_by"),
    [("jsonl", "jsonl", "job"), ("csv", "csv", "job"), ("csv", "csv", "review"), ("jsonl", "xlsx", "review")],
)
def test_what_keys_decide_survives_a_reload_and_downloads_as_keep_writes_it(
    job, smerti, visit, source, results, made_by
):
    if source == "csv":
        with open("in.csv", "w", newline="", encoding="utf-8") as file:
            rows = [(row["id"], row.get("label"), "=A1", row["text"]) for row in ROWS]
            csv.writer(file).writerows([("id", "label", "", "Text"), *rows])
    job("in.csv" if source == "csv" else ROWS, f"out.{results}", "--html", "review.html")
    if made_by == "review":
        smerti("review", f"out.{results}", "--html", "review.html")
    page = visit()
    press(page, "1", "a", "a", "e")
    page.keyboard.type("Oh, a1x: ")
    press(page, "Enter", "x", "x", "u", "Enter", "Control+a")
    page.keyboard.type('@SUM(1), "sushi"')
    press(page, "Enter")
    page.reload()
    assert decided(page) == "kkkrk-"
    assert page.text_content("#tally").replace("\xa0", " ") == "4 kept (3 corrected), 1 rejected, 1 undecided"
    assert page.get_attribute("[aria-current]", "data-row") == "6"
    assert page.locator("img").count() == 0 and f"label: {MARKUP}" in page.text_content("[data-row='3']")

    download(page, "Save decisions")
    for format in ("csv", "jsonl"):
        smerti("keep", f"out.{results}", "--decisions", "decisions.jsonl", "--output", f"by_command.{format}")
    assert download(page, format="csv") == Path("by_command.csv").read_bytes()
    kept = parsed(download(page, format="jsonl"))
    assert kept == parsed(Path("by_command.jsonl").read_bytes())
    assert [row["replaced"] for row in kept] == [
        "😀 The sushi had a very thin rice. [0.9]",
        "=sushi(), with rice [0.2]",
        f'A "sushi",\r\nfrom the cold counter {MARKUP}\x1b [0.6]Oh, a1x: ',
        '@SUM(1), "sushi"',
    ]
    assert str(kept[0]["id"]) == str(2**70)
    assert b"'=sushi()" in Path("kept.csv").read_bytes() and b"'@SUM(1)" in Path("kept.csv").read_bytes()


def test_the_mouse_decides_undoes_a_fill_and_corrects(job, visit):
    job(ROWS[:3], "out.jsonl", "--html", "review.html")
    page = visit()
    page.select_option("#decision", "Undecided")
    page.click("[data-row='1'] mark:has-text('rice')")
    page.click("[data-row='1'] mark:has-text('very')")
    assert page.locator("[data-row='1'] mark").all_text_contents() == ["pizzasushi"]
    page.click("[data-row='2'] >> text=Reject")
    assert shown(page) == "3"
    page.click("[value=correct]")
    assert MARKUP in page.input_value("textarea")
    page.fill("textarea", " ")
    page.click("text=Save and keep")
    assert "can't be empty" in page.text_content("#message")
    page.click("text=Cancel")
    page.select_option("#decision", "All")
    assert decided(page) == "kr-"
    page.click("#undo")
    page.click("#undo")
    assert decided(page) == "k--" and page.locator("[data-row='1'] mark").count() == 2
    page.click("#redo")
    page.click("#redo")
    page.click("text=✕ Rejected")
    assert decided(page) == "k--" and page.locator("[data-row='1'] mark").count() == 1
    page.click("[data-row='2'] [value=correct]")
    page.fill("textarea", "Typed, and then kept.")
    page.click("[data-row='2'] [value=keep]")
    assert decided(page) == "kk-" and "Typed" in page.text_content("[data-row='2'] p")


def test_sorting_filtering_columns_and_deciding_all_that_is_shown(job, visit):
    scored_job(job, [0.3, 0.9, "none", 0.6], goals=["sushi", "soup"])
    page = visit()
    assert page.inner_text("[data-row='4'] .about").split() == ["soup", "variant", "1", "id:", "r2"]
    assert page.text_content("[data-row='4'] .score") == "0.900"
    page.select_option("#order", "lowest")
    assert shown(page) == "1 2 7 8 3 4 5 6"
    page.select_option("#order", "random")
    order = shown(page).split()
    assert order != sorted(order) and all(int(b) == int(a) + 1 for a, b in zip(order[::2], order[1::2], strict=True))
    page.select_option("#order", "highest")
    page.fill("#score-from", "0.6")
    page.select_option("#entity", "soup")
    assert shown(page) == "4 8"
    page.click("text=Keep all 2")
    page.fill("#score-from", "")
    page.fill("#find", "R1")
    press(page, "Enter", "x")
    page.uncheck("#columns input")
    page.reload()
    assert (shown(page), decided(page)) == ("3 4 7 8 1 2 5 6", "-k-k-r--")
    assert "id:" not in page.text_content("#list")
    page.click("text=Reject all 8")
    assert "Rejected 7 rows, 2 of which had the other decision" in page.text_content("#message")
    press(page, "Backspace")
    assert decided(page) == "-k-k-r--"


def test_the_threshold_counts_rows_that_were_read_and_settles_the_rest(job, visit):
    scored_job(job, [0.9, 0.8, 0.7, 0.2, 0.6, 0.59, 0.1, "none"])
    page = visit()
    press(page, "a", "x", "e", "!", "Enter", "a")
    page.fill("#threshold", "0.6")
    sides = ["Keeps", "4", "3", "1 (33%)", "Rejects", "3", "1", "1 (100%)"]
    assert page.locator("#above > *, #below > *").all_text_contents() == sides
    page.click("text=Settle the other 3 rows")
    assert decided(page) == "krkkkrr-"
    page.reload()
    assert page.locator("#above > *, #below > *").all_text_contents() == sides


def test_decisions_stay_with_their_job_and_move_by_file(job, visit):
    scored_job(job, [0.1, 0.2, 0.3])
    page = visit()
    other_tab = visit()
    press(page, "x", "e", "!", "Enter")
    other_tab.wait_for_selector("[data-decision=keep]")
    saved = download(page, "Save decisions")
    assert [line | {"job": 0} for line in parsed(saved)] == [
        {"row": 1, "decision": "reject", "job": 0},
        {"row": 2, "decision": "keep", "text": "sushi [0.2]!", "job": 0},
    ]

    scored_job(job, [0.1, 0.2, 0.3], goals=["soup"])
    page.reload()
    assert "line 1: the decision was saved for another job" in load(page, "decisions.jsonl")
    Path("far.jsonl").write_text('{"row": 1, "decision": "keep"}\n{"row": 4, "decision": "keep"}\n')
    assert "line 2: there is no row 4" in load(page, "far.jsonl")
    assert "not JSON Lines" in load(page, "review.html")
    assert decided(page) == "---"

    job([{"id": "other", "text": f"pizza [0.{n}]"} for n in (1, 2, 3)], "out.jsonl", "--html", "review.html")
    page.reload()
    assert decided(page) == "---"
    assert "2 rows" in load(page, "decisions.jsonl")
    assert download(page, "Save decisions") == saved


def test_decisions_survive_a_closed_browser(job, chromium, tmp_path):
    scored_job(job, [0.1, 0.2, 0.3])
    kind, options = chromium
    for keys, expected in [("ax", "kr-"), ("a", "krk")]:
        with kind.launch_persistent_context(tmp_path / "profile", **options) as context:
            page = context.new_page()
            page.goto((tmp_path / "review.html").as_uri())
            press(page, *keys)
            assert decided(page) == expected


@pytest.mark.parametrize("fails", ["always", "when full"])
def test_the_page_says_when_the_browser_cannot_store(job, visit, fails):
    scored_job(job, [0.1, 0.2])
    blocked = "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})"
    page = visit(before=blocked if fails == "always" else "")
    assert page.is_visible("#unstored") == (fails == "always")
    fill = "for (let n = 2 ** 23; n; n >>= 1) try { localStorage.setItem(n, 'x'.repeat(n)) } catch {}"
    page.evaluate(fill)
    press(page, "a")
    assert page.is_visible("#unstored") and b'"keep"' in download(page, "Save decisions")


def test_many_rows_are_paged_and_filtered_and_fit_a_narrow_screen(visit):
    with ReviewPage("review.html") as written:
        for number in range(1, 1001):
            entity = "soup" if number % 4 else '<b>"tea"</b>'
            row = {"entity": entity, "status": "ok" if number % 50 else "no_candidate", "source": number}
            text, edits = f"Good pizza <i>{number}", [Edit(5, 10, "soup", "entity")]
            written.add(text=text, edits=edits, **row, score=0.5, columns={"url" * 40: "x" * 150})
    page = visit()

    def place():
        return page.text_content("#count"), shown(page).split()[:1]

    assert place() == ("1–200 of 1,000", ["1"])
    page.click("#next")
    assert place() == ("201–400 of 1,000", ["201"])
    press(page, "k")
    assert place() == ("1–200 of 1,000", ["1"])
    page.fill("#page", "999")
    press(page, "Enter")
    assert place() == ("801–1,000 of 1,000", ["801"])
    page.select_option("#entity", '<b>"tea"</b>')
    page.select_option("#status", "no_candidate")
    assert place() == ("1–10 of 10", ["100"])
    page.fill("#find", "GOOD soup <i>90")
    assert place() == ("1–1 of 1", ["900"])
    assert page.locator("p i, b b, option *").count() == 0
    page.set_viewport_size({"width": 340, "height": 600})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.fill("#find", "absent")
    press(page, "Escape", "a", "e", "j", "n")
    assert place() == ("No rows", [])


def test_the_page_and_the_command_make_the_same_edits_of_a_correction(job, visit):
    rng = random.Random(0)
    bits = ["a", "the", "pizza", "é", "😀", "𝒜", "٣", "_", ".", "'", " ", " ", " ", " ", "\n", "\r\n", "\xa0"]

    def edit(text, count):
        places = sorted(rng.choices(range(len(text) + 1), k=2 * count))
        spans = zip(places[::2], places[1::2], strict=True)
        return [
            Edit(*span, "".join(rng.choices(bits, k=rng.randrange(3))), rng.choice(["entity", "fill"]))
            for span in spans
        ]

    cases = []
    for length in [*rng.choices(range(40), k=500), 20_000]:
        text = "".join(rng.choices(bits, k=length))
        edits = edit(text, rng.randrange(4))
        partly = splice(text, [each for each in edits if rng.random() < 0.7])
        cases.append((text, edits, splice(partly, edit(partly, rng.randrange(3)))))
    expected = [corrected_edits(*case) for case in cases]
    assert [splice(case[0], edits) for case, edits in zip(cases, expected, strict=True)] == [case[2] for case in cases]
    scored_job(job, [0.1])
    given = json.dumps([(text, [each._asdict() for each in edits], corrected) for text, edits, corrected in cases])
    found = visit().evaluate("given => JSON.stringify(JSON.parse(given).map(each => correctedEdits(...each)))", given)
    assert [[Edit(**each) for each in edits] for edits in json.loads(found)] == expected
