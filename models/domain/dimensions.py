"""The dimensions: the properties of an answer by which feedback is scoped and grouped."""

from dataclasses import dataclass
from enum import StrEnum

from models.domain.enums import Channel, Surface
from models.domain.fields import declare_field


@dataclass(slots=True, kw_only=True)
class DimensionValues:
    """The dimensions that a client sets. The context, the scope and report groups extend this."""

    capability: str | None = declare_field("The feature that answered, such as `summarise`.")
    channel: Channel | None = declare_field("Whether the answer was typed or spoken.")
    surface: Surface | None = declare_field(
        "Where the answer was shown. With EMBED, content is kept only with `includeContent`."
    )
    locale: str | None = declare_field("The rater's language. `en_us` is stored as `en-US`.")
    brand: str | None = declare_field("The brand under which the answer was shown.")
    model: str | None = declare_field("The model that answered.")
    prompt_fingerprint: str | None = declare_field(
        "Identifies the prompt versions; see `mintTurn`."
    )


class Dimension(StrEnum):
    """What a report can be grouped by. Each value is a column name.

    The stored group hashes depend on this order, so a change needs a rebuild of the aggregates.
    """

    CAPABILITY = "capability"
    PROMPT_FINGERPRINT = "prompt_fingerprint"
    MODEL = "model"
    WORKLOAD = "workload_id"
    CHANNEL = "channel"
    SURFACE = "surface"
    LOCALE = "locale"
    BRAND = "brand"
    CREATOR_TYPE = "creator_type"
