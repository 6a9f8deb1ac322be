import "ranking" =~ [=> makeHandle :DeepFrozen, => makeRanking :DeepFrozen]
exports (makeLeaderboard, makeHandle)

def makeLeaderboard() as DeepFrozen:
    def players := makeRanking()
    return object board:
        to rank(score):
            return (1 + players.getKeys().size()) - players.below(score + 1)
        to scoreAt(place):
            def scores := players.getKeys()
            return if (place < scores.size()) { scores[(scores.size() - 1) - place] } else { 0 }
        to between(low, high, callback):
            def scores := players.getKeys()
            def items := players.getItems()
            var at := players.below(low)
            while ((at < scores.size()) && (scores[at] <= high)):
                callback(items[at])
                at += 1
        to enter(player):
            players.add(player.getVal()["score"], player)
        to award(player, points):
            def val := player.getVal()
            def score := val["score"] + points
            players.remove(val["score"], player)
            player.setVal(val.with("score", score))
            players.add(score, player)
        to quit(player):
            players.remove(player.getVal()["score"], player)
