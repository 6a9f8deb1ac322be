from collections.abc import Iterator

from database import database
from direct3 import Client, ClientVal


class Broker:
    def __init__(self) -> None:
        self.run = database("""
            CREATE TABLE clients (id INTEGER PRIMARY KEY, online);
            CREATE TABLE subscriptions (topic, id INTEGER, PRIMARY KEY (topic, id)) WITHOUT ROWID;
            CREATE INDEX by_client ON subscriptions (id)""").execute
        self.stored: set[Client] = set()

    def recipients(self, topic: str) -> Iterator[Client]:
        query = "SELECT id FROM subscriptions JOIN clients USING (id) WHERE topic = ? AND online"
        for id, in self.run(query, (topic,)):
            yield Client(ClientVal(id, True))

    def topics(self, client: Client) -> Iterator[str]:
        for topic, in self.run("SELECT topic FROM subscriptions WHERE id = ?", (client.val.id,)):
            yield topic

    def set_online(self, client: Client, online: bool) -> None:
        client.val.online = online
        self.stored.add(client)
        self.run("REPLACE INTO clients VALUES (?, ?)", (client.val.id, online))

    def subscribe(self, topic: str, client: Client) -> None:
        if client not in self.stored:
            self.set_online(client, client.val.online)
        self.run("INSERT OR IGNORE INTO subscriptions VALUES (?, ?)", (topic, client.val.id))

    def unsubscribe(self, topic: str, client: Client) -> None:
        self.run("DELETE FROM subscriptions WHERE topic = ? AND id = ?", (topic, client.val.id))
