"""The page in headless Chromium, worked as a person would."""

import csv
import json
import random
import re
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
    page.click("text=Reject all 7")
    assert decided(page) == "rrrrrrrr"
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


def test_settled_rows_are_marked_found_and_settled_anew_after_a_reload(job, visit):
    scored_job(job, [0.9, 0.8, 0.6, 0.4, 0.95])
    page = visit()
    press(page, "x")
    page.fill("#find", "r5")
    page.click("#reject-all")
    page.click("#settle")
    page.reload()
    assert decided(page) == "rkkrr" and page.locator("article:has-text('settled by the threshold')").count() == 3
    for choice, expected in {"By hand": "1", "Settled": "2 3 4", "In bulk": "2 3 4 5", "All": "1 2 3 4 5"}.items():
        page.select_option("#decision", choice)
        assert shown(page) == expected
    # A click on a decision that was made in bulk makes it the person's own.
    page.click("[data-row='3'] [value=keep]")
    page.fill("#threshold", "0.85")
    page.click("text=Settle 2 rows anew")
    assert decided(page) == "rrkrr"
    page.click("text=Overrule…")
    page.click("dialog >> text='Overrule'")
    assert decided(page) == "rrkrk"


def test_deciding_all_spares_decisions_by_hand_until_overruling_is_confirmed(job, visit):
    scored_job(job, [0.1] * 7)
    page = visit()
    press(page, "a", "a", "x", "e", "!", "Enter", "a")
    page.click("#reject-all")
    page.reload()
    assert decided(page) == "kkrkkrr"
    page.click("#keep-all")
    assert decided(page) == "kkrkkkk"
    page.click("#reject-all")
    page.click("text=Overrule…")
    assert "by hand in 4 rows" in page.text_content("dialog")
    press(page, "x", "u", "Enter")
    assert decided(page) == "kkrkkrr"
    page.click("text=Overrule…")
    page.click("dialog >> text='Overrule'")
    assert decided(page) == "rrrrrrr" and "!" in page.text_content("[data-row='4'] p")
    press(page, "u")
    assert decided(page) == "kkrkkrr"


def test_a_loaded_bulk_line_gives_way_and_other_conflicts_are_shown_first(job, smerti, visit):
    scored_job(job, [0.1] * 5)
    page = visit()
    press(page, "e", "!", "Enter", "a", "j")
    page.fill("#find", "r3")
    page.click("#reject-all")
    page.fill("#find", "")
    mine = download(page, "Save decisions")
    theirs = [(1, "keep", True), (2, "reject", True), (3, "keep", False), (4, "keep", False), (4, "reject", True)]
    lines = (json.dumps({"row": row, "decision": decision, "bulk": bulk}) + "\n" for row, decision, bulk in theirs)
    Path("theirs.jsonl").write_text("".join(lines))
    assert "by hand stands in 2 rows" in load(page, "theirs.jsonl")
    assert decided(page) == "kkkk-"
    Path("joined.jsonl").write_bytes(mine + Path("theirs.jsonl").read_bytes())
    assert "warning" not in smerti("keep", "out.jsonl", "--decisions", "joined.jsonl", "--output", "by_command.csv")
    assert download(page) == Path("by_command.csv").read_bytes() and b"sushi [0.1]!" in Path("kept.csv").read_bytes()

    Path("theirs.jsonl").write_text(
        json.dumps({"row": 1, "decision": "reject", "text": MARKUP}) + '\n{"row": 5, "decision": "reject"}'
    )
    for answer, expected in {"Cancel": "kkkk-", "Keep mine": "kkkkr", "Take the file's": "rkkkr"}.items():
        before = decided(page)
        page.set_input_files("#decisions-file", "theirs.jsonl")
        page.wait_for_selector("dialog[open]")
        cells = page.locator("dialog td").all_text_contents()
        assert cells == ["1", "sushi [0.1]", "Keptsushi [0.1]!", f"Rejected{MARKUP}"] and decided(page) == before
        page.get_by_role("button", name=answer).click()
        assert decided(page) == expected


def test_what_the_release_stored_and_saved_still_loads(job, smerti, visit):
    scored_job(job, [0.1, 0.2, 0.3, 0.4])
    page = visit()
    # Both as 0.1.0 made them for this job.
    stored = json.dumps({"codes": "krKR", "texts": {"1": "Mine."}})
    page.evaluate("stored => localStorage.setItem('spacy-smerti:895d8e0e73444035:7a36082735ee59ea', stored)", stored)
    saved = (
        b'{"row": 1, "decision": "keep", "text": "Mine.", "job": "895d8e0e73444035"}\n'
        b'{"row": 2, "decision": "reject", "job": "895d8e0e73444035"}\n'
        b'{"row": 3, "decision": "keep", "bulk": true, "job": "895d8e0e73444035"}\n'
        b'{"row": 4, "decision": "reject", "bulk": true, "job": "895d8e0e73444035"}\n'
    )
    page.reload()
    assert download(page, "Save decisions") == saved
    page.evaluate("localStorage.clear()")
    page.reload()
    assert "4 rows" in load(page, "decisions.jsonl") and decided(page) == "krkr"
    assert "Rows kept: 2 (1 corrected)" in smerti("keep", "out.jsonl", "--decisions", "decisions.jsonl")


@pytest.mark.parametrize(("made_by", "rewriting"), [("job", False), ("review", True)])
def test_a_declined_suggestion_is_kept_only_by_hand(job, smerti, visit, made_by, rewriting):
    rows = [{"text": "pizza, crust [0.4]?"}] * 4 + [{"text": "Nothing. [0.4]"}]
    job(rows, "out.csv", "--html", "review.html", "--prefix", "my_", rewriting=rewriting)
    if made_by == "review":
        smerti("review", "out.csv")
    page = visit()
    assert page.locator("[data-row='1'] ins").all_text_contents() == ["sushi", "rice"]
    assert "declined" in page.text_content("[data-row='1']") and "smerti_suggestion" not in page.text_content("#list")
    page.click("#keep-all")
    assert decided(page) == "-----" and "Left out 5 rows" in page.text_content("#message")
    page.fill("#threshold", "0")
    page.click("#settle")
    assert decided(page) == "rrrrr"
    press(page, "a", "2", "j", "e", "!", "Enter")
    page.reload()
    page.click("#keep-all")
    assert decided(page) == "kkkrr" and "(2\xa0corrected)" in page.text_content("#tally")
    download(page, "Save decisions")
    smerti("keep", "out.csv", "--decisions", "decisions.jsonl", "--output", "by_command.jsonl")
    kept = parsed(download(page, format="jsonl"))
    assert kept == parsed(Path("by_command.jsonl").read_bytes())
    texts = [row["my_rewritten" if rewriting else "my_replaced"] for row in kept]
    assert texts == ["sushi, rice [0.4]?", "sushi, crust [0.4]?", "sushi, rice [0.4]?!"]
    assert [row.get("my_rewritten_to") for row in kept] == ["sushi" if rewriting else None] * 3


def test_a_menu_takes_the_letters(job, visit):
    scored_job(job, [0.1, 0.2], goals=["sushi", "salmon"])
    page = visit()
    press(page, "a", "k")
    for menu, letters, choice in [("entity", "salmon", "salmon"), ("decision", "c", "Corrected")]:
        page.focus(f"#{menu}")
        page.keyboard.type(letters)
        assert page.input_value(f"#{menu}") == choice
    page.reload()
    page.focus("#decision")
    press(page, "u", "Backspace")
    assert page.input_value("#decision") == "Undecided" and shown(page) == "2 3 4"
    press(page, "Escape", "x")
    page.reload()
    assert decided(page) == "kr--"


def test_typing_stays_and_is_marked_until_it_is_saved_or_cancelled(job, visit):
    job([{"text": "pizza crust"}] * 3, "out.jsonl", "--html", "review.html")
    page = visit()
    press(page, "e", "!")
    page.click("[data-row='2'] [value=correct]")
    page.click("[data-row='1'] mark.fill")
    assert "Save or cancel" in page.text_content("#message")
    page.click("[data-row='3'] mark.fill")
    page.click("[data-row='1'] [value=reject]")
    for button in ("Download kept", "Save decisions"):
        download(page, button)
        assert "Unsaved typing in 1 row" in page.text_content("#message")
    assert page.is_visible("[data-row='1'] >> text=Not saved")
    page.fill("#find", "absent")
    page.click("#drafts")
    press(page, "Enter")
    assert b"sushi rice!" in download(page) and page.is_hidden("#drafts")


def test_the_enter_that_confirms_a_composition_saves_nothing(job, visit):
    scored_job(job, [0.1])
    page = visit()
    press(page, "e", "s")
    for signal in ({"isComposing": True}, {"keyCode": 229}):
        page.dispatch_event("textarea", "keydown", {"key": "Enter", **signal})
        assert decided(page) == "-"
    page.dispatch_event("textarea", "keydown", {"key": "Enter", "keyCode": 13})
    assert decided(page) == "k"


def test_keys_act_only_on_a_row_in_view(job, visit):
    scored_job(job, [0.1] * 60)
    page = visit()
    for key in "xae1":
        page.evaluate("scrollTo(0, 2000)")
        press(page, key)
        assert set(decided(page)) == {"-"} and "out of view" in page.text_content("#message")
    press(page, "x")
    page.evaluate("scrollTo(0, 2000)")
    page.reload()
    press(page, "x")
    assert decided(page).startswith("rr-") and page.evaluate("scrollY") == 0


def test_a_double_click_is_one_action(job, visit):
    job([{"text": "A crust oven pizza"}] * 4, "out.jsonl", "--html", "review.html")
    page = visit()
    page.dblclick("[data-row='1'] [value=keep]")
    assert decided(page) == "k---"
    page.dblclick("[data-row='1'] mark:has-text('crust')", position={"x": 70, "y": 8})
    assert page.locator("[data-row='1'] ins").all_text_contents() == ["cold counter", "sushi"]
    page.select_option("#decision", "Undecided")
    page.dblclick("[data-row='2'] [value=reject]")
    assert shown(page) == "3 4"
    page.dblclick("[data-row='3'] [value=correct]")
    press(page, "x")
    assert page.input_value("textarea").endswith("sushix")
    page.dblclick("text=Save and keep")
    assert shown(page) == "4" and page.locator("textarea").count() == 0


def write_marked(*lines):
    """A page with a row for each line, in the terminal's notation."""
    kinds = {"=": "entity", "-": "fill", "~": "grammar"}
    with ReviewPage("review.html") as written:
        for line in lines:
            text, *parts = re.split(r"\[(.*?) ([=~-])> (.*?)\]", line)
            edits = []
            for old, arrow, new, rest in zip(*[iter(parts)] * 4, strict=True):
                edits.append(Edit(len(text), len(text + old), new, kinds[arrow]))
                text += old + rest
            written.add(text=text, edits=edits, entity="tacos", status="ok", score=0.875)


def test_undoing_a_fill_takes_its_own_repairs_and_no_others(visit):
    cases = [
        ("[One -> Five] [star ~> stars]. [Bad -> Good].", "1", "One star. Good."),
        ("[5 -> 1] [stars -> star]. [Good -> Bad].", "1", "5 stars. Bad."),
        ("[Bad -> Good], [a ~> an] [poor -> excellent] meal.", "3", "Good, a poor meal."),
        ("[Not  -> ][good ~> Good]. [Bad -> Fine].", "1", "Not good. Fine."),
        ("I [didn't -> did] like [any ~> some] of the [bad -> good] food.", "1", "I didn't like any of the good food."),
        ("The [pizza => tacos] with [crust -> corn] [was ~> were] hot.", "1", "The tacos with crust were hot."),
        ("The [pizza => tacos] [was ~> were] [hot -> fresh].", "2", "The tacos were hot."),
        ("[Pie => Taco]: the [crust -> shells] here [is ~> are] fine.", "1", "Taco: the crust here is fine."),
        (
            "[Pie => Taco] [in ~> on] a [box -> tray], [baked -> filled] [in ~> with] it.",
            "3",
            "Taco on a tray, baked in it.",
        ),
        ("The [awful -> great] [was ~> is] here.", "1", "The awful is here."),
    ]
    write_marked(*(line for line, _, _ in cases))
    page = visit()
    press(page, *(each for _, key, _ in cases for each in (key, "j")))
    assert [row["replaced"] for row in parsed(download(page, format="jsonl"))] == [text for _, _, text in cases]


def test_a_row_with_no_change_left_is_not_kept_unasked(visit):
    write_marked("[One -> Five] [star ~> stars], [bad -> good].", "[Bad -> Good].", "Same.")
    page = visit()
    press(page, "1", "1")
    assert decided(page) == "r--" and page.text_content("[data-row='1'] p") == "One star, bad."
    page.click("#keep-all")
    assert decided(page) == "rk-" and "Overrule" not in page.text_content("#message")
    page.click("#settle")
    assert decided(page) == "rkr"


def is_on_top(page, selector):
    """Whether all of it is in the window, with nothing over it."""
    corners = """part => {
      const { left, right, top, bottom } = part.getBoundingClientRect();
      const points = [left + 4, right - 4].flatMap(x => [[x, top + 4], [x, bottom - 4]]);
      const isUncovered = points.every(at => part.contains(document.elementFromPoint(...at)));
      return isUncovered && part.scrollWidth <= part.clientWidth;
    }"""
    return page.eval_on_selector(selector, corners)


@pytest.mark.parametrize(("width", "height"), [(640, 650), (320, 480), (1000, 300)])
def test_the_footer_and_the_score_are_in_view_in_a_small_window(job, visit, width, height):
    scored_job(job, [0.125] * 20)
    page = visit()
    page.set_viewport_size({"width": width, "height": height})
    press(page, "Escape", "x")
    page.click("#keep-all")
    for place in (0, 200, 9999):
        page.evaluate(f"scrollTo(0, {place})")
        assert is_on_top(page, "#undo") and is_on_top(page, "#message")
    press(page, "k")
    assert is_on_top(page, "[aria-current] .score") and is_on_top(page, "[aria-current] p")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


# WCAG's ratio for each piece of text, after opacity, against the nearest background.
CONTRASTS = """() => {
  const channels = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (value) => (value <= 10.3 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const hasText = (part) => [...part.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  const parts = [...document.querySelectorAll("body :not(:disabled)")].filter((part) => part.checkVisibility());
  return parts.filter(hasText).map((part) => {
    let [opacity, behind] = [1, null];
    for (let outer = part; outer; outer = outer.parentElement) {
      const style = getComputedStyle(outer);
      opacity *= style.opacity;
      if (channels(style.backgroundColor).length === 3) behind ??= channels(style.backgroundColor);
    }
    const ink = channels(getComputedStyle(part).color).map((value, n) => opacity * value + (1 - opacity) * behind[n]);
    const [dark, light] = [luminance(ink), luminance(behind)].sort((a, b) => a - b);
    return [part.outerHTML, light / dark];
  });
}"""


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_all_text_has_a_contrast_of_four_and_a_half(visit, scheme):
    write_marked(*["[A ~> An] [pie => egg] with [crust -> toast]."] * 4)
    page = visit()
    page.emulate_media(color_scheme=scheme)
    press(page, "x", "a")
    page.click("#settle")
    press(page, "x", "k", "e", "!")
    page.click("#keep-all")
    page.click("text=Overrule…")
    contrasts = page.evaluate(CONTRASTS)
    assert len(contrasts) > 50 and [each for each in contrasts if each[1] < 4.5] == []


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
