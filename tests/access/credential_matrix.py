"""Runs a request with every credential type against one rater's feedback record."""

import time
import uuid

import jwt

SECRET = "ann-wrote-this"
ORIGINAL_RECORD = {
    "sentiment": "DISLIKE",
    "explanation": SECRET,
    "partials": [{"sentiment": "DISLIKE"}],
}
INVALID_CREDENTIALS = ("none", "expired", "tampered")
VALID_CREDENTIALS = ("public", "token", "other token", "private", "other private")


class CredentialMatrix:
    """`token` is Ann's and `other token` is Bob's. `other private` belongs to another project."""

    def __init__(self, project):
        server, keys = project.server, project.keys
        ann, bob = project.create_rater_client("ann"), project.create_rater_client("bob")
        expired_claims = {"iss": keys.id, "sub": "ann", "exp": int(time.time()) - 1}
        signature = bob.credential.rpartition(".")[2]
        self.clients = {
            "none": server.create_client(None),
            "expired": server.create_client(
                jwt.encode(expired_claims, jwt.Key.load(keys.signing_secret, "HS256"))
            ),
            "tampered": server.create_client(f"{ann.credential.rpartition('.')[0]}.{signature}"),
            "public": project.public,
            "token": ann,
            "other token": bob,
            "private": project.private,
            "other private": server.create_project().private,
        }
        self.readers = self.writers = {"token", "private"}
        self._rater_client = ann
        self._private_client = project.private
        self.ids = self._create_targets()

    def run_with_each_credential(self, send_request):
        """Return the result of `send_request(client, ids)` by credential name. `send_request`
        returns (result, response). Asserts that only `readers` can read Ann's record, and only
        `writers` can modify it.
        """
        results = {}
        for name, client in self.clients.items():
            results[name], response = send_request(client, self.ids)
            changed = self._get_target_record() != ORIGINAL_RECORD
            assert name in self.readers or SECRET not in response.text, name
            assert name in self.writers or not changed, name
            if changed:
                self.ids = self._create_targets()
        return results

    def _get_target_record(self):
        return self._private_client.get_feedback(
            self.ids["record"], "sentiment explanation partials { sentiment }"
        )

    def _create_targets(self):
        turn, ann = uuid.uuid4().hex, self._rater_client
        ann.submit_vote(turn, "DOWN", note=SECRET, context={"capability": SECRET})
        partial = ann.submit_partial(SECRET, turnId=turn, like=False)["partial"]
        log = self._private_client.record_request_log(workloadKey=f"{SECRET}-{turn}")["requestLog"]
        destination_log = self._private_client.record_request_log(workloadKey=SECRET)["requestLog"]
        return {
            "turn": turn,
            "record": partial["feedbackId"],
            "partial": partial["id"],
            "workload": log["workload"]["id"],
            "into": destination_log["workload"]["id"],
        }


def build_expected_row(invalid_result, *valid_results):
    """Map every invalid credential to `invalid_result`, and VALID_CREDENTIALS to `valid_results`
    in order.
    """
    return dict.fromkeys(INVALID_CREDENTIALS, invalid_result) | dict(
        zip(VALID_CREDENTIALS, valid_results, strict=True)
    )
