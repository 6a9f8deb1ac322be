import { Leaderboard, Player } from "./subject.mjs";
import { answer, draw, member, pick, race, roll, skewed, step } from "./workload.mjs";

const [ENTER, AWARD, QUIT, RANK, CUTOFF, MATCH] = [0, 1, 2, 3, 4, 5];

race(
  (elements, steps) => {
    const live: number[] = [];
    for (let game = -elements, signedUp = 0; game < elements; game++) {
      if (game >= 0) {
        const player = pick(live);
        steps.push(step(MATCH, player), step(AWARD, player, roll(201) - 100), step(RANK, player));
        if (game % 4 !== 0) continue;
        steps.push(step(CUTOFF, skewed(elements)), step(QUIT, draw(live)));
      }
      live.push(signedUp);
      steps.push(step(ENTER, signedUp++, roll(4 * elements)));
    }
  },
  (_, steps) => {
    const players: Player[] = [];
    const board = new Leaderboard();
    const meet = (opponent: Player | null) => member(opponent!.val.id);
    for (const { action, x, y } of steps) {
      if (action === ENTER) board.enter((players[x] = new Player({ id: x, score: y })));
      else if (action === AWARD) board.award(players[x], y);
      else if (action === QUIT) board.quit(players[x]);
      else if (action === RANK) answer(board.rank(players[x].val.score));
      else if (action === CUTOFF) answer(board.scoreAt(x));
      else board.between(players[x].val.score - 16, players[x].val.score + 16, meet);
    }
    return board;
  },
);
