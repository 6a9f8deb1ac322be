import "ranking" =~ [=> makeHandle :DeepFrozen]
exports (makeBroker, makeHandle)

def setAt(sets, key) as DeepFrozen:
    return sets.fetch(key, fn { sets[key] := [].asSet().diverge() })

# Presence is tested at delivery, which makes `setOnline` free.
def makeBroker() as DeepFrozen:
    def byTopic := [].asMap().diverge()
    def byClient := [].asMap().diverge()
    return object broker:
        to recipients(topic, callback):
            for client in (byTopic.fetch(topic, fn { [] })):
                if (client.getVal()["online"]):
                    callback(client)
        to topics(client, callback):
            for topic in (byClient.fetch(client, fn { [] })):
                callback(topic)
        to setOnline(client, online):
            client.setVal(client.getVal().with("online", online))
        to subscribe(topic, client):
            setAt(byTopic, topic).include(client)
            setAt(byClient, client).include(topic)
        to unsubscribe(topic, client):
            def clients := byTopic.fetch(topic, fn { [] })
            if (clients.contains(client)):
                clients.remove(client)
                byClient[client].remove(topic)
                if (clients.isEmpty()):
                    byTopic.removeKey(topic)
