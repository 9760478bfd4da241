"""Tests that data written by each release still works. generate.py describes the fixtures."""

from pathlib import Path

RELEASE_DIRECTORIES = sorted(Path(__file__).with_name("releases").glob("*/"))
PROJECT_NAMES = ("live", "imported")
# The archive is first, because the other files refer to its ids and reasons.
IMPORT_FILES = ("archive.jsonl", "submissions.jsonl", "with_ids.csv", "without_ids.csv")
