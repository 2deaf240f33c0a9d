"""Each form that a file is really saved in reads as the clean one does, or is refused with its cause."""

import csv
import gzip
import io
import json
import sys
import tracemalloc
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_smerti import SmertiError
from spacy_smerti.files import NO_TEXT, parse_number, read_rows
from spacy_smerti.files.decoding import HEAD_BYTES
from spacy_smerti.files.rows import MAX_ROW_LENGTH, MAX_TEXT_LENGTH

TEXTS = ["The café’s pizza, hot; “fresh”.", 'She said "no" to tea.']
CSV = 'id,text,mask_rate\n1,"The café’s pizza, hot; “fresh”.",0.25\n2,"She said ""no"" to tea.",0.5\n'
SEMICOLONS = 'id;text;mask_rate\n1;"The café’s pizza, hot; “fresh”.";0,25\n2;"She said ""no"" to tea.";0,5\n'
TSV = 'id\ttext\tmask_rate\n1\tThe café’s pizza, hot; “fresh”.\t0.25\n2\tShe said "no" to tea.\t0.5\n'
ITEMS = [{"id": 1, "text": TEXTS[0], "mask_rate": 0.25}, {"id": 2, "text": TEXTS[1], "mask_rate": 0.5}]
JSONL = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in ITEMS)
JSON = json.dumps(ITEMS, ensure_ascii=False, indent=2) + "\n"
CLEAN = {"in.csv": CSV, "in.tsv": TSV, "in.jsonl": JSONL, "in.json": JSON, "in.txt": "\n".join(TEXTS) + "\n"}

SAVED_AS = {
    "UTF-8": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-16 big-endian with no mark": lambda text: text.encode("utf-16-be"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "empty rows": lambda text: ("\n" + text.replace("\n", "\n\n  \n")).encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}
LAID_OUT = {
    "semicolons and a decimal comma": ("in.csv", SEMICOLONS),
    "a quoted decimal comma": ("in.csv", CSV.replace("0.25", '"0,25"')),
    "a percentage": ("in.csv", CSV.replace("0.25", "25%")),
    "tabs in a .csv": ("in.csv", TSV),
    "commas in a .tsv": ("in.tsv", CSV),
    "Excel's sep line": ("in.csv", "sep=;\n" + SEMICOLONS),
    "a title": ("in.csv", "Spring reviews,,\n,,\n" + CSV),
    "a title that reads Text": ("in.csv", "Text\n" + CSV),
    "a title with a stray quote": ("in.csv", '"Spring reviews\n' + CSV),
    "export details": ("in.csv", "# Exported: today\n# Source: shop\n" + SEMICOLONS),
    "group names above the header": ("in.csv", "Details,,Values\n" + CSV),
    "another letter case": ("in.csv", CSV.replace("id,text,mask_rate", "ID,Text,MASK_RATE")),
    "names as words": ("in.csv", CSV.replace("id,text,mask_rate", "id ,text ,Mask Rate")),
    "a space after each comma": ("in.csv", CSV.replace(",text,", ", text, ").replace(',"', ', "').replace(",0", ", 0")),
    "a delimiter ending each line": ("in.csv", CSV.replace("\n", ",\n")),
    "a delimiter ending each row": ("in.csv", CSV.replace("5\n", "5,\n")),
    "rows of bare delimiters": ("in.csv", CSV + ",,\n,,\n"),
    "a capital extension": ("IN.CSV", CSV),
    "a table with no extension": ("export", SEMICOLONS),
    "lines in a .json": ("in.json", JSONL),
    "a list in a .jsonl": ("in.jsonl", JSON),
    "minified": ("in.json", json.dumps(ITEMS, separators=(",", ":"))),
    "indented objects in a row": ("in.json", "\n".join(json.dumps(item, indent=2) for item in ITEMS)),
    "a comma after the last item": ("in.json", JSON.replace("}\n]", "},\n]")),
    "Text for text in JSON": ("in.jsonl", JSONL.replace('"text"', '"Text"')),
    "files joined with their marks": ("in.jsonl", "\ufeff" + JSONL.replace("\n", "\n\ufeff", 1)),
}


def zipped(*names):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in names:
            archive.writestr(name, CSV)
    return file.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows(tmp_path / name, **options))

    return read


def outcomes(rows):
    return [row.problem or row.text for row in rows]


@pytest.mark.parametrize("form", SAVED_AS)
@pytest.mark.parametrize("name", CLEAN)
def test_a_saved_form_reads_as_the_clean_one(read, name, form):
    rows = read(name, SAVED_AS[form](CLEAN[name]))
    assert outcomes(rows) == TEXTS
    assert [row.fields for row in rows] == [row.fields for row in read(name, CLEAN[name])]


@pytest.mark.parametrize("form", LAID_OUT)
def test_a_layout_reads_as_the_clean_one(read, form):
    rows = read(*LAID_OUT[form])
    assert outcomes(rows) == TEXTS
    assert [(int(row.get("id")), parse_number(row.get("mask_rate"))) for row in rows] == [(1, 0.25), (2, 0.5)]
    assert {len(row.fields) for row in rows} == {3}


@pytest.mark.parametrize("name", CLEAN)
def test_standard_input_is_told_by_its_content(monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN[name].encode()))))
    assert outcomes(read_rows("-")) == TEXTS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("in.csv", "id,review\n1,Good.\n", "no header with a column 'text'.*'review'.*--text-field"),
        ("in.csv", "id,body,kind\n1,Good.,text\n2,Bad.,photo\n", "no header"),
        ("in.csv", ",type,message\n0,text,The pizza was hot.\n1,image,A photo.\n", "'type', 'message'.*--text-field"),
        ("in.csv", ",type,message\na,text,hot\nb,image,cold\n", "no header"),
        ("in.csv", ",type\n0,text\n1,image\n", "no header"),
        ("in.csv", "type,message\n1,text,hot\n2,image,cold\n", "no header"),
        ("in.csv", "id,type,\na,text,hot\nb,text,cold\n", "no header"),
        ("in.csv", "review\nGood pizza.\ntext\nBad pizza.\n", "no header"),
        ("in.csv", "review\nPhotos, text, video\nBad pizza.\n", "no header"),
        ("in.json", '{"text":{"0":"Hot.","1":"Cold."}}', "one object of whole columns.*orient="),
        ("in.json", '{\n"id": [1, 2],\n"text": ["Hot.", "Cold."]}', "one object of whole columns"),
        ("in.json", '{"count":2,"data":[{"text":"Hot."},{"text":"Cold."}]}', "under 'data'.*list of objects"),
        ("in.json", '{"columns":["text"],"index":[0],"data":[["Hot."]]}', "under 'data'"),
        ("in.json", '{"0":{"text":"Hot."},"1":{"text":"Cold."}}', "a key for each row"),
        ("in.json", '[[1,"Hot."],[2,"Cold."]]', "rows that are lists"),
        ("in.csv", "Good pizza.\nBad pizza.\n", "no header"),
        ("in.csv", "text,text\na,b\n", "more than one column"),
        ("in.txt", TSV, "starts like TSV.*--input-format"),
        ("export", "id,review\n1,Good.\n", "starts like CSV"),
        ("export", "Spring reviews\nid,text\n1,Good.\n", "starts like CSV"),
        ("in.txt", JSONL, "starts like JSONL"),
        ("in.json", JSON[:-20], "from line 7"),
        ("in.json", JSON[:-3], "ends before the list"),
        ("in.json", JSON + JSON, "more follows"),
        ("in.json", "```json\n" + JSON + "```\n", "code fence"),
        ("in.csv.gz", gzip.compress(CSV.encode())[:-12], "incomplete gzip"),
        ("in.csv", b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected"),
        ("in.txt", bytes(range(256)) * 4, "is not text"),
        ("in.csv.zip", zipped("in.csv"), r"is a zip archive. Unzip it.*in\.csv"),
        ("in.docx", zipped("[Content_Types].xml", "word/document.xml"), "is a Word document"),
        ("in.ods", zipped("mimetype", "META-INF/manifest.xml"), "is an OpenDocument file"),
        ("in.xlsx", zipped("[Content_Types].xml")[:-30], "not a readable xlsx"),
        ("in.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "image/png"),
        ("in.feather", b"ARROW1\0\0", "is an Arrow or Feather file"),
        ("in.conllu", "1 Ann Ann PROPN\n", "is a CoNLL-U treebank"),
        ("in.parquet", CSV, "not a readable Parquet"),
        ("in.xlsx", CSV, "not a readable xlsx"),
        ("in.spacy", CSV, "not a .spacy file"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_an_unclear_or_broken_file_is_refused_with_the_cause(read, name, content, cause):
    with pytest.raises(SmertiError, match=cause):
        read(name, content)


def test_a_missing_file_and_an_unknown_encoding_are_named(read, tmp_path):
    with pytest.raises(SmertiError, match=r"nowhere\.csv: No such file"):
        list(read_rows(tmp_path / "nowhere.csv"))
    with pytest.raises(SmertiError, match="no encoding 'klingon'"):
        read("in.csv", CSV, encoding="klingon")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1251", "Пицца была горячей"),
        ("shift_jis", "ピザは熱かった"),
        ("mac_roman", "The café isn’t bad"),
        ("cp1250", "Pizza była gorąca"),
    ],
)
def test_another_code_page_is_read_with_a_line_that_names_the_fix(read, caplog, encoding, text):
    content = f"text\n{text}\nplain\n".encode(encoding)
    assert outcomes(read("in.csv", content, encoding=encoding)) == [text, "plain"]
    assert not caplog.messages
    assert read("in.csv", content)[1].text == "plain"
    assert "reading it as Windows-1252. If it isn't, pass --encoding" in caplog.text


@pytest.mark.parametrize("line", ["plain", "BMW cars are good", "a"])
def test_utf8_may_start_with_much_ascii_and_a_damaged_byte_costs_its_row_only(read, caplog, line):
    start = f"{line}\n" * (HEAD_BYTES // len(line))
    first, bad, last = read("in.txt", f"{start}café\n".encode() + b"caf\xe9\n" + "thé\n".encode())[-3:]
    assert (first.text, bad.text, last.text) == ("café", "caf\\xe9", "thé")
    assert "not valid UTF-8" in bad.problem and "--encoding" in bad.problem
    assert not caplog.messages


@pytest.mark.parametrize("name", CLEAN)
def test_a_named_encoding_may_have_its_byte_order_mark(read, name):
    assert outcomes(read(name, CLEAN[name].encode("utf-8-sig"), encoding="utf-8")) == TEXTS


def test_windows_1252_is_noticed_far_into_a_file(read, caplog):
    assert read("in.txt", ("plain\n" * 5000 + "café\n").encode("cp1252"))[-1].text == "café"
    assert "Windows-1252" in caplog.text


@pytest.mark.parametrize("text", ["It’s great", "café", "The pizza in São Paulo", "€5 … nice™"])
def test_short_windows_1252_is_not_taken_for_another_encoding(read, text):
    assert outcomes(read("in.txt", text.encode("cp1252"))) == [text]


@pytest.mark.parametrize(
    "content",
    [
        "text;tags\nNice room, but noisy;room|view|bed\n",
        "Reviews, spring\ntext\tstars\nNice room, but noisy\t1\n",
        "text;price, EUR\nNice room, but noisy;3\n",
    ],
)
def test_marks_in_cells_or_a_title_are_not_taken_for_the_delimiter(read, content):
    assert outcomes(read("in.csv", content)) == ["Nice room, but noisy"]


def test_a_json_list_keeps_a_rows_spelling_and_its_faults_cost_only_that_row(read):
    first, second = read("in.json", '[{"text": "a", "n": NaN, "m": 1.50e2},\n{"text": "a", "text": "b"}]')
    assert (first.text, first.raw) == ("a", '{"text": "a", "n": NaN, "m": 1.50e2}')
    assert second.line == 2 and "twice" in second.problem


def test_quoted_line_breaks_are_kept_and_rows_know_their_first_line(read):
    rows = read("in.csv", 'id,text\r\n1,"one\r\n\r\ntwo"\r\n2,three\r\n')
    assert [(row.line, row.text) for row in rows] == [(2, "one\r\n\r\ntwo"), (5, "three")]


@pytest.mark.parametrize(
    ("line", "reason"),
    [('2,"never closed', "quote"), ('2,"Great" pizza', "quote"), ("2,hot, fresh", "this row 3"), ("2", "this row 1")],
)
@pytest.mark.parametrize("last", ["3,last", '3,"last"'])
def test_a_bad_csv_row_is_kept_and_costs_no_other(read, line, reason, last):
    first, bad, after = read("in.csv", f"id,text\n1,first\n{line}\n{last}\n")
    assert (first.text, after.text, after.line) == ("first", "last", 4)
    assert (bad.line, bad.raw) == (3, line)
    assert reason in bad.problem


def test_an_unquoted_comma_before_an_empty_cell_does_not_shift_columns(read):
    assert "this row 3" in read("in.csv", "text,label\nfine,\nhot, fresh,\n")[1].problem


def test_a_line_of_plain_text_with_the_word_text_is_no_header(read):
    assert outcomes(read("export", "Good pizza.\nCall, text, or write.\n")) == ["Good pizza.", "Call, text, or write."]


def test_a_lone_column_keeps_its_commas(read):
    assert outcomes(read("in.csv", 'text\nhot, fresh\n"cold, stale"\n')) == ["hot, fresh", "cold, stale"]


@pytest.mark.parametrize("line", ["Photos, text, and video all load fast.", "Photos, text, video", "Text", "a;text;b"])
@pytest.mark.parametrize("place", [0, 2])
def test_no_later_line_of_a_lone_column_is_taken_for_its_header(read, line, place):
    texts = ["The pizza was hot.", "Cold soup", "Good fries, good buns, bad salad."]
    texts.insert(place, line)
    assert outcomes(read("in.csv", "\n".join(["text", *texts]))) == texts


@pytest.mark.parametrize(
    "table",
    [
        'id,text\n1,"Best pizza\n2,The soup was cold.\n3,I ordered the 12"\n4,Meh\n',
        'label,text\npos,"Best pizza\nneg,Cold soup, sadly\npos,I had the 12"\nneg,Meh\n',
        'text;label\n"Best pizza;pos\nCold soup;very neg\nI had the 12";pos\nMeh;neg\n',
        'id, text\n1, "Best pizza\n2, Cold, stale\n3, I had the 12"\n4, Meh\n',
    ],
)
def test_rows_that_stray_quotes_may_have_joined_are_each_kept_and_named(read, table):
    *doubtful, last = read("in.csv", table)
    assert [row.raw for row in doubtful] == table.splitlines()[1:4]
    assert all("lines 2 to 4" in row.problem for row in doubtful)
    assert last.text == "Meh"


@pytest.mark.parametrize("text", ["Great pizza\nBad soup, sadly.", "I paid\n1,000 for it", "Hot\nand it was good,but"])
def test_a_quoted_text_with_a_comma_on_each_line_is_one_row(read, text):
    assert outcomes(read("in.csv", f'label,text\npos,"{text}"\n')) == [text]
    assert outcomes(read("in.csv", f'text,label\n"{text}",pos\n')) == [text]


@pytest.mark.parametrize("line", ["1,The pizza was hot, and the soup was cold.", "1,I paid $1,000", "1,Hot!, he said"])
def test_a_delimiter_that_ends_the_header_cuts_no_text(read, line):
    bad, *good = read("in.csv", f'id,text,\n{line}\n2,Fine.,\n3,Good.,a note\n4,"hot, fresh",a note\n')
    assert (bad.line, bad.raw) == (2, line)
    assert "may have been cut at ','" in bad.problem
    assert outcomes(good) == ["Fine.", "Good.", "hot, fresh"]


def test_tsv_without_quoting_keeps_its_quotes_and_joins_no_rows(read):
    assert outcomes(read("in.tsv", 'text\tn\n"Great" pizza\t1\n"Open\t2\n')) == ['"Great" pizza', '"Open']
    first, second = read("in.tsv", 'text\tn\n"Open\t1\nshut"\t2\n')
    assert "several rows" in first.problem and second.raw == 'shut"\t2'
    assert len(read("in.tsv", 'title\ttext\nHot\t"Open\nA very long title\tHe said ""no"" at 12"\n')) == 2


def test_unnamed_and_repeated_columns_lose_nothing(read):
    [row] = read("in.csv", ",text,note,note\n0,hi,a,b\n")
    assert row.fields == {"column 1": "0", "text": "hi", "note": "a", "note (4)": "b"}


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"text": "cut', "not valid JSON"),
        ("[1, 2]", "not a JSON object"),
        ('{"text": "a", "text": "b"}', "twice"),
        ('{"text": "\\ud83d"}', "lone surrogate"),
        ('{"text": null}', NO_TEXT),
        ('{"body": "a"}', NO_TEXT),
        ('{"text": 7}', "not a string"),
        ('{"Text": "a", "TEXT": "b"}', "rename one"),
        pytest.param('{"text": ' + "[" * 5000, "nested", id="deep"),
    ],
)
def test_a_bad_json_line_is_kept_and_costs_no_other(read, line, reason):
    bad, good = read("in.jsonl", line + '\n{"text": "\\ud83d\\ude00"}\n')
    assert (bad.line, bad.raw, good.text) == (1, line, "😀")
    assert reason in bad.problem


def test_the_first_text_field_that_a_row_has_is_used(read):
    rows = read("in.json", '{"reviewText": "a"}\n{"headline": "b"}\n', text_fields=["text", "reviewText", "headline"])
    assert outcomes(rows) == ["a", "b"]


def test_a_json_list_may_span_chunks_and_hold_plain_strings(read):
    texts = [f"text {number} " + "é" * (number % 90) for number in range(3000)] + ["x" * MAX_TEXT_LENGTH]
    rows = read("in.json", json.dumps(texts, indent=0))
    assert outcomes(rows) == texts
    assert rows[-1].line == len(texts) + 1


def test_texts_and_rows_past_the_limits_are_bad_rows(read):
    lines = ["x" * MAX_TEXT_LENGTH, "x" * (MAX_TEXT_LENGTH + 1), "x" * (MAX_ROW_LENGTH + 5), "last"]
    at_limit, long_text, long_row, last = read("in.csv", "\n".join(["text", *lines]))
    assert at_limit.problem is None
    assert "100,000 characters" in long_text.problem
    assert "10,000,000 characters" in long_row.problem
    assert (last.line, last.text) == (5, "last")


@pytest.mark.parametrize("name", ["in.csv", "in.jsonl", "in.json", "in.txt"])
def test_a_file_is_never_held_whole(tmp_path, name):
    line = json.dumps({"text": "word " * 2000}) if "json" in name else "word " * 2000
    lines = {"in.csv": ["text", *[line] * 500], "in.json": ["[", *[line + ","] * 500, "]"]}.get(name, [line] * 500)
    (tmp_path / name).write_text("\n".join(lines))
    # Once before, so that what is loaded at first use doesn't count.
    next(read_rows(tmp_path / name))
    tracemalloc.start()
    count = sum(row.problem is None for row in read_rows(tmp_path / name))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 500
    assert peak < (tmp_path / name).stat().st_size / 2


CELLS = st.text(st.sampled_from("ab ,;\t|\"'\r\né\u2028"), max_size=8)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",;"))
def test_whatever_the_csv_module_writes_is_read_back(tmp_path_factory, cells, delimiter):
    path = tmp_path_factory.getbasetemp() / "property.csv"
    rows = [{"id": str(number), "text": text, "note": note} for number, (text, note) in enumerate(cells)]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, ["id", "text", "note"], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    assert [row.fields for row in read_rows(path)] == rows


VALUES = st.sampled_from(["text", "Text", "7", "", "a, text, b", "a;text", 'a 12" pie', "Good pizza.", "é\nb", "a\tb"])


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    table=st.lists(st.tuples(VALUES.filter(bool), VALUES, VALUES), min_size=1, max_size=5),
    names=st.sampled_from([["text"], ["text", "kind"], ["", "kind", "text"], ["id", "text", "kind"]]),
    suffix=st.sampled_from(["csv", "csv;", "csv|", "tsv", "jsonl", "json", "xlsx"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    title=st.sampled_from([[], [["Spring reviews"]], [["Spring reviews"], []]]),
    is_gzipped=st.booleans(),
)
def test_a_table_in_any_form_reads_back_with_every_row(
    tmp_path_factory, table, names, suffix, encoding, line_end, title, is_gzipped
):
    others = [name for name in names if name != "text"]
    items = [{"text": text, **dict(zip(others, rest, strict=False))} for text, *rest in table]
    rows = [*title, names, *([item[name] for name in names] for item in items)]
    if suffix == "xlsx":
        workbook, file = openpyxl.Workbook(), io.BytesIO()
        for row in rows:
            workbook.active.append(row)
        workbook.save(file)
        content = file.getvalue()
    elif suffix.startswith("json"):
        lines = map(json.dumps, items) if suffix == "jsonl" else [json.dumps(items, ensure_ascii=False, indent=1)]
        content = line_end.join(lines).encode(encoding)
    else:
        file, delimiter = io.StringIO(), suffix[3:] or {"csv": ",", "tsv": "\t"}[suffix]
        csv.writer(file, delimiter=delimiter, lineterminator=line_end).writerows(rows)
        content = file.getvalue().encode(encoding)
    path = tmp_path_factory.getbasetemp() / f"table.{suffix.rstrip(';|')}"
    path.write_bytes(gzip.compress(content) if is_gzipped else content)
    assert outcomes(read_rows(path)) == [item["text"] for item in items]


@pytest.mark.parametrize("value", ["NaN", "inf", "n/a", "about 0.4", "0,4,1", "", True, None, [0.4]])
def test_what_is_not_a_number_is_not_guessed_at(value):
    assert parse_number(value) is None
