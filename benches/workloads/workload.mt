# The harness of `workload.h`, for Monte: `monte eval workload.mt ELEMENTS ROUNDS`.
import "driver" =~ [=> plan :DeepFrozen, => replay :DeepFrozen]
exports (main)

# Lehmer's generator, whose products fit a machine word.
def makeDice() as DeepFrozen:
    var state := 1
    return object dice:
        to roll(sides):
            state := (state * 48271) % 0x7fffffff
            return state % sides
        to skewed(sides):
            return dice.roll(dice.roll(sides) + 1)
        to pick(among):
            return among[dice.roll(among.size())]
        to draw(among):
            def at := dice.roll(among.size())
            def drawn := among[at]
            among[at] := among.last()
            among.pop()
            return drawn

def main(argv, => Timer, => stdio) as DeepFrozen:
    def elements := _makeInt(argv[2])
    def dice := makeDice()
    var digest := 0
    object outcome:
        to answer(value):
            digest := ((digest * 5) + value) & 0xffffffffffff
        to member(value):
            digest += value
    var spent := 0.0
    var calls := 0
    # Nothing is compiled as it runs, so no round is spent on warming up.
    for _ in (1.._makeInt(argv[3])):
        def steps := plan(elements, dice)
        def start := Timer.unsafeNow()
        replay(elements, steps, outcome)
        spent += Timer.unsafeNow() - start
        calls += steps.size()
    stdio.stdout()(b`{"digest": ${M.toString(digest)}, "ns": ${M.toString((spent * 1e9) / calls)}}$\n`)
    return 0
