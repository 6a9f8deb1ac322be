use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

pub struct Route {
    pub prefix: i32,
    pub length: i32,
    pub peer: i32,
    pub cost: i32,
}

#[derive(Default)]
pub struct Routes {
    /// Each network's costs and peers, in order.
    offers: FxHashMap<(i32, i32), Vec<(i32, i32)>>,
    learned: FxHashMap<i32, FxHashSet<[i32; 3]>>,
}

impl Routes {
    pub fn reachable(&self, prefix: i32, length: i32) -> bool {
        self.offers.contains_key(&(prefix, length))
    }

    pub fn best(&self, prefix: i32, length: i32) -> (i32, i32) {
        self.offers[&(prefix, length)][0]
    }

    pub fn learned_from(&self, peer: i32, mut callback: impl FnMut(Route)) {
        for &[prefix, length, cost] in self.learned.get(&peer).into_iter().flatten() {
            callback(Route { prefix, length, peer, cost });
        }
    }

    pub fn announce(&mut self, r: Route) {
        let offers = self.offers.entry((r.prefix, r.length)).or_default();
        if let Err(at) = offers.binary_search(&(r.cost, r.peer)) {
            offers.insert(at, (r.cost, r.peer));
            self.learned.entry(r.peer).or_default().insert([r.prefix, r.length, r.cost]);
        }
    }

    pub fn withdraw(&mut self, r: Route) {
        let Entry::Occupied(mut offers) = self.offers.entry((r.prefix, r.length)) else { return };
        let Ok(at) = offers.get().binary_search(&(r.cost, r.peer)) else { return };
        offers.get_mut().remove(at);
        if offers.get().is_empty() {
            offers.remove();
        }
        self.learned.entry(r.peer).or_default().remove(&[r.prefix, r.length, r.cost]);
    }
}
