import gzip
from datetime import datetime

import openpyxl
import pytest

from spacy_smerti import SmertiError
from spacy_smerti.files import read_rows

TABLE = [["id", "Text"], [1, "Good pizza."], [2, "Cold tea."]]


@pytest.fixture
def save(tmp_path):
    def save(**sheets):
        workbook = openpyxl.Workbook()
        for title, rows in sheets.items():
            sheet = workbook.create_sheet(title)
            for row in rows:
                sheet.append(row)
        workbook.save(tmp_path / "in.xlsx")
        return tmp_path / "in.xlsx"

    return save


@pytest.mark.parametrize(
    "sheets",
    [
        {"data": TABLE},
        {"notes": [["Exported today"]], "data": TABLE, "more": [["total", 3]]},
        {"data": [["Spring reviews"], [], *TABLE]},
        {"data": [[], *([None, *row] for row in TABLE)]},
        {"data": [*TABLE[:2], [], [" ", None], TABLE[2]]},
    ],
    ids=["clean", "other sheets", "a title", "offset", "empty rows"],
)
def test_a_layout_reads_as_the_clean_one(save, sheets):
    rows = [(row.fields, row.text) for row in read_rows(save(**sheets))]
    assert rows == [({"id": number, "Text": text}, text) for number, text in TABLE[1:]]


def test_several_sheets_of_texts_need_a_choice(save):
    path = save(spring=TABLE, autumn=[["text"], ["Warm soup."]])
    with pytest.raises(SmertiError, match=r"spring, autumn.*--sheet"):
        list(read_rows(path))
    with pytest.raises(SmertiError, match="no sheet 'winter'"):
        list(read_rows(path, sheet="winter"))
    assert [row.text for row in read_rows(path, sheet="autumn")] == ["Warm soup."]


def test_cells_keep_their_types_and_the_text_is_always_text(save):
    day = datetime(2024, 2, 1)
    path = save(data=[["text", "on"], [42, day], ["=) nice", True], ["a_x000D_\nb", 0.5, "aside"], [None, 1]])
    assert [(row.line, row.fields) for row in read_rows(path)] == [
        (2, {"text": "42", "on": day}),
        (3, {"text": "=) nice", "on": True}),
        (4, {"text": "a\r\nb", "on": 0.5, "column 3": "aside"}),
        (5, {"text": "", "on": 1}),
    ]


def test_a_workbook_is_told_by_its_bytes(save, tmp_path):
    (tmp_path / "export.gz").write_bytes(gzip.compress(save(data=TABLE).read_bytes()))
    assert [row.text for row in read_rows(tmp_path / "export.gz")] == ["Good pizza.", "Cold tea."]
