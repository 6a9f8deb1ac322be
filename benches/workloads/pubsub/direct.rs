use rustc_hash::{FxHashMap, FxHashSet};

handles!(Client, ClientVal, new_client);

pub struct ClientVal {
    pub id: i32,
    pub online: bool,
}

/// Presence is tested at delivery, which makes `set_online` free.
#[derive(Default)]
pub struct Broker {
    by_topic: FxHashMap<String, FxHashSet<Client>>,
    by_client: FxHashMap<Client, Vec<String>>,
}

impl Broker {
    pub fn recipients(&self, handles: &Handles, topic: &str, callback: impl FnMut(Client)) {
        let clients = self.by_topic.get(topic).into_iter().flatten();
        clients.copied().filter(|&client| handles[client].online).for_each(callback);
    }

    pub fn topics(&self, _: &Handles, client: Client, callback: impl FnMut(&str)) {
        self.by_client.get(&client).into_iter().flatten().map(String::as_str).for_each(callback);
    }

    pub fn subscribe(&mut self, _: &Handles, topic: &str, client: Client) {
        let clients = match self.by_topic.get_mut(topic) {
            Some(clients) => clients,
            None => self.by_topic.entry(topic.to_owned()).or_default(),
        };
        if clients.insert(client) {
            self.by_client.entry(client).or_default().push(topic.to_owned());
        }
    }

    pub fn unsubscribe(&mut self, _: &Handles, topic: &str, client: Client) {
        let Some(clients) = self.by_topic.get_mut(topic) else { return };
        if clients.remove(&client) {
            if clients.is_empty() {
                self.by_topic.remove(topic);
            }
            self.by_client.entry(client).or_default().retain(|other| other != topic);
        }
    }

    pub fn set_online(&mut self, handles: &mut Handles, client: Client, online: bool) {
        handles[client].online = online;
    }
}
