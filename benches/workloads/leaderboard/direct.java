import java.util.ArrayList;
import java.util.function.Consumer;

// No tree of the standard library knows ranks, so the players are a sorted list in runs, the best first.
class Leaderboard {
  static class Player {
    final int id;
    int score;
    Player(int id, int score) { this.id = id; this.score = score; }
    int getId() { return id; }
    int getScore() { return score; }
  }

  private static final int LONGEST_RUN = 1024;

  /** Only a run that is alone can be empty. */
  private final ArrayList<ArrayList<Player>> runs = new ArrayList<>();

  Leaderboard() { runs.add(new ArrayList<>()); }

  /** The last run that starts above the score, or else the first. */
  private int runOf(int score) {
    int low = 0, high = runs.size();
    while (high - low > 1) {
      int middle = low + high >>> 1;
      if (runs.get(middle).get(0).score > score) low = middle;
      else high = middle;
    }
    return low;
  }

  private static int above(ArrayList<Player> run, int score) {
    int low = 0, high = run.size();
    while (low < high) {
      int middle = low + high >>> 1;
      if (run.get(middle).score > score) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  int rank(int score) {
    int index = runOf(score), rank = 1 + above(runs.get(index), score);
    while (index > 0) rank += runs.get(--index).size();
    return rank;
  }

  int scoreAt(int place) {
    for (var run : runs) {
      if (place < run.size()) return run.get(place).score;
      place -= run.size();
    }
    return 0;
  }

  void between(int low, int high, Consumer<Player> each) {
    for (int index = runOf(high), at = above(runs.get(index), high); index < runs.size(); index++, at = 0) {
      for (var run = runs.get(index); at < run.size(); at++) {
        if (run.get(at).score < low) return;
        each.accept(run.get(at));
      }
    }
  }

  void enter(Player p) {
    int index = runOf(p.score);
    var run = runs.get(index);
    run.add(above(run, p.score), p);
    if (run.size() > LONGEST_RUN) {
      var lower = run.subList(LONGEST_RUN / 2, run.size());
      runs.add(index + 1, new ArrayList<>(lower));
      lower.clear();
    }
  }

  void award(Player p, int points) {
    quit(p);
    p.score += points;
    enter(p);
  }

  void quit(Player p) {
    for (int index = runOf(p.score), at = above(runs.get(index), p.score); index < runs.size(); index++, at = 0) {
      for (var run = runs.get(index); at < run.size(); at++) {
        if (run.get(at).score < p.score) return;
        if (run.get(at) != p) continue;
        run.remove(at);
        if (run.isEmpty() && runs.size() > 1) runs.remove(index);
        return;
      }
    }
  }
}
