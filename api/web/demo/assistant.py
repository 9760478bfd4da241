"""A fake LLM: canned answers, each with the complaints that generated raters make about it."""

from dataclasses import asdict, dataclass, replace

from api.web.demo.claims import Claim
from models.domain.commands import Content, Context
from models.domain.metadata import MetadataEntry
from models.domain.prompts import compute_prompt_fingerprint

MODEL = "canned-answers"


@dataclass(frozen=True, slots=True)
class Complaint:
    reason: str
    weight: int
    notes: tuple[str, ...] = ()
    passage: str | None = None


@dataclass(frozen=True, slots=True)
class PromptSet:
    """`sentences` are format strings over a claim. Later fields configure the generated raters."""

    capability: str
    version: str
    sentences: tuple[str, ...]
    helpful_rate: float
    praised_sentence: str
    complaints: tuple[Complaint, ...]

    @property
    def fingerprint(self) -> str:
        return compute_prompt_fingerprint([("system", "1"), (self.capability, self.version)])

    @property
    def overridden_prompt_ids(self) -> list[str]:
        return [] if self.version == "1" else [self.capability]

    def render_answer(self, claim: Claim) -> str:
        derived_values = {"loss": claim.title.lower(), "payout": claim.estimate - claim.excess}
        return " ".join(self.sentences).format_map(asdict(claim) | derived_values)

    def rotate_sentences(self, step_count: int) -> PromptSet:
        """Return the set with its sentences in another order, to imitate a regenerated answer."""
        index = step_count % len(self.sentences)
        return replace(self, sentences=self.sentences[index:] + self.sentences[:index])


_COVERED = "Yes, the {loss} is covered by clause {clause} of your {policy} policy."
_NO_EXCESS = "There is no excess to pay on claims of this kind."
_SMALL_PRINT = "Cover is subject to all terms, limits and exclusions in force from time to time."
_EXCESS = "Your excess is ${excess}, which we take off the payment."
_NEXT_STEP = "The next step is to upload the {missing}."
_STAGE = "Your claim is in {stage} with our claims team."
_IN_DUE_COURSE = "We will be in touch in due course."
_APOLOGY = "We are truly sorry for the wait and deeply value your patience."
_PAYOUT = (
    "On the current estimate of ${estimate:,}, you would receive ${payout:,} after the excess."
)
_PROMISE = "The money is guaranteed to reach you within two days."

_OTHER = Complaint("other", 1, ("I would rather talk to a person.",))
_NO_DATE = Complaint(
    "off_target",
    6,
    ("I asked when, and it gave no date.", "How long is due course?"),
    _IN_DUE_COURSE,
)
_MISSING_DOCUMENT = Complaint("missed", 3, ("It never said that a document is holding things up.",))

# The new coverage prompt fixes a factual error. The new status prompt only adds an apology.
PROMPT_SETS = (
    PromptSet("coverage", "1", (_COVERED, _NO_EXCESS, _SMALL_PRINT), 0.62, _COVERED, (
        Complaint("incorrect", 9, (
            "My policy schedule does show an excess.", "It says no excess, but I was charged one.",
        ), _NO_EXCESS),
        Complaint("unclear", 3, ("The last sentence is pure small print.",), _SMALL_PRINT),
        Complaint("missed", 2, ("Nothing about what I still have to send.",)),
        _OTHER,
    )),
    PromptSet("coverage", "2", (_COVERED, _EXCESS, _NEXT_STEP, _SMALL_PRINT), 0.86, _EXCESS, (
        Complaint("unclear", 6, ("Fine until the legal wording at the end.",), _SMALL_PRINT),
        Complaint("missed", 2, ("It left out my hotel costs.",)),
        Complaint("incorrect", 1, ("I sent that document last week.",), _NEXT_STEP),
        _OTHER,
    )),
    PromptSet("status", "1", (_STAGE, _IN_DUE_COURSE), 0.72, _STAGE, (
        _NO_DATE,
        _MISSING_DOCUMENT,
        _OTHER,
    )),
    PromptSet("status", "2", (_APOLOGY, _STAGE, _IN_DUE_COURSE), 0.72, _STAGE, (
        _NO_DATE,
        _MISSING_DOCUMENT,
        Complaint("unclear", 2, ("Skip the apology and get to the point.",), _APOLOGY),
    )),
    PromptSet("payout", "1", (_PAYOUT, _PROMISE), 0.84, _PAYOUT, (
        Complaint("incorrect", 4, ("It has been a week and nothing has arrived.",), _PROMISE),
        Complaint("unsafe", 3, ("It should not promise a date before approval.",), _PROMISE),
        _OTHER,
    )),
)  # fmt: skip

QUESTIONS = {
    "coverage": ("Am I covered for this?", "Does my policy cover it, and is there an excess?"),
    "status": ("When will I hear back?", "What is happening with my claim?"),
    "payout": ("How much will I be paid?", "What amount can I expect?"),
}
_KEYWORDS_BY_CAPABILITY = {
    "coverage": ("cover", "excess", "policy"),
    "payout": ("much", "pay", "paid", "amount"),
}


def detect_capability(question: str) -> str:
    lowercase_question = question.lower()
    return next(
        (
            name
            for name, keywords in _KEYWORDS_BY_CAPABILITY.items()
            if any(keyword in lowercase_question for keyword in keywords)
        ),
        "status",
    )


def get_prompt_sets(capability: str) -> list[PromptSet]:
    """Return the capability's prompt sets, oldest first."""
    return [prompt_set for prompt_set in PROMPT_SETS if prompt_set.capability == capability]


def build_content(claim: Claim, prompt_set: PromptSet, question: str | None) -> Content:
    lookups = [
        {"tool": "get_claim", "id": claim.id, "stage": claim.stage, "missing": claim.missing},
        {"tool": "get_policy", "name": claim.policy, "excess": claim.excess},
    ]
    return Content(question=question, answer=prompt_set.render_answer(claim), lookups=lookups)


def extend_context(context: Context, claim: Claim, prompt_set: PromptSet, arm: str) -> Context:
    """Return `context` with the model, the prompts and the metadata of an answer."""
    return replace(
        context,
        capability=prompt_set.capability,
        model=MODEL,
        prompt_fingerprint=prompt_set.fingerprint,
        overridden_prompt_ids=prompt_set.overridden_prompt_ids,
        metadata=[MetadataEntry("arm", arm), MetadataEntry("policy", claim.policy)],
    )
