#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

// A sorted list in runs, none of them empty. It beats Boost's ranked index, and Abseil's B-tree knows no ranks.
class Leaderboard {
 public:
  struct Player { struct { int id, score; } val; };

  int rank(int score) const {
    auto [run, at] = seek({score + 1, nullptr});
    std::size_t above = 0;
    for (; run < runs.size(); run++) above += runs[run].size();
    return 1 + static_cast<int>(above - at);
  }
  int scoreAt(int place) const {
    std::size_t above = static_cast<std::size_t>(place);
    for (auto run = runs.rbegin(); run != runs.rend(); above -= run++->size())
      if (above < run->size()) return run->rbegin()[above].first;
    return 0;
  }
  template <class F> void between(int low, int high, const F& yield) const {
    for (auto [run, at] = seek({low, nullptr}); run < runs.size(); run++, at = 0)
      for (; at < runs[run].size(); at++) {
        if (runs[run][at].first > high) return;
        yield(runs[run][at].second);
      }
  }
  void enter(Player* p) {
    const Entry entry{p->val.score, p};
    auto [run, at] = seek(entry);
    if (runs.empty()) runs.emplace_back();
    Run& entries = runs[run];
    entries.insert(entries.begin() + at, entry);
    if (entries.size() <= LONGEST_RUN) return;
    Run upper(entries.begin() + LONGEST_RUN / 2, entries.end());
    entries.resize(LONGEST_RUN / 2);
    runs.insert(runs.begin() + run + 1, std::move(upper));
  }
  void award(Player* p, int points) {
    quit(p);
    p->val.score += points;
    enter(p);
  }
  void quit(Player* p) {
    auto [run, at] = seek({p->val.score, p});
    runs[run].erase(runs[run].begin() + at);
    if (runs[run].empty()) runs.erase(runs.begin() + run);
  }

 private:
  using Entry = std::pair<int, Player*>;
  using Run = std::vector<Entry>;
  static constexpr std::size_t LONGEST_RUN = 512;

  // The run and the position of the first entry that is not below this one.
  std::pair<std::size_t, std::size_t> seek(Entry entry) const {
    if (runs.empty()) return {0, 0};
    auto run = std::partition_point(runs.begin() + 1, runs.end(), [&](const Run& it) { return it[0] <= entry; }) - 1;
    return {run - runs.begin(), std::lower_bound(run->begin(), run->end(), entry) - run->begin()};
  }

  std::vector<Run> runs;
};
