"""`thumbnote serve`."""

import json
import os
import signal
import sys
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from api.cli.commands.project import print_keys
from api.cli.database import open_database
from api.cli.server import require_free_port, run_server
from api.settings import Settings, load_settings
from models.domain.errors import UnsupportedError
from models.services.auth.api_keys import is_revoked_secret
from models.services.projects import provisioning
from workers.broker import open_queue


def start_server(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="The number of server processes.")] = 1,
    demo: Annotated[bool, typer.Option("--demo", help="Use temporary, generated data.")] = False,
) -> None:
    """Migrate the database, then serve the API and the pages."""
    url_host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    origin = f"http://{url_host}:{port}"
    require_free_port(host, port)
    if demo:
        if workers > 1:
            raise UnsupportedError("The demo runs in one process. Omit --workers.")
        _serve_demo(host, port, origin)
        return
    settings = load_settings()
    if settings.has_database:
        open_queue(settings.broker_url)  # Reports an invalid URL before Uvicorn starts.
        _initialize_database(settings, origin)
    else:
        _validate_stdout_mode(settings, origin, workers)
    run_server(settings, host, port, workers)


def _initialize_database(settings: Settings, origin: str) -> None:
    with open_database(settings, create=True) as database, database.write() as tx:
        new_keys = provisioning.ensure_default_project(
            tx, settings.public_key, settings.private_key
        )
        first_project = provisioning.list_projects(tx)[0]
        if settings.private_key and is_revoked_secret(tx, settings.private_key):
            # The server still starts, because every other credential is valid.
            print(
                "Warning: the key in THUMBNOTE_PRIVATE_KEY has been revoked and does not work."
                " Set a new value, or remove the variable.",
                file=sys.stderr,
            )
    # Keys in the environment suggest a container, whose logs must not contain them.
    if not settings.private_key:
        if new_keys:
            print_keys(new_keys)
        else:
            print("Lost the private key? Run `thumbnote project rotate private-key`.")
        print(
            f"\nCast a first vote:\n\n{_format_example_request(origin, first_project.public_key)}\n"
        )
    print(f"Dashboard  {origin}/\nConsole    {origin}/graphql", flush=True)


def _validate_stdout_mode(settings: Settings, origin: str, workers: int) -> None:
    if not (settings.public_key or settings.private_key):
        raise UnsupportedError(
            "Without a database, set THUMBNOTE_PUBLIC_KEY or THUMBNOTE_PRIVATE_KEY."
        )
    if workers > 1:  # Several processes would interleave their lines.
        raise UnsupportedError("Without a database the server is one process. Omit --workers.")
    print(f"No database: votes sent to {origin} go to standard output.", file=sys.stderr)


def _format_example_request(origin: str, public_key: str) -> str:
    vote = 'submitVote(input: {turnId: "turn-1", rating: UP}) { feedback { id sentiment } }'
    body = json.dumps({"query": f"mutation {{ {vote} }}"})
    return (
        f"curl {origin}/graphql -H 'Content-Type: application/json' \\\n"
        f"  -H 'Authorization: Bearer {public_key}' \\\n  -d '{body}'"
    )


def _serve_demo(host: str, port: int, origin: str) -> None:
    from api.web.demo.routes import build_demo_links, build_demo_routes
    from api.web.demo.seed import seed_demo_database

    # Uvicorn raises the signal again after shutdown. Exit normally to remove the directory.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with TemporaryDirectory(prefix="thumbnote-demo-") as directory:
        os.environ["THUMBNOTE_DATABASE_URL"] = f"sqlite:///{directory}/demo.db"
        os.environ.pop("THUMBNOTE_BROKER_URL", None)
        settings = load_settings()
        with open_database(settings, create=True) as database:
            with database.write() as tx:
                keys = provisioning.create_project(tx, "Demo (generated data)")
            seed_demo_database(database, keys, origin)
        print("This is a demo: its data is generated, and is deleted on exit.\n")
        for label, url in build_demo_links(keys, origin).items():
            print(f"{label:<10} {url}", flush=True)
        run_server(settings, host, port, 1, build_demo_routes(keys))
