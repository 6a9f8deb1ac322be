#include <absl/container/btree_map.h>

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <vector>

// The usual book: a tree of price levels, each a linked queue of orders, which lie in a pool.
class Matching {
 public:
  enum Side { Buy, Sell };
  struct Trade { std::int64_t maker; int price, quantity; };

  int spread(int symbol) const {
    auto found = books.find(symbol);
    if (found == books.end() || found->second[Buy].empty() || found->second[Sell].empty()) return 0;
    return found->second[Sell].begin()->first + found->second[Buy].begin()->first;
  }
  int depth(int symbol, Side side, int price) const {
    auto found = books.find(symbol);
    if (found == books.end()) return 0;
    auto level = found->second[side].find(rank(side, price));
    return level == found->second[side].end() ? 0 : level->second.quantity;
  }
  std::vector<Trade> submit(std::int64_t id, int symbol, Side side, int limit, int quantity) {
    std::vector<Trade> trades;
    auto& book = books[symbol];
    const Side other = side == Buy ? Sell : Buy;
    while (quantity > 0 && !book[other].empty() && book[other].begin()->first <= rank(other, limit)) {
      auto level = book[other].begin();
      Order& maker = orders[level->second.first];
      const int traded = std::min(quantity, maker.quantity);
      trades.push_back({maker.id, maker.price, traded});
      quantity -= traded;
      maker.quantity -= traded;
      level->second.quantity -= traded;
      if (maker.quantity == 0) {
        by_id.erase(maker.id);
        unlink(book[other], level, level->second.first);
      }
    }
    if (quantity > 0) {
      Level& level = book[side][rank(side, limit)];
      int at = free_order;
      if (at == 0) at = static_cast<int>(orders.size()), orders.emplace_back();
      free_order = orders[at].next;
      orders[at] = {id, symbol, side, limit, quantity, level.last, 0};
      (level.last ? orders[level.last].next : level.first) = at;
      level.last = at;
      level.quantity += quantity;
      by_id.emplace(id, at);
    }
    return trades;
  }
  bool cancel(std::int64_t id) {
    auto found = by_id.find(id);
    if (found == by_id.end()) return false;
    const int at = found->second;
    by_id.erase(found);
    Levels& levels = books[orders[at].symbol][orders[at].side];
    unlink(levels, levels.find(rank(orders[at].side, orders[at].price)), at);
    return true;
  }

 private:
  struct Order { std::int64_t id; int symbol; Side side; int price, quantity, previous, next; };
  struct Level { int first = 0, last = 0, quantity = 0; };
  using Levels = absl::btree_map<int, Level>;

  // The best level of either side is its first.
  static int rank(Side side, int price) { return side == Buy ? -price : price; }
  void unlink(Levels& levels, Levels::iterator place, int at) {
    Order& order = orders[at];
    Level& level = place->second;
    (order.previous ? orders[order.previous].next : level.first) = order.next;
    (order.next ? orders[order.next].previous : level.last) = order.previous;
    level.quantity -= order.quantity;
    if (level.first == 0) levels.erase(place);
    order.next = free_order;
    free_order = at;
  }

  boost::unordered_flat_map<int, std::array<Levels, 2>> books;
  boost::unordered_flat_map<std::int64_t, int> by_id;
  std::vector<Order> orders{1};
  int free_order = 0;
};
