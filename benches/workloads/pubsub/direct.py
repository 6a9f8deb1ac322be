from ranking import Handle


class Broker(object):
    """Presence is tested at delivery, which makes `setOnline` free."""

    Client = Handle

    class ClientVal(object):
        def __init__(self, id, online):
            self.id = id
            self.online = online

    def __init__(self):
        self.by_topic = {}
        self.by_client = {}

    def recipients(self, topic, callback):
        clients = self.by_topic.get(topic, None)
        if clients is not None:
            for client in clients:
                if client.val.online:
                    callback(client)

    def topics(self, client, callback):
        topics = self.by_client.get(client, None)
        if topics is not None:
            for topic in topics:
                callback(topic)

    def setOnline(self, client, online):
        client.val.online = online

    def subscribe(self, topic, client):
        clients = self.by_topic.get(topic, None)
        if clients is None:
            clients = self.by_topic[topic] = {}
        clients[client] = None
        topics = self.by_client.get(client, None)
        if topics is None:
            topics = self.by_client[client] = {}
        topics[topic] = None

    def unsubscribe(self, topic, client):
        clients = self.by_topic.get(topic, None)
        if clients is not None and client in clients:
            del clients[client]
            del self.by_client[client][topic]
            if not clients:
                del self.by_topic[topic]
