"""Parsing of CSV and JSON Lines variants, and errors for invalid files."""

import pytest

from models.domain import timestamps
from models.domain.commands import OMITTED
from models.domain.errors import InputError, UnsupportedError
from models.formats.base_reader import ReaderOptions
from models.formats.dates import DateOrder
from models.formats.readers import create_reader

CANONICAL_CSV = (
    "turnId,sentiment,explanation,createdAt\n"
    "a,LIKE,Très bien,2026-03-04\n"
    'b,DISLIKE,"No, ""wrong""",2026-03-14\n'
)


@pytest.fixture
def read_rows(tmp_path):
    def read_rows(content, date_order=None, encoding=None):
        """Return each row's command, or its line number and error message."""
        path = tmp_path / "rows"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        reader = create_reader(path, ReaderOptions(encoding=encoding, date_order=date_order))
        return [
            f"{line}: {item.message}" if isinstance(item, InputError) else item
            for line, item, _ in reader.read_rows()
        ]

    return read_rows


def make_csv_with_delimiter(delimiter):
    return CANONICAL_CSV.replace(",", delimiter).replace(f"No{delimiter}", "No,")


@pytest.mark.parametrize(
    "content",
    [
        CANONICAL_CSV.encode("utf-8-sig"),
        CANONICAL_CSV.encode("utf-16-be"),
        CANONICAL_CSV.encode("utf-32"),
        make_csv_with_delimiter("\t").encode("utf-16"),
        "sep=;\n" + make_csv_with_delimiter(";"),
        make_csv_with_delimiter(", "),
        CANONICAL_CSV.replace("\n", "\r\n"),
        CANONICAL_CSV.replace("\n", "\r"),
        CANONICAL_CSV.replace("\n", ",,\n\n,,,\n"),
        CANONICAL_CSV.replace("turnId,sentiment", " Turn ID ,RATING").replace(
            "createdAt", "created_at"
        ),
        'Sentiment, March\n"Draft\n\n' + CANONICAL_CSV,
        CANONICAL_CSV.replace("DISLIKE", "0").replace("LIKE", "1.0"),
        CANONICAL_CSV.replace("DISLIKE", "-1").replace("LIKE", "+1"),
        CANONICAL_CSV.replace("DISLIKE", "FALSE").replace("LIKE", "true"),
        CANONICAL_CSV.replace("DISLIKE", "Thumbs down").replace("LIKE", " Up "),
        CANONICAL_CSV.replace("2026-03-04", "04/03/2026").replace("2026-03-14", "14/03/2026"),
        CANONICAL_CSV.replace("2026-03-04", "3/4/26").replace("2026-03-14", "3/14/26"),
        CANONICAL_CSV + "\ufeff" + CANONICAL_CSV.partition("\n")[0],
    ],
)
def test_csv_variants_parse_like_canonical_file(read_rows, content):
    canonical_rows = read_rows(CANONICAL_CSV)
    assert [(row.turn_id, row.sentiment, row.explanation) for row in canonical_rows] == [
        ("a", "LIKE", "Très bien"),
        ("b", "DISLIKE", 'No, "wrong"'),
    ]
    assert read_rows(content) == canonical_rows


def make_csv_with_dates(*texts):
    return "like,createdAt\n" + "".join(f'1,"{text}"\n' for text in texts)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04T15:30:00Z",
        "2026-03-04 15:30",
        "2026-03-04 15:30:00 UTC",
        "2026-03-04T21:00:00+0530",
        "2026/03/04 15:30:00",
        "20260304153000",
        "04.03.2026 15:30",
        "4 March 2026 15:30",
        "04-Mar-26 15:30",
        "March 4, 2026 3:30 PM",
        "Wed, 04 Mar 2026 15:30:00 GMT",
        "Wed Mar 04 2026 16:30:00 GMT+0100 (Central European Standard Time)",
        "1772638200",
        "1772638200000",
        "46085.6458333",
    ],
)
def test_supported_date_formats(read_rows, text):
    assert (
        timestamps.to_iso(read_rows(make_csv_with_dates(text))[0].created_at)
        == "2026-03-04T15:30:00+00:00"
    )


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("03/04/2026", "ambiguous: the day or the month may come first. Pass --date-order"),
        ("26-03-04", "year in four digits"),
        ("2026-03-04 15:30 CST", "ambiguous zone CST"),
        ("March 2026", "day, month and year"),
        ("03 04 2026", "day, month and year"),
        ("15:30", "day, month and year"),
        ("31/02/2026", "not a date"),
        ("2026", "not a date"),
        ("yesterday", "not a date"),
    ],
)
def test_ambiguous_or_invalid_dates_are_rejected(read_rows, text, expected_message):
    (message,) = read_rows(make_csv_with_dates(text))
    assert message.startswith(f"2: createdAt '{text}'")
    assert expected_message in message


def test_date_order_comes_from_option_or_consistent_file(read_rows):
    first, contradicting = read_rows(
        make_csv_with_dates("03/04/2026 3:30 PM", "13/04/2026"), DateOrder.MONTH_FIRST
    )
    assert timestamps.to_iso(first.created_at) == "2026-03-04T15:30:00+00:00"
    assert "order mdy" in contradicting
    assert (
        "ambiguous" in read_rows(make_csv_with_dates("03/04/2026", "13/04/2026", "04/13/2026"))[0]
    )


def test_numeric_sentiment_scale_is_inferred_from_column(read_rows):
    three_way = read_rows("sentiment\n0\n1\n-1\n")
    assert [row.sentiment for row in three_way] == ["NEUTRAL", "LIKE", "DISLIKE"]
    assert all("wider scale" in message for message in read_rows("rating\n1\n5\n3\n"))


def test_invalid_row_reports_first_line_and_does_not_affect_other_rows(read_rows):
    valid_row, *errors, last, truncated = read_rows(
        b"like,explanation,turnId\n"
        b'1,"two\nlines",a\n'
        b"1,an, unquoted comma,b\n"
        b'1,"a "stray" quote",c\n'
        b"1,,1.23457E+15\n"
        b",,Total\n"
        b"0,fine\n"
        b"0,cut sho"
    )
    assert (valid_row.explanation, last.explanation) == ("two\nlines", "fine")
    expected_messages = [
        "more cells",
        "quote",
        "rounded",
        "no sentiment",
        "ends in",
    ]
    for message, line, expected_message in zip(
        [*errors, truncated], [4, 5, 6, 7, 9], expected_messages, strict=True
    ):
        assert message.startswith(f"{line}: ")
        assert expected_message in message
    assert read_rows(CANONICAL_CSV.encode("cp1252"), encoding="cp1252") == read_rows(CANONICAL_CSV)


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ('{"vote": {"context": {"channel": "fax"}}}', "context.channel 'fax' must be one of"),
        ('{"vote": {"reasons": ["a", null]}}', "reasons.1 None must be text."),
        ('{"vote": {"turnId": "a", "turn_id": "b"}}', "turnId is given twice."),
        ('{"vote": {"ratting": null}}', "There is no field 'ratting'."),
        ('{"vote": {"\\ud83d": 1}}', "There is no field '\\ud83d'."),
        ('{"partial": {"focusRange": {"start": 0}}}', "focusRange.end is required."),
        ('{"type": "requestLog", "id": "a", "creatdAt": 1}', "There is no field 'creatdAt'."),
    ],
)
def test_validation_error_names_field_and_value(read_rows, line, expected_message):
    (message,) = read_rows(line)
    assert message.startswith(f"1: {expected_message}")


def test_undecodable_file_saves_nothing_until_encoding_is_named(project, importer):
    content = b"like,explanation\n" + b"1,valid text\n" * 6000 + b"0,caf\xe9\n"
    with pytest.raises(UnsupportedError, match=r"UTF-8: .*caf\\xe9.* --encoding cp1252"):
        importer.import_content(project, content)
    assert importer.import_content(project, content, encoding="cp1252").counts == (6001, 0, 0)


def test_json_lines_follow_graphql_input_semantics(read_rows):
    withdrawal, unrated, partial, lenient, *errors = read_rows(
        '\ufeff{"vote": {"turnId": "t", "rating": null, "note": "\\ud83d"}}\r\n\r\n'
        '{"vote": {"turnId": "t"}, "partial": null}\n'
        '{"partial": {"focusSection": "a", "focusRange": {"start": 0, "end": 1}, "like": false}}\n'
        '{"Vote": {"turn_id": 7, "rating": "like", "context": {"channel": "voice"}}}\n'
        '{"vote": {"turnId": "t", "ratting": "UP"}}\n'
        '{"vote": {}, "feedback": {}}\n'
        '{"feedback": {"explanation": ["a"]}}\n'
        '{"feedback": "text"}\n'
        '{"vote": \n'
        f"{'[' * 100_000}\n"
    )
    assert (withdrawal.rating, withdrawal.note, unrated.rating) == (None, "\ud83d", OMITTED)
    assert (partial.focus_range.start, partial.focus_range.unit) == (0, "UTF16")
    assert partial.like is False
    assert (lenient.turn_id, lenient.rating, lenient.context.channel) == ("7", "UP", "VOICE")
    expected_messages = [
        "'ratting'",
        "exactly one",
        "must be text",
        "an object",
        "Not valid JSON",
        "nesting",
    ]
    for line, (message, expected_message) in enumerate(
        zip(errors, expected_messages, strict=True), 6
    ):
        assert message.startswith(f"{line}: ")
        assert expected_message in message


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        ("", "empty"),
        ('[{"vote": {}}]', "one JSON object a line"),
        ("name,age\nAnn,3\n", "neither JSON Lines nor CSV"),
        (b"PK\x03\x04\x14\x00\xff\x00", "neither JSON Lines nor CSV"),
        ("sentiment,Sentiment\n", "two columns hold sentiment"),
    ],
)
def test_unsupported_file_is_rejected(read_rows, content, expected_message):
    with pytest.raises(UnsupportedError, match=expected_message):
        read_rows(content)
