"""The demo's pages, and the back end of its assistant."""

from dataclasses import asdict
from secrets import token_hex
from uuid import UUID, uuid4

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from api.server.backend import get_backend
from api.web.demo import assistant
from api.web.demo.claims import CLAIMS, Claim
from api.web.pages import GZIP_MIDDLEWARE, build_page_response
from models.domain.auth import tokens
from models.domain.auth.principal import Claims
from models.domain.commands import Context, RecordAnswer, UpdateProject
from models.domain.enums import Channel, Surface
from models.domain.errors import InputError
from models.services.answers.service import record_answer
from models.services.auth.authorization import build_admin_principal
from models.services.projects.provisioning import ProjectKeys, find_project

TOKEN_LIFETIME_SECONDS = 7 * 24 * 3600


def build_demo_links(keys: ProjectKeys, origin: str) -> dict[str, str]:
    """Return the start URLs by label. The key is in the fragment, which browsers never send."""
    fragment = f"#key={keys.private_key}"
    return {
        "Dashboard": f"{origin}/{fragment}",
        "Chat": f"{origin}/demo/{fragment}",
        "Console": f"{origin}/graphql{fragment}",
    }


def build_link_settings(origin: str) -> UpdateProject:
    """Return the URL templates that link feedback to the demo's pages."""
    return UpdateProject(
        subject_url_template=f"{origin}/demo/claim?claim={{subjectId}}",
        replay_url_template=(
            f"{origin}/demo/try?claim={{subjectId}}&capability={{capability}}&question={{question}}"
        ),
        trace_url_template=f"{origin}/demo/trace?claim={{subjectId}}&trace={{traceId}}",
    )


def build_demo_routes(keys: ProjectKeys) -> list[BaseRoute]:
    def serve_demo_page(request: Request) -> Response:
        return build_page_response("demo/index.html")

    def get_catalog(request: Request) -> Response:
        return JSONResponse(
            {
                "project": keys.id,
                "claims": [asdict(claim) for claim in CLAIMS.values()],
                "questions": {
                    name: questions[0] for name, questions in assistant.QUESTIONS.items()
                },
            }
        )

    async def get_answers(request: Request) -> Response:
        """Answer with the capability's live prompt set, or with `all` with each, oldest first."""
        params = request.query_params
        capability = params.get("capability") or assistant.detect_capability(
            params.get("question", "")
        )
        claim, prompt_sets = (
            CLAIMS.get(params.get("claim", "")),
            assistant.get_prompt_sets(capability),
        )
        if claim is None or not prompt_sets:
            return JSONResponse({"error": "The demo has no such claim or capability."}, 404)
        try:
            turns = [
                await _record_turn(request, keys, claim, prompt_set)
                for prompt_set in (prompt_sets if "all" in params else prompt_sets[-1:])
            ]
        except (ValueError, InputError) as error:
            return JSONResponse({"error": f"Invalid parameter: {error}"}, 400)
        return JSONResponse(turns, headers={"Cache-Control": "no-store"})

    return [
        *(
            Route(f"/demo/{name}", serve_demo_page, middleware=GZIP_MIDDLEWARE)
            for name in ("", "claim", "try", "trace")
        ),
        Route("/demo/catalogue", get_catalog),
        Route("/demo/answers", get_answers),
    ]


async def _record_turn(
    request: Request, keys: ProjectKeys, claim: Claim, prompt_set: assistant.PromptSet
) -> dict[str, object]:
    """Record an answer and return it with a token limited to its turn, as a real back end would.

    The parameters `turn` and `attempt` regenerate the answer of an existing turn.
    """
    params = request.query_params
    turn_id = str(UUID(params["turn"]) if "turn" in params else uuid4())
    prompt_set = prompt_set.rotate_sentences(int(params.get("attempt", 0)))
    content = assistant.build_content(claim, prompt_set, params.get("question"))
    context = Context(
        subject_id=claim.id,
        channel=Channel.TEXT,
        surface=Surface.APP,
        conversation_id=params.get("conversation"),
        trace_id=token_hex(8),
    )
    command = RecordAnswer(
        turn_id=turn_id,
        content=content,
        context=assistant.extend_context(context, claim, prompt_set, "semantic"),
    )
    backend = get_backend(request)
    # Unlike the printed API key, this principal cannot be revoked in Settings.
    principal = await backend.read(lambda tx: build_admin_principal(find_project(tx, keys.id)))
    await backend.write(principal, record_answer, command)
    claims = Claims(turn_id=turn_id, include_content=True)
    return {
        "turnId": turn_id,
        "token": tokens.sign_token(claims, keys.id, keys.signing_secret, TOKEN_LIFETIME_SECONDS),
        "answer": content.answer,
        "version": prompt_set.version,
        "promptFingerprint": prompt_set.fingerprint,
    }
