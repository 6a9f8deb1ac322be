#include <boost/unordered/unordered_flat_map.hpp>
#include <string>

class Words {
 public:
  int count(const std::string& word) const {
    auto found = counts.find(word);
    return found == counts.end() ? 0 : found->second;
  }
  int vocabulary() const { return static_cast<int>(counts.size()); }
  void enter(const std::string& word) { counts[word]++; }
  void leave(const std::string& word) {
    auto found = counts.find(word);
    if (found != counts.end() && --found->second == 0) counts.erase(found);
  }

 private:
  boost::unordered_flat_map<std::string, int> counts;
};
