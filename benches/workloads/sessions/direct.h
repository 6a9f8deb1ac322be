#include <boost/unordered/unordered_flat_map.hpp>
#include <string>

class Sessions {
 public:
  int role(const std::string& token) const {
    auto found = by_token.find(token);
    return found == by_token.end() ? -1 : found->second.role;
  }
  int devices(const std::string& user) const {
    auto found = counts.find(user);
    return found == counts.end() ? 0 : found->second;
  }
  void logIn(const std::string& token, const std::string& user, int role) {
    if (by_token.try_emplace(token, user, role).second) counts[user]++;
  }
  void logOut(const std::string& token) {
    auto found = by_token.find(token);
    if (found == by_token.end()) return;
    auto count = counts.find(found->second.user);
    if (--count->second == 0) counts.erase(count);
    by_token.erase(found);
  }

 private:
  struct Session {
    std::string user;
    int role;
    Session(const std::string& user, int role) : user(user), role(role) {}
  };
  boost::unordered_flat_map<std::string, Session> by_token;
  boost::unordered_flat_map<std::string, int> counts;
};
