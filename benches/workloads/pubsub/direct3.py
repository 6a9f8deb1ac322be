from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from handle import Handle


@dataclass(slots=True)
class ClientVal:
    id: int
    online: bool


class Client(Handle[ClientVal]):
    __slots__ = ()


class Broker:
    """Presence is tested at delivery, which makes `set_online` free."""

    def __init__(self) -> None:
        self.by_topic: dict[str, set[Client]] = defaultdict(set)
        self.by_client: dict[Client, set[str]] = defaultdict(set)

    def recipients(self, topic: str) -> Iterator[Client]:
        for client in self.by_topic.get(topic, ()):
            if client.val.online:
                yield client

    def topics(self, client: Client) -> Iterator[str]:
        return iter(self.by_client.get(client, ()))

    def set_online(self, client: Client, online: bool) -> None:
        client.val.online = online

    def subscribe(self, topic: str, client: Client) -> None:
        self.by_topic[topic].add(client)
        self.by_client[client].add(topic)

    def unsubscribe(self, topic: str, client: Client) -> None:
        clients = self.by_topic.get(topic)
        if clients and client in clients:
            clients.remove(client)
            self.by_client[client].remove(topic)
            if not clients:
                del self.by_topic[topic]
