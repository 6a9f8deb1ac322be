export class Player {
  constructor(readonly val: { id: number; score: number }) {}
}

const LONGEST_RUN = 512;

/** How many of a run's players have a greater score. */
function above(run: Player[], score: number): number {
  let low = 0, high = run.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (run[middle].val.score > score) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The B-tree package knows no ranks, so the players are a sorted list in runs, the best first. */
export class Leaderboard {
  /** Only a run that is alone can be empty. */
  #runs: Player[][] = [[]];

  /** The last run that starts above the score, or else the first. */
  #runOf(score: number): number {
    let low = 0, high = this.#runs.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (this.#runs[middle][0].val.score > score) low = middle;
      else high = middle;
    }
    return low;
  }

  rank(score: number): number {
    let index = this.#runOf(score);
    let rank = 1 + above(this.#runs[index], score);
    while (index > 0) rank += this.#runs[--index].length;
    return rank;
  }

  scoreAt(place: number): number {
    for (const run of this.#runs) {
      if (place < run.length) return run[place].val.score;
      place -= run.length;
    }
    return 0;
  }

  between(low: number, high: number, each: (player: Player) => void): void {
    const runs = this.#runs;
    for (let index = this.#runOf(high), at = above(runs[index], high); index < runs.length; index++, at = 0) {
      for (const run = runs[index]; at < run.length; at++) {
        if (run[at].val.score < low) return;
        each(run[at]);
      }
    }
  }

  enter(player: Player): void {
    const index = this.#runOf(player.val.score);
    const run = this.#runs[index];
    run.splice(above(run, player.val.score), 0, player);
    if (run.length > LONGEST_RUN) this.#runs.splice(index + 1, 0, run.splice(LONGEST_RUN / 2));
  }

  award(player: Player, points: number): void {
    this.quit(player);
    player.val.score += points;
    this.enter(player);
  }

  quit(player: Player): void {
    const runs = this.#runs;
    const { score } = player.val;
    for (let index = this.#runOf(score), at = above(runs[index], score); index < runs.length; index++, at = 0) {
      for (const run = runs[index]; at < run.length; at++) {
        if (run[at].val.score < score) return;
        if (run[at] !== player) continue;
        run.splice(at, 1);
        if (run.length === 0 && runs.length > 1) runs.splice(index, 1);
        return;
      }
    }
  }
}
