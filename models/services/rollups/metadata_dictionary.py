"""Assigns metadata entries to aggregate partitions, and to bits of `metadata_mask`.

A key's first values enter the dictionary and get ENTRY partitions. Later values get OVERFLOW
partitions, which have fewer grouping sets, so a key with a value per record stays affordable.
The very first values also get a bit. A record's mask has the bits of all its entries, so the
partition of one entry can be filtered by the others.

An assignment changes only in a rebuild, so a contribution is subtracted from where it was added.
"""

from typing import NamedTuple

from sqlalchemy import func, select

from models.domain.analytics.aggregates import OVERFLOW_VALUE, Partition
from models.domain.metadata import parse_metadata
from models.domain.text.normalization import hash_text
from models.storage.table_gateway import METADATA_DICTIONARY
from models.storage.transaction import Transaction

MAX_VALUES_PER_KEY = 100
MAX_BITS_PER_KEY = 8
MASK_BIT_COUNT = 63  # The non-negative range of a 64-bit integer.


class MetadataPartition(NamedTuple):
    partition: Partition
    key: str = ""
    value: str = ""


class Assignment(NamedTuple):
    """The mask of a record's metadata, and the partitions that count the record."""

    mask: int
    partitions: tuple[MetadataPartition, ...]


PROJECT_PARTITION = MetadataPartition(Partition.PROJECT)
_NO_METADATA = Assignment(0, (PROJECT_PARTITION,))


class MetadataDictionary:
    """Loads one key at a time. With `adds_entries`, it stores new entries while there is room."""

    def __init__(self, tx: Transaction, project_id: int, *, adds_entries: bool = False) -> None:
        self._tx = tx
        self._project_id = project_id
        self._adds_entries = adds_entries
        self._masks_by_key: dict[str, dict[int, int]] = {}  # The inner key is the value hash.
        self._assignments: dict[str | None, Assignment] = {None: _NO_METADATA}
        self._used_bit_count: int | None = None

    def find_mask(self, key: str, value: str) -> int | None:
        """Return the entry's bit, 0 if it has none, or None if it is not in the dictionary."""
        masks, value_hash = self._load_masks(key), hash_text(value)
        if self._adds_entries and value_hash not in masks and len(masks) < MAX_VALUES_PER_KEY:
            mask = self._allocate_bit() if len(masks) < MAX_BITS_PER_KEY else 0
            row = METADATA_DICTIONARY.new(self._project_id, hash_text(key), value_hash, mask)
            METADATA_DICTIONARY.insert(self._tx, row)
            masks[value_hash] = mask
        return masks.get(value_hash)

    def assign_partitions(self, metadata_json: str | None) -> Assignment:
        if metadata_json not in self._assignments:
            mask, partitions = 0, [PROJECT_PARTITION]
            for key, value in parse_metadata(metadata_json).items():
                if (entry_mask := self.find_mask(key, value)) is None:
                    partitions.append(MetadataPartition(Partition.ENTRY, key, OVERFLOW_VALUE))
                    partitions.append(MetadataPartition(Partition.OVERFLOW, key, value))
                else:
                    partitions.append(MetadataPartition(Partition.ENTRY, key, value))
                    mask |= entry_mask
            self._assignments[metadata_json] = Assignment(mask, tuple(partitions))
        return self._assignments[metadata_json]

    def _load_masks(self, key: str) -> dict[int, int]:
        if key not in self._masks_by_key:
            rows = METADATA_DICTIONARY.find_all(
                self._tx, project_id=self._project_id, key_hash=hash_text(key)
            )
            self._masks_by_key[key] = {row.value_hash: row.mask for row in rows}
        return self._masks_by_key[key]

    def _allocate_bit(self) -> int:
        """Return the next unused bit, or 0 if all are in use."""
        if self._used_bit_count is None:
            columns = METADATA_DICTIONARY.c
            query = select(func.max(columns.mask)).where(columns.project_id == self._project_id)
            self._used_bit_count = (self._tx.query(query)[0][0] or 0).bit_length()
        if self._used_bit_count >= MASK_BIT_COUNT:
            return 0
        self._used_bit_count += 1
        return 1 << self._used_bit_count - 1
