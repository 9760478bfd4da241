"""The registry of job types. Declare each one in its own module, and list it here."""

from workers.tasks import maintenance, rollups, search_index

JOB_TYPES = [
    rollups.JOB_TYPE,
    maintenance.JOB_TYPE,
    search_index.JOB_TYPE,
]
