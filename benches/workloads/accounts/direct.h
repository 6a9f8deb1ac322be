#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <string>

class Accounts {
 public:
  std::int64_t balance(std::int64_t number) const {
    auto found = accounts.find(number);
    return found == accounts.end() ? 0 : found->second.balance;
  }
  std::int64_t deposits(int branch) const {
    auto found = by_branch.find(branch);
    return found == by_branch.end() ? 0 : found->second;
  }
  int held(const std::string& owner) const {
    auto found = by_owner.find(owner);
    return found == by_owner.end() ? 0 : found->second;
  }
  void open(std::int64_t number, const std::string& owner, int branch) {
    if (!accounts.try_emplace(number, owner, branch).second) return;
    by_owner[owner]++;
    by_branch[branch] += 100;
  }
  void close(std::int64_t number) {
    auto found = accounts.find(number);
    if (found == accounts.end()) return;
    auto count = by_owner.find(found->second.owner);
    if (--count->second == 0) by_owner.erase(count);
    by_branch[found->second.branch] -= found->second.balance;
    accounts.erase(found);
  }
  void freeze(std::int64_t number, bool is_frozen) {
    if (auto found = accounts.find(number); found != accounts.end()) found->second.is_frozen = is_frozen;
  }
  bool transfer(std::int64_t from, std::int64_t to, std::int64_t amount) {
    auto payer = accounts.find(from), payee = accounts.find(to);
    if (payer == accounts.end() || payee == accounts.end()) return false;
    if (payer->second.is_frozen || payer->second.balance < amount) return false;
    payer->second.balance -= amount;
    payee->second.balance += amount;
    by_branch[payer->second.branch] -= amount;
    by_branch[payee->second.branch] += amount;
    return true;
  }

 private:
  struct Account {
    std::string owner;
    std::int64_t balance = 100;
    int branch;
    bool is_frozen = false;
    Account(const std::string& owner, int branch) : owner(owner), branch(branch) {}
  };
  boost::unordered_flat_map<std::int64_t, Account> accounts;
  boost::unordered_flat_map<int, std::int64_t> by_branch;
  boost::unordered_flat_map<std::string, int> by_owner;
};
