"""Parameters of the generated data. Optimize with LIFELIKE and validate with SCATTERED."""

from dataclasses import dataclass

from benchmarks.data.text_generator import ENGLISH, MULTILINGUAL, TextGenerator


@dataclass(frozen=True)
class DataShape:
    name: str
    text_generator: TextGenerator
    days: int
    prompt_lifetime_days: int
    # Each dimension's values, in descending frequency.
    dimensions: dict[str, list[str]]
    answer_lengths: tuple[int, int]
    up_share: float
    highlighted_share: float
    max_partials: int
    canned_share: float
    logged_share: float
    # The share of records written with `submitFeedback` rather than as votes.
    free_form_share: float
    rater_field: str
    rater_count: int
    uuid_turns: bool


def _build_numbered_names(prefix: str, count: int) -> list[str]:
    return [f"{prefix}-{number}" for number in range(count)]


LIFELIKE = DataShape(
    name="lifelike",
    text_generator=ENGLISH,
    days=365,
    prompt_lifetime_days=14,
    dimensions={
        "capability": [
            *("chat", "summary", "coverage", "next-steps"),
            *("letter", "triage", "translation", "fraud-check"),
        ],
        "model": ["medium", "small", "large"],
        "channel": ["TEXT", "VOICE"],
        "surface": ["APP", "EMBED"],
        "locale": ["en-US", "en-GB", "de-DE", "fr-FR", "es-MX"],
        "brand": ["harbor", "summit"],
    },
    answer_lengths=(200, 3000),
    up_share=0.7,
    highlighted_share=0.2,
    max_partials=10,
    canned_share=0,
    logged_share=0.1,
    free_form_share=0,
    rater_field="creatorUniqueId",
    rater_count=50_000,
    uuid_turns=False,
)

SCATTERED = DataShape(
    name="scattered",
    text_generator=MULTILINGUAL,
    days=900,
    prompt_lifetime_days=2,
    dimensions={
        "capability": _build_numbered_names("機能", 40),
        "model": _build_numbered_names("model", 30),
        "channel": ["VOICE", "TEXT"],
        "surface": ["EMBED", "APP"],
        "locale": [
            f"{language}-{region}"
            for language in ("ja", "ru", "ar", "zh", "ko", "hi", "el", "vi")
            for region in ("JP", "US", "DE", "AE", "IN")
        ],
        "brand": _build_numbered_names("магазин", 3000),
    },
    answer_lengths=(60, 700),
    up_share=0.45,
    highlighted_share=0.4,
    max_partials=3,
    canned_share=0.6,
    logged_share=0.3,
    free_form_share=0.3,
    rater_field="fingerprintId",
    rater_count=2_000_000,
    uuid_turns=True,
)

SHAPES = {shape.name: shape for shape in (LIFELIKE, SCATTERED)}
