"""Authorization of every HTTP route for every credential type."""

import json
from string import Template

from starlette.routing import Mount

from api.app import create_app
from tests.access.credential_matrix import CredentialMatrix, build_expected_row
from tests.support.server import Server

METRICS_KEY = "a-key-for-metrics-and-nothing-else"
FEEDBACKS = "/api/v2/llm_request_log_feedbacks"

# The columns: every invalid credential, then public, token, other token, private, other private.
NO_AUTHENTICATION = build_expected_row(200, 200, 200, 200, 200, 200)
NOT_FOUND = build_expected_row(404, 404, 404, 404, 404, 404)
PRIVATE = build_expected_row(401, 401, 401, 401, 200, 200)
PRIVATE_CREATES = build_expected_row(401, 401, 401, 401, 201, 201)
ANY_CREDENTIAL = build_expected_row(401, 200, 200, 200, 200, 200)

VOTE = {"turnId": "$turn", "creatorUniqueId": "ann", "rating": "up"}
LIKE = {"llm_request_log_feedback": {"like": True}}
LOG = {"llm_request_log": {"raw_request": {}}}

# (method, route): (expected statuses, path parameter, request body).
PERMISSION_TABLE = {
    ("GET", "/"): (NO_AUTHENTICATION,),
    ("GET", "/widget.js"): (NO_AUTHENTICATION,),
    ("GET", "/static"): (NO_AUTHENTICATION, "/shared/icon.svg"),
    ("GET", "/healthz"): (NO_AUTHENTICATION,),
    ("GET", "/metrics"): (build_expected_row(401, 401, 401, 401, 401, 401),),
    ("GET", "/export"): (build_expected_row(401, 403, 403, 403, 200, 200),),
    ("GET", "/graphql"): (ANY_CREDENTIAL, "?query={reasons{id}}"),
    ("POST", "/graphql"): (ANY_CREDENTIAL, "", {"query": "{ reasons { id } }"}),
    ("POST", "/api/feedback"): (build_expected_row(401, 422, 200, 422, 200, 200), "", VOTE),
    ("GET", "/api/feedback"): (PRIVATE,),
    ("POST", FEEDBACKS): (build_expected_row(401, 201, 201, 201, 201, 201), "", LIKE),
    ("GET", FEEDBACKS): (PRIVATE,),
    ("PATCH", FEEDBACKS + "/{id}"): (
        build_expected_row(401, 422, 200, 404, 200, 404),
        "$record",
        LIKE,
    ),
    ("GET", FEEDBACKS + "/{id}"): (build_expected_row(401, 401, 200, 404, 200, 404), "$record"),
    ("POST", "/api/v2/llm_request_logs"): (
        build_expected_row(401, 201, 401, 401, 201, 201),
        "",
        LOG,
    ),
    ("GET", "/api/v2/workloads"): (PRIVATE,),
    ("PUT", "/api/v2/workloads/by_key/{key:path}"): (PRIVATE_CREATES, "a/b", {}),
    ("PUT", "/api/v2/llm_request_templates/by_key/{key:path}"): (PRIVATE_CREATES, "a/b", {}),
    **{
        (method, "/api/{rest:path}"): (NOT_FOUND, "other")
        for method in ("GET", "POST", "PUT", "PATCH", "DELETE")
    },
}


def make_route_sender(method, route, parameter="", body=None):
    def send_request(client, ids):
        url = Template(route.partition("{")[0] + parameter).substitute(ids)
        json_body = json.loads(Template(json.dumps(body)).substitute(ids))
        response = client.http.request(method, url, json=json_body, headers=client.headers)
        return response.status_code, response

    return send_request


def test_permission_table_covers_every_route(monkeypatch):
    monkeypatch.setenv("THUMBNOTE_METRICS_KEY", METRICS_KEY)
    monkeypatch.setattr("api.app.configure_logging", lambda: None)  # Keep pytest's handlers.
    registered_routes = {
        (method, route.path)
        for route in create_app().routes
        for method in ["GET"] * isinstance(route, Mount) or route.methods or ["GET"]
        if method != "HEAD"
    }
    assert PERMISSION_TABLE.keys() == registered_routes


def test_route_statuses_match_permission_table(database_url, tmp_path):
    with Server(tmp_path, database_url, metrics_key=METRICS_KEY) as server:
        matrix = CredentialMatrix(server.create_project())
        for (method, route), (expected, *request) in PERMISSION_TABLE.items():
            assert (
                matrix.run_with_each_credential(make_route_sender(method, route, *request))
                == expected
            ), (method, route)

        metrics_client = server.create_client(METRICS_KEY)
        assert server.http.get("/metrics", headers=metrics_client.headers).status_code == 200
        assert metrics_client.get_error("{ reasons { id } }")[0] == "UNAUTHENTICATED"
