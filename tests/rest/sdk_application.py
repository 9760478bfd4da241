"""An application that uses the Coolhand SDK. test_sdk.py runs it in a process of its own.

Importing the SDK patches httpx, and without COOLHAND_BASE_URL it reports to a public host.
"""

import asyncio
import json
import os

import httpx

URL = "https://api.openai.com/v1/chat/completions"  # Not contacted: the transport is mocked.
PLAIN, STREAMED = "Refunds take five days.", "Ship it 🚀 today"


def mock_provider(request):
    if not json.loads(request.content).get("stream"):
        body = {"id": "chat-1", "choices": [{"message": {"content": PLAIN}}]}
        return httpx.Response(200, json=body, headers={"x-request-id": "request-1"})
    chunks = ({"id": "chat-2", "choices": [{"delta": {"content": letter}}]} for letter in STREAMED)
    text = "".join(f"data: {json.dumps(chunk)}\n\n" for chunk in chunks) + "data: [DONE]\n\n"
    return httpx.Response(200, text=text, headers={"content-type": "text/event-stream"})


async def stream_completion(transport):
    async with (
        httpx.AsyncClient(transport=transport) as client,
        client.stream("POST", URL, json={"stream": True}) as response,
    ):
        return [line async for line in response.aiter_lines()]


def main():
    if not os.environ["COOLHAND_BASE_URL"].startswith("http://127.0.0.1:"):
        raise SystemExit("COOLHAND_BASE_URL must be on loopback.")
    import coolhand

    sdk, transport = coolhand.get_global_instance(), httpx.MockTransport(mock_provider)
    feedback_before_log = sdk.create_feedback(
        {"llm_provider_unique_id": "request-1", "sentiment": "dislike"}
    )
    with coolhand.with_context(workload={"key": "support"}, template={"key": "support/reply"}):
        with httpx.Client(transport=transport) as client:
            client.post(URL, json={})
        asyncio.run(stream_completion(transport))
    coolhand.shutdown()

    common_fields = {"original_output": STREAMED, "creator_unique_id": "ann"}
    feedback_after_log = sdk.create_feedback(common_fields | {"sentiment": "like"})
    passage = {"focus_section": "today", "focus_range": {"start": 10, "end": 15}}
    partial = sdk.create_feedback(common_fields | passage | {"sentiment": "dislike"})
    sdk.workload_service.upsert("support", name="Support")
    template = sdk.template_service.upsert("support/reply", name="Reply")
    print(
        json.dumps(
            [feedback_before_log, feedback_after_log, partial, template, sdk.search_workloads()]
        )
    )


if __name__ == "__main__":
    main()
