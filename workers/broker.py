"""The Dramatiq broker: Redis if a URL is configured, otherwise in memory.

Messages only wake jobs. Pending work is stored in the database, so a broker may lose them all.
"""

from collections.abc import Callable
from dataclasses import dataclass

from dramatiq import Broker
from dramatiq.brokers.stub import StubBroker

from models.domain.errors import UnsupportedError

_REDIS_NAMESPACE = "thumbnote"


@dataclass(frozen=True, slots=True)
class MessageQueue:
    broker: Broker
    # Takes a queue name, and returns the number of messages that no worker has fetched yet.
    count_messages: Callable[[str], int]
    is_polled: bool


def open_queue(url: str | None) -> MessageQueue:
    # Dramatiq's Retries middleware keeps a backoff per message. A job type's messages are
    # interchangeable, so each new one would bypass it; JobWorker backs off per job type instead.
    if url is None:
        memory_broker = StubBroker(middleware=[])
        return MessageQueue(
            memory_broker, lambda name: memory_broker.queues[name].qsize(), is_polled=False
        )
    try:
        from dramatiq.brokers.redis import RedisBroker
        from redis import Redis
    except ImportError:
        raise UnsupportedError(
            "A Redis broker needs the extra: install thumbnote[redis]."
        ) from None
    try:
        # RedisBroker ignores timeouts when it is constructed from a URL, so pass it a client.
        client = Redis.from_url(url, socket_timeout=2, socket_connect_timeout=2)
    except ValueError:
        raise UnsupportedError(
            "THUMBNOTE_BROKER_URL must start with redis://, rediss:// or unix://."
        ) from None
    return MessageQueue(
        RedisBroker(client=client, namespace=_REDIS_NAMESPACE, middleware=[]),
        lambda name: client.llen(f"{_REDIS_NAMESPACE}:{name}"),
        is_polled=True,
    )
