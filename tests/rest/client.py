"""REST test client that asserts the status code of every response."""

import json

FEEDBACKS = "/api/v2/llm_request_log_feedbacks"
LOGS = "/api/v2/llm_request_logs"
WORKLOADS = "/api/v2/workloads"
TEMPLATES = "/api/v2/llm_request_templates"
VOTES = "/api/feedback"
ENVELOPE = "llm_request_log_feedback"


def get_rest_warning_codes(response):
    return [warning["code"] for warning in response["warnings"]]


class RestClient:
    def __init__(self, server, key):
        self.http = server.http
        self.headers = {"X-API-Key": key} if key else {}

    def send_request(self, method, path, body=None, params=None):
        content = body if isinstance(body, bytes | None) else json.dumps(body)
        return self.http.request(method, path, content=content, params=params, headers=self.headers)

    def request_json(self, method, path, body=None, status=200, params=None):
        response = self.send_request(method, path, body, params)
        assert response.status_code == status, response.text
        return response.json()

    def create_feedback(self, status=201, **fields):
        return self.request_json("POST", FEEDBACKS, {ENVELOPE: fields}, status)

    def update_feedback(self, id, status=200, **fields):
        return self.request_json("PATCH", f"{FEEDBACKS}/{id}", {ENVELOPE: fields}, status)

    def get_feedback(self, id, status=200):
        return self.request_json("GET", f"{FEEDBACKS}/{id}", status=status)

    def search_feedback(self, status=200, **predicates):
        params = {f"q[{name}]": value for name, value in predicates.items()}
        return self.request_json("GET", FEEDBACKS, status=status, params=params)

    def record_request_log(self, body=None, headers=None, status=201, **fields):
        raw = {"response_body": body, "response_headers": headers}
        return self.request_json(
            "POST", LOGS, {"llm_request_log": {"raw_request": raw, **fields}}, status
        )

    def submit_vote(self, turn="turn", rating="up", status=200, **fields):
        return self.request_json(
            "POST", VOTES, {"turnId": turn, "rating": rating, **fields}, status
        )

    def put_workload(self, key, status=201, **fields):
        return self.request_json("PUT", f"{WORKLOADS}/by_key/{key}", fields, status)

    def put_template(self, key, status=201, **fields):
        return self.request_json("PUT", f"{TEMPLATES}/by_key/{key}", fields, status)
