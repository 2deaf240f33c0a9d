import io
import json
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spacy_smerti import SmertiError
from spacy_smerti.files import parquet_writer, read_rows

JOB = ("--input", "in.parquet", "--output", "out.parquet")
TYPED = pa.table(
    {
        "text": pa.array(["a", None, "c"], pa.large_string()),
        "small": pa.array([1, None, 3], pa.int8()),
        "huge": pa.array([2**64 - 1, 0, 1], pa.uint64()),
        "single": pa.array([0.1, 2, None], pa.float32()),
        "price": pa.array([Decimal("1.10"), None, Decimal("3.00")], pa.decimal128(9, 2)),
        "at": pa.array([1_700_000_000_123_456_789, 0, None], pa.timestamp("ns", "UTC")),
        "zoned": pa.array([datetime(2024, 2, 1, tzinfo=UTC)] * 3, pa.timestamp("ns", "UTC")),
        "day": [date(2024, 2, 1)] * 3,
        "blob": [b"\xff\x00", b"", None],
        "label": pa.array(["x", "y", "x"]).dictionary_encode(),
        "tags": [[1, 2], [], None],
        "who": [{"name": "Ann", "age": 3}, None, {"name": None, "age": 4}],
        "counts": pa.array([[("a", 1)], [], None], pa.map_(pa.string(), pa.int32())),
    },
    metadata={"origin": "a test"},
)


@pytest.fixture(autouse=True)
def small_groups(monkeypatch):
    monkeypatch.setattr(parquet_writer, "GROUP_BYTES", 500)


@pytest.mark.parametrize("flags", [(), ("--workers", "2")])
def test_every_column_keeps_its_type_and_values(shout, flags):
    pq.write_table(TYPED, "in.parquet")
    shout(*JOB, *flags)
    before, after = pq.read_table("in.parquet"), pq.read_table("out.parquet")
    assert after.select(TYPED.column_names).equals(before)
    assert after.schema.metadata == before.schema.metadata
    assert after["status"].to_pylist() == ["ok", "error", "ok"]
    assert after["loud"].to_pylist() == ["A", "", "C"]


def test_a_data_frame_comes_back_whole_after_a_stop_and_with_several_results_a_row(shout):
    texts = [f"row {number}" for number in range(599)] + ["refuse"]
    frame = pd.DataFrame({"text": texts, "kind": pd.Categorical(["a", "b", "c"] * 200)}, index=range(1200, 0, -2))
    frame.to_parquet("in.parquet", row_group_size=250, index=True)
    with pytest.raises(SmertiError, match="The model refuses"):
        shout(*JOB, repeats=2)
    Path("allowed").touch()
    shout(*JOB, "--resume", repeats=2)
    result = pd.read_parquet("out.parquet")
    pd.testing.assert_frame_equal(result[["text", "kind"]], frame.loc[frame.index.repeat(2)])
    assert list(result["loud"]) == [text.upper() for text in result["text"]]


def test_other_formats_get_every_value(shout):
    pq.write_table(TYPED, "in.parquet")
    first = json.loads(shout("--input", "in.parquet").splitlines()[0])
    assert (first["huge"], first["price"], first["blob"], first["tags"]) == (2**64 - 1, "1.10", "/wA=", [1, 2])
    assert "22:13:20.123456789" in first["at"]
    shout("--input", "in.parquet", "--output", "out.xlsx")
    assert next(read_rows("out.xlsx")).fields["zoned"] == "2024-02-01T00:00:00+00:00"


@pytest.mark.parametrize(
    ("values", "stored"),
    [
        ([1, None], None),
        ([None, True], None),
        ([1, 2.5], None),
        ([[], ["a"]], None),
        ([{"a": 1}, {"a": 2}], None),
        ([1, "007"], ["1", "007"]),
        ([2**53 + 1, 0.5], [str(2**53 + 1), "0.5"]),
        ([1, 2**70], ["1", str(2**70)]),
        ([{"a": 1}, {"b": 2}], ['{"a": 1}', '{"b": 2}']),
        ([{}, {}], ["{}", "{}"]),
    ],
)
def test_a_column_of_json_gets_a_type_that_holds_all_its_values_or_is_text(shout, values, stored):
    lines = "".join(json.dumps({"text": "x" * 500, "value": value}) + "\n" for value in values)
    output = shout("--input", "-", "--output-format", "parquet", stdin=lines.encode())
    assert pq.read_table(io.BytesIO(output))["value"].to_pylist() == (stored or values)


def test_a_workbooks_dates_stay_dates(shout):
    workbook = openpyxl.Workbook()
    workbook.active.append(["text", "on"])
    workbook.active.append(["a", datetime(2024, 2, 1, 9, 30)])
    workbook.save("in.xlsx")
    shout("--input", "in.xlsx", "--output", "out.parquet")
    assert pq.read_table("out.parquet")["on"].to_pylist() == [datetime(2024, 2, 1, 9, 30)]


def test_no_rows_give_the_columns_alone(shout):
    pq.write_table(TYPED.slice(0, 0), "in.parquet")
    shout(*JOB)
    table = pq.read_table("out.parquet")
    assert (table.num_rows, table.schema.field("small").type, table.column_names[len(TYPED.schema)]) == (
        0,
        pa.int8(),
        "loud",
    )


def test_a_pipe_of_parquet_is_read_and_a_wrong_or_cut_file_is_refused(shout):
    pq.write_table(TYPED, "in.parquet")
    content = Path("in.parquet").read_bytes()
    output = shout("--input", "-", "--output-format", "parquet", stdin=content)
    assert pq.read_table(io.BytesIO(output))["small"].equals(TYPED["small"])
    with pytest.raises(SmertiError, match=r"'small'.*--text-field"):
        shout(*JOB, "--text-field", "body")
    with pytest.raises(SmertiError, match="not a readable Parquet file"):
        shout("--input", "-", stdin=content[:-100])


def test_a_row_group_is_never_held_whole(tmp_path):
    texts = [f"{number} " * 200 for number in range(20_000)]
    pq.write_table(pa.table({"text": texts}), tmp_path / "in.parquet", compression="none")
    before = pa.total_allocated_bytes()
    peak = max(pa.total_allocated_bytes() for _ in read_rows(tmp_path / "in.parquet"))
    assert peak - before < (tmp_path / "in.parquet").stat().st_size / 3
