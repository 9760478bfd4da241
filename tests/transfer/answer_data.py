"""Sample recorded answers, and feedback that inherits from them."""

from tests.support.metadata import build_entries

SOURCE = "Refunds take **five** days."
RENDERED = "Refunds take five days."


def record_answer(api, turn, text=SOURCE, question="How long?", **fields):
    content = {"question": question, "answer": text, "lookups": {"turn": turn}}
    (result,) = api.submit_batch([{"answer": {"turnId": turn, "content": content, **fields}}])
    assert result["userErrors"] == []


def populate_answers(project):
    """Create answers that are unrated, inherited, overridden, shared, regenerated and hashed."""
    api = project.private
    context = {"model": "large", "traceId": "trace", "metadata": build_entries(plan="pro")}
    record_answer(api, "unrated", context=context, providerUniqueId="answer-1")
    record_answer(api, "rated", context=context, creatorUniqueId="gus", workloadKey="refunds")
    api.submit_vote("rated", "DOWN", creatorUniqueId="gus")
    api.submit_vote("rated", creatorUniqueId="hal", content={"answer": SOURCE})
    own_context = {"model": "small", "brand": "own", "metadata": build_entries(plan="free", a="b")}
    rater = {"creatorUniqueId": "ivy", "context": own_context}
    api.submit_vote("rated", content={"question": "Own?", "answer": RENDERED}, **rater)
    api.submit_partial("five days", turnId="rated", focusRange={"start": 13, "end": 22}, **rater)

    record_answer(api, "regenerated", "It is free.")
    api.submit_vote("regenerated", "DOWN", creatorUniqueId="gus")
    record_answer(api, "regenerated", "You pay five euros.")
    api.submit_vote("regenerated", creatorUniqueId="gus", content={"answer": "You pay five euros."})

    api.submit_vote("unrecorded", "DOWN", creatorUniqueId="gus", content={"answer": "No."})
    api.submit_vote("unrecorded", creatorUniqueId="gus", content={"answer": "Yes."})
    record_answer(api, "unrecorded", "Yes.")

    api.record_request_log(providerUniqueId="answer-2", workloadKey="logged")
    record_answer(api, "logged", "Logged.", providerUniqueId="answer-2")
    api.submit_vote("logged", creatorUniqueId="hal")

    record_answer(api, "embedded", context={"surface": "EMBED"})
    api.submit_vote("embedded", creatorUniqueId="gus")
    record_answer(api, "consented", context={"surface": "EMBED"}, includeContent=True)
    api.submit_vote("consented", creatorUniqueId="gus", includeContent=True)
    record_answer(api, "app")
    api.submit_vote("app", creatorUniqueId="gus", context={"surface": "EMBED"})
    api.wait_for_rollups()
