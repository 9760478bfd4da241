"""The context fields in the order that exported files list them."""

from models.domain.commands import Context
from models.domain.fields import get_field_specs

# subjectId precedes the dimensions; programs may read CSV columns by index.
CONTEXT_SPECS = sorted(get_field_specs(Context), key=lambda spec: spec.name != "subject_id")
