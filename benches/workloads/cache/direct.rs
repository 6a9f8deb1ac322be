use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

handles!(Page, PageVal, new_page, free_page);

#[derive(Default)]
pub struct PageVal {
    pub url: i64,
    pub size: i32,
    pub used: i64,
}

/// The spec allows any time in `touch`, so the order of use is a tree and not a list.
#[derive(Default)]
pub struct PageCache {
    by_url: FxHashMap<i64, Page>,
    by_use: BTreeSet<(i64, Page)>,
    total: i32,
}

impl PageCache {
    pub fn find(&self, _: &Handles, url: i64) -> Page {
        self.by_url.get(&url).copied().unwrap_or_default()
    }

    pub fn victim(&self, _: &Handles) -> Page {
        self.by_use.first().map_or(Page::NULL, |oldest| oldest.1)
    }

    pub fn bytes(&self, _: &Handles) -> i32 {
        self.total
    }

    pub fn admit(&mut self, handles: &Handles, p: Page) {
        self.by_url.insert(handles[p].url, p);
        self.by_use.insert((handles[p].used, p));
        self.total += handles[p].size;
    }

    pub fn touch(&mut self, handles: &mut Handles, p: Page, now: i64) {
        self.by_use.remove(&(std::mem::replace(&mut handles[p].used, now), p));
        self.by_use.insert((now, p));
    }

    pub fn evict(&mut self, handles: &Handles, p: Page) {
        self.by_url.remove(&handles[p].url);
        self.by_use.remove(&(handles[p].used, p));
        self.total -= handles[p].size;
    }
}
