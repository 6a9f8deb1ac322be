import driver
from driver import AWARD, CUTOFF, ENTER, QUIT, RANK
from subject import Leaderboard, Player, PlayerVal
from workload import Step


class Driver(driver.Driver):
    def replay(self, elements: int, steps: list[Step]) -> None:
        players, board = [], Leaderboard()
        for step in steps:
            action = step.action
            if action == ENTER:
                players.append(Player(PlayerVal(step.x, step.y)))
                board.enter(players[step.x])
            elif action == AWARD:
                board.award(players[step.x], step.y)
            elif action == QUIT:
                board.quit(players[step.x])
            elif action == RANK:
                self.answer(board.rank(players[step.x].val.score))
            elif action == CUTOFF:
                self.answer(board.score_at(step.x))
            else:
                score = players[step.x].val.score
                for opponent in board.between(score - 16, score + 16):
                    self.digest += opponent.val.id
