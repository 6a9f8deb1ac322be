#include <absl/container/btree_set.h>

#include <boost/unordered/unordered_flat_map.hpp>
#include <tuple>

class Scheduler {
 public:
  enum Phase { Ready, Running };
  struct Job { struct { int id, queue, user, deadline, cores; Phase phase; } val; };

  int backlog(int queue) const {
    auto found = ready.find(queue);
    return found == ready.end() ? 0 : static_cast<int>(found->second.size());
  }
  Job* next(int queue) const { return std::get<Job*>(*ready.at(queue).begin()); }
  int coresInUse(int user) const {
    auto found = cores.find(user);
    return found == cores.end() ? 0 : found->second;
  }
  void submit(Job* j) {
    if (j->val.phase == Ready) ready[j->val.queue].insert(place_of(j));
    else cores[j->val.user] += j->val.cores;
  }
  void start(Job* j) {
    retire(j);
    j->val.phase = Running;
    submit(j);
  }
  void reschedule(Job* j, int deadline) {
    if (j->val.phase == Ready) {
      auto& queue = ready[j->val.queue];
      queue.erase(place_of(j));
      queue.insert({deadline, j->val.id, j});
    }
    j->val.deadline = deadline;
  }
  void retire(Job* j) {
    if (j->val.phase == Ready) ready[j->val.queue].erase(place_of(j));
    else cores[j->val.user] -= j->val.cores;
  }

 private:
  using Place = std::tuple<int, int, Job*>;
  static Place place_of(Job* j) { return {j->val.deadline, j->val.id, j}; }

  boost::unordered_flat_map<int, absl::btree_set<Place>> ready;
  boost::unordered_flat_map<int, int> cores;
};
