"""Temporary PostgreSQL and Redis servers."""

import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest

from tests.support.processes import Process, find_free_port, find_program, is_port_open


class Postgres(Process):
    def __init__(self):
        initdb, postgres = find_program("initdb"), find_program("postgres")
        if not (initdb and postgres):
            pytest.skip("PostgreSQL is not installed")
        self.port = find_free_port()
        self.directory = Path(tempfile.mkdtemp(prefix="thumbnote-postgres-"))
        options = {"cwd": self.directory}
        if os.geteuid() == 0:  # PostgreSQL cannot run as root.
            shutil.chown(self.directory, "nobody")
            options["user"] = "nobody"
        data = self.directory / "data"
        initdb_command = [
            initdb,
            "-D",
            data,
            "-U",
            "test",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        ]
        subprocess.run(initdb_command, check=True, capture_output=True, **options)
        arguments = [postgres, "-D", data, "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        super().__init__(arguments, self.directory / "log", **options)

    def get_url(self, database="postgres"):
        return f"postgresql://test@127.0.0.1:{self.port}/{database}"

    def create_database(self):
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.get_url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.get_url(name)

    def is_ready(self):
        try:
            psycopg.connect(self.get_url()).close()
        except psycopg.OperationalError:
            return False
        return True

    def stop(self):
        self.process.send_signal(signal.SIGINT)  # Fast shutdown: disconnects clients.
        return self.process.wait(60)

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.directory)


class Redis(Process):
    """A Redis server without persistence, so every start is empty."""

    def __init__(self, directory):
        program = find_program("redis-server")
        if not program:
            pytest.skip("Redis is not installed")
        self.port = find_free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        arguments = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        super().__init__(arguments, directory / "redis.log", cwd=directory)

    def is_ready(self):
        return is_port_open(self.port)
