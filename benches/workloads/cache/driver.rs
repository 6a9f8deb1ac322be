use crate::subject::*;
use crate::{Dice, Outcome, scramble};

const MEAN_SIZE: i32 = 1024;

/// Each request's page and size.
pub fn plan(elements: i32, dice: &mut Dice) -> Vec<(i32, i32)> {
    (0..5 * elements).map(|_| (dice.skewed(4 * elements), MEAN_SIZE / 2 + dice.roll(MEAN_SIZE))).collect()
}

pub fn replay(elements: i32, steps: &[(i32, i32)], outcome: &mut Outcome) {
    let handles = &mut Handles::default();
    let mut spare = elements + elements / 4;
    let (mut cache, mut now) = (PageCache::default(), 0);
    for &(page, size) in steps {
        let url = scramble(page as u64) as i64;
        now += i64::from(1 + size % 16);
        let hit = cache.find(handles, url);
        if hit != Page::NULL {
            cache.touch(handles, hit, now);
            outcome.answer(handles[hit].size);
            continue;
        }
        while spare == 0 || cache.bytes(handles) + size > elements * MEAN_SIZE {
            let victim = cache.victim(handles);
            cache.evict(handles, victim);
            handles.free_page(victim);
            spare += 1;
        }
        spare -= 1;
        let page = handles.new_page(PageVal { url, size, used: now });
        cache.admit(handles, page);
    }
    outcome.weigh();
}
