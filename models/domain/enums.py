"""Enumerations. Their values are stored in the database, and most are GraphQL enum values."""

from enum import StrEnum


class Sentiment(StrEnum):
    LIKE = "LIKE"
    NEUTRAL = "NEUTRAL"
    DISLIKE = "DISLIKE"


class Rating(StrEnum):
    UP = "UP"
    DOWN = "DOWN"


class Channel(StrEnum):
    TEXT = "TEXT"
    VOICE = "VOICE"


class Surface(StrEnum):
    APP = "APP"
    EMBED = "EMBED"


class CreatorType(StrEnum):
    HUMAN = "HUMAN"
    AGENT = "AGENT"
    UNKNOWN = "UNKNOWN"


class OffsetUnit(StrEnum):
    UTF16 = "UTF16"
    CODE_POINT = "CODE_POINT"


class Anchor(StrEnum):
    EXACT = "EXACT"
    RELOCATED = "RELOCATED"
    AMBIGUOUS = "AMBIGUOUS"
    NOT_FOUND = "NOT_FOUND"


class ScoreBand(StrEnum):
    POSITIVE = "POSITIVE"
    MIXED = "MIXED"
    NEGATIVE = "NEGATIVE"


class Verdict(StrEnum):
    A_BETTER = "A_BETTER"
    B_BETTER = "B_BETTER"
    INCONCLUSIVE = "INCONCLUSIVE"


class ComparisonSide(StrEnum):
    A = "A"
    B = "B"


class Interval(StrEnum):
    DAY = "DAY"
    WEEK = "WEEK"
    MONTH = "MONTH"


class CredentialType(StrEnum):
    """How a request authenticated. A row stores its strongest writer's type as `author`."""

    PUBLIC_KEY = "PUBLIC"
    TOKEN = "TOKEN"
    API_KEY = "PRIVATE"
