#include <absl/container/btree_set.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <utility>

// The spec allows any time in `touch`, so the order of use is a tree and not a list.
class PageCache {
 public:
  struct Page { struct { std::int64_t url; int size; std::int64_t used; } val; };

  Page* find(std::int64_t url) const {
    auto found = by_url.find(url);
    return found == by_url.end() ? nullptr : found->second;
  }
  Page* victim() const { return by_use.begin()->second; }
  int bytes() const { return total; }
  void admit(Page* p) {
    by_url.emplace(p->val.url, p);
    by_use.emplace_hint(by_use.end(), p->val.used, p);
    total += p->val.size;
  }
  void touch(Page* p, std::int64_t now) {
    by_use.erase({p->val.used, p});
    p->val.used = now;
    by_use.emplace_hint(by_use.end(), now, p);
  }
  void evict(Page* p) {
    by_url.erase(p->val.url);
    by_use.erase(p == victim() ? by_use.begin() : by_use.find({p->val.used, p}));
    total -= p->val.size;
  }

 private:
  boost::unordered_flat_map<std::int64_t, Page*> by_url;
  absl::btree_set<std::pair<std::int64_t, Page*>> by_use;
  int total = 0;
};
