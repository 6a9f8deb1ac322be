import "subject" =~ [=> makeLeaderboard :DeepFrozen, => makeHandle :DeepFrozen]
exports (plan, replay)

def plan(elements, dice) as DeepFrozen:
    def steps := [].diverge()
    def live := [].diverge()
    var signedUp := 0
    for game in ((-elements)..!elements):
        if (game >= 0):
            def player := dice.pick(live)
            steps.extend([["match", player], ["award", player, dice.roll(201) - 100], ["rank", player]])
        if ((game >= 0) && ((game % 4) == 0)):
            steps.extend([["cutoff", dice.skewed(elements)], ["quit", dice.draw(live)]])
        if ((game < 0) || ((game % 4) == 0)):
            live.push(signedUp)
            steps.push(["enter", signedUp, dice.roll(4 * elements)])
            signedUp += 1
    return steps.snapshot()

def replay(_, steps, outcome) as DeepFrozen:
    def players := [].diverge()
    def board := makeLeaderboard()
    def meet(opponent):
        outcome.member(opponent.getVal()["id"])
    for step in (steps):
        def action := step[0]
        def x := step[1]
        if (action == "enter"):
            players.push(makeHandle(["id" => x, "score" => step[2]]))
            board.enter(players[x])
        else if (action == "award"):
            board.award(players[x], step[2])
        else if (action == "rank"):
            outcome.answer(board.rank(players[x].getVal()["score"]))
        else if (action == "match"):
            def score := players[x].getVal()["score"]
            board.between(score - 16, score + 16, meet)
        else if (action == "quit"):
            board.quit(players[x])
        else:
            outcome.answer(board.scoreAt(x))
