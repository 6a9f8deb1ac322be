#include <absl/container/btree_map.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>

class OrderBook {
 public:
  enum Side { Buy, Sell };
  struct Order { struct { std::int64_t id; Side side; int price, quantity; } val; };

  Order* find(std::int64_t id) const {
    auto found = by_id.find(id);
    return found == by_id.end() ? nullptr : found->second;
  }
  int bestBid() const { return levels[Buy].empty() ? 0 : levels[Buy].rbegin()->first; }
  int bestAsk() const { return levels[Sell].empty() ? 0 : levels[Sell].begin()->first; }
  int depth(Side side, int low, int high) const {
    int sum = 0;
    for (auto at = levels[side].lower_bound(low); at != levels[side].end() && at->first <= high; ++at)
      sum += at->second.quantity;
    return sum;
  }
  void place(Order* o) {
    by_id.emplace(o->val.id, o);
    Level& level = levels[o->val.side][o->val.price];
    level.orders++;
    level.quantity += o->val.quantity;
  }
  void fill(Order* o, int quantity) {
    o->val.quantity -= quantity;
    levels[o->val.side][o->val.price].quantity -= quantity;
  }
  void cancel(Order* o) {
    by_id.erase(o->val.id);
    auto level = levels[o->val.side].find(o->val.price);
    level->second.quantity -= o->val.quantity;
    if (--level->second.orders == 0) levels[o->val.side].erase(level);
  }

 private:
  struct Level { int orders = 0, quantity = 0; };
  boost::unordered_flat_map<std::int64_t, Order*> by_id;
  absl::btree_map<int, Level> levels[2];
};
