"""The credential cache avoids database reads, and is bounded."""

import asyncio

import pytest

from api.server.auth import Authenticator
from models.domain.limits import Limits


@pytest.mark.parametrize("credential_type", ["key", "token"])
def test_oldest_credential_is_evicted_from_full_cache(sqlite_server, credential_type):
    projects = [sqlite_server.create_project() for _ in range(3)]
    first, second, third = (
        (
            project.private if credential_type == "key" else project.create_rater_client("ada")
        ).credential
        for project in projects
    )
    read_count = 0

    async def count_read(work):
        nonlocal read_count
        read_count += 1
        with database.read() as tx:
            return work(tx)

    authenticator = Authenticator(count_read, Limits(), max_cache_size=2)
    read_counts = []
    with sqlite_server.open_database() as database:
        for credential in (first, second, first, third, second, first):
            asyncio.run(authenticator.authenticate_credential(credential))
            read_counts.append(read_count)
    assert read_counts == [1, 2, 2, 3, 3, 4]
