import pytest

from tests.rest.client import RestClient


@pytest.fixture
def rest(project):
    return RestClient(project.server, project.keys.private_key)


@pytest.fixture
def public_rest(project):
    return RestClient(project.server, project.keys.public_key)
