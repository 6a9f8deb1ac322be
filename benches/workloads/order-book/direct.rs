use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rustc_hash::FxHashMap;

handles!(Order, OrderVal, new_order);

#[derive(Clone, Copy)]
pub enum Side {
    Buy,
    Sell,
}

pub struct OrderVal {
    pub id: i64,
    pub side: Side,
    pub price: i32,
    pub quantity: i32,
}

#[derive(Default)]
struct Level {
    orders: i32,
    quantity: i32,
}

#[derive(Default)]
pub struct OrderBook {
    by_id: FxHashMap<i64, Order>,
    levels: [BTreeMap<i32, Level>; 2],
}

impl OrderBook {
    pub fn find(&self, _: &Handles, id: i64) -> Order {
        self.by_id.get(&id).copied().unwrap_or_default()
    }

    pub fn best_bid(&self, _: &Handles) -> i32 {
        self.levels[Side::Buy as usize].last_key_value().map_or(0, |(&price, _)| price)
    }

    pub fn best_ask(&self, _: &Handles) -> i32 {
        self.levels[Side::Sell as usize].first_key_value().map_or(0, |(&price, _)| price)
    }

    pub fn depth(&self, _: &Handles, side: Side, low: i32, high: i32) -> i32 {
        self.levels[side as usize].range(low..=high).map(|(_, level)| level.quantity).sum()
    }

    pub fn place(&mut self, handles: &Handles, o: Order) {
        let order = &handles[o];
        self.by_id.insert(order.id, o);
        let level = self.levels[order.side as usize].entry(order.price).or_default();
        level.orders += 1;
        level.quantity += order.quantity;
    }

    pub fn fill(&mut self, handles: &mut Handles, o: Order, quantity: i32) {
        let order = &mut handles[o];
        order.quantity -= quantity;
        self.levels[order.side as usize].entry(order.price).or_default().quantity -= quantity;
    }

    pub fn cancel(&mut self, handles: &Handles, o: Order) {
        let order = &handles[o];
        self.by_id.remove(&order.id);
        if let Entry::Occupied(mut level) = self.levels[order.side as usize].entry(order.price) {
            level.get_mut().quantity -= order.quantity;
            level.get_mut().orders -= 1;
            if level.get().orders == 0 {
                level.remove();
            }
        }
    }
}
