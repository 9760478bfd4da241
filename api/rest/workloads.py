"""/api/v2/workloads and /api/v2/llm_request_templates."""

from starlette.requests import Request
from starlette.responses import Response

from api.rest import request_parsing
from api.rest.error_handling import ErrorFormatter
from api.rest.pagination import Pagination
from api.rest.request_parsing import IdField, RequestBody
from api.rest.serializers import JsonObject
from api.server.backend import RequestContext
from api.server.json_io import build_json_response
from models.domain.text.normalization import normalize_for_search
from models.services.request_logs.rematching import wait_for_rematch
from models.services.request_logs.templates import upsert_template
from models.services.workloads.repository import list_workloads, upsert_workload
from models.tables import Workload

ERROR_FORMATTER = ErrorFormatter({"workload_id": "workload_id", "workload_key": "workload_key"})


class _WorkloadBody(RequestBody):
    name: str | None = None


class _TemplateBody(RequestBody):
    name: str | None = None
    workload_id: IdField = None
    workload_key: str | None = None


async def search_workloads(request: Request, request_context: RequestContext) -> Response:
    pagination = Pagination.from_request(request)
    search_text = normalize_for_search(request.query_params.get("search", ""))
    matches = [
        workload
        for workload in await request_context.read(list_workloads)
        if search_text in normalize_for_search(workload.name)
    ]
    matches.sort(key=lambda workload: normalize_for_search(workload.name))
    page = matches[pagination.offset : pagination.offset + pagination.page_size]
    return build_json_response(
        [*map(_serialize_workload, page)], headers=pagination.build_headers(len(matches))
    )


async def put_workload(request: Request, request_context: RequestContext) -> Response:
    body = await request_parsing.parse_body(request, request_context, _WorkloadBody)
    upserted = await request_context.write(upsert_workload, request.path_params["key"], body.name)
    return build_json_response(_serialize_workload(upserted.row), 201 if upserted.created else 200)


async def put_template(request: Request, request_context: RequestContext) -> Response:
    body = await request_parsing.parse_body(request, request_context, _TemplateBody)
    upserted = await request_context.write(
        upsert_template, request.path_params["key"], body.name, body.workload_id, body.workload_key
    )
    await request_context.write(wait_for_rematch)
    template = upserted.row
    response_body = {
        "id": template.id,
        "key": template.key,
        "name": template.name,
        "workload_id": template.workload_id,
    }
    return build_json_response(response_body, 201 if upserted.created else 200)


def _serialize_workload(workload: Workload) -> JsonObject:
    return {
        "id": workload.id,
        "key": workload.key,
        "name": workload.name,
        "merged": workload.merged_into_id is not None,
    }
