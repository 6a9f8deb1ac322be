from ranking import Handle, Ranking


class Leaderboard(object):
    Player = Handle

    class PlayerVal(object):
        def __init__(self, id, score):
            self.id = id
            self.score = score

    def __init__(self):
        self.players = Ranking()

    def rank(self, score):
        return 1 + len(self.players.keys) - self.players.below(score + 1)

    def scoreAt(self, place):
        scores = self.players.keys
        return scores[len(scores) - 1 - place] if place < len(scores) else 0

    def between(self, low, high, callback):
        at = self.players.below(low)
        while at < len(self.players.keys) and self.players.keys[at] <= high:
            callback(self.players.items[at])
            at += 1

    def enter(self, player):
        self.players.add(player.val.score, player)

    def award(self, player, points):
        self.quit(player)
        player.val.score += points
        self.enter(player)

    def quit(self, player):
        self.players.remove(player.val.score, player)
