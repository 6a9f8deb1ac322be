from subject import Leaderboard
from workload import Step, Workload

ENTER, AWARD, QUIT, RANK, CUTOFF, MATCH = range(6)


class Driver(Workload):
    def plan(self, elements):
        steps, live, signed_up = [], [], 0
        for game in range(-elements, elements):
            if game >= 0:
                player = self.pick(live)
                steps += [Step(MATCH, player), Step(AWARD, player, self.roll(201) - 100), Step(RANK, player)]
                if game % 4 != 0:
                    continue
                steps += [Step(CUTOFF, self.skewed(elements)), Step(QUIT, self.draw(live))]
            live.append(signed_up)
            steps.append(Step(ENTER, signed_up, self.roll(4 * elements)))
            signed_up += 1
        return steps

    def meet(self, opponent):
        self.member(opponent.val.id)

    def replay(self, elements, steps):
        players, board = [], Leaderboard()
        for step in steps:
            if step.action == ENTER:
                players.append(Leaderboard.Player(Leaderboard.PlayerVal(step.x, step.y)))
                board.enter(players[step.x])
            elif step.action == AWARD:
                board.award(players[step.x], step.y)
            elif step.action == QUIT:
                board.quit(players[step.x])
            elif step.action == RANK:
                self.answer(board.rank(players[step.x].val.score))
            elif step.action == CUTOFF:
                self.answer(board.scoreAt(step.x))
            else:
                score = players[step.x].val.score
                board.between(score - 16, score + 16, self.meet)
