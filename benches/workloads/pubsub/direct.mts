export class Client {
  constructor(readonly val: { id: number; online: boolean }) {}
}

function setAt<K, V>(sets: Map<K, Set<V>>, key: K): Set<V> {
  let set = sets.get(key);
  if (set === undefined) sets.set(key, (set = new Set()));
  return set;
}

/** Presence is tested at delivery, which makes `setOnline` free. */
export class Broker {
  #byTopic = new Map<string, Set<Client>>();
  #byClient = new Map<Client, Set<string>>();

  recipients(topic: string, each: (client: Client) => void): void {
    const clients = this.#byTopic.get(topic);
    if (clients !== undefined) for (const client of clients) if (client.val.online) each(client);
  }

  topics(client: Client, each: (topic: string) => void): void {
    const topics = this.#byClient.get(client);
    if (topics !== undefined) for (const topic of topics) each(topic);
  }

  subscribe(topic: string, client: Client): void {
    setAt(this.#byTopic, topic).add(client);
    setAt(this.#byClient, client).add(topic);
  }

  unsubscribe(topic: string, client: Client): void {
    const clients = this.#byTopic.get(topic);
    if (!clients?.delete(client)) return;
    if (clients.size === 0) this.#byTopic.delete(topic);
    this.#byClient.get(client)!.delete(topic);
  }

  setOnline(client: Client, online: boolean): void {
    client.val.online = online;
  }
}
