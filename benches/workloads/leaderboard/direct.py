from ranking import Handle, LongRanking


class Leaderboard(object):
    Player = Handle

    class PlayerVal(object):
        def __init__(self, id, score):
            self.id = id
            self.score = score

    def __init__(self):
        self.players = LongRanking()

    def rank(self, score):
        runs, first = self.players.runs, self.players.run_of(score + 1)
        rank = 1 - runs[first].below(score + 1)
        for at in range(first, len(runs)):
            rank += len(runs[at].keys)
        return rank

    def scoreAt(self, place):
        for run in reversed(self.players.runs):
            if place < len(run.keys):
                return run.keys[len(run.keys) - 1 - place]
            place -= len(run.keys)
        return 0

    def between(self, low, high, callback):
        runs, first = self.players.runs, self.players.run_of(low)
        start = runs[first].below(low)
        for number in range(first, len(runs)):
            run = runs[number]
            for at in range(start, len(run.keys)):
                if run.keys[at] > high:
                    return
                callback(run.items[at])
            start = 0

    def enter(self, player):
        self.players.add(player.val.score, player)

    def award(self, player, points):
        self.quit(player)
        player.val.score += points
        self.enter(player)

    def quit(self, player):
        self.players.remove(player.val.score, player)
