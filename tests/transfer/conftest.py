import pytest

from tests.transfer.support import FileImporter


@pytest.fixture
def importer(tmp_path, capsys, monkeypatch):
    return FileImporter(tmp_path, capsys, monkeypatch)
