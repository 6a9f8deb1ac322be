import "subject" =~ [=> makePageCache :DeepFrozen, => makeHandle :DeepFrozen]
exports (plan, replay)

def plan(elements, dice) as DeepFrozen:
    return [for _ in (1..(5 * elements)) [dice.skewed(4 * elements) * 0x9e3779b97f, 512 + dice.roll(1024)]]

def replay(elements, steps, outcome) as DeepFrozen:
    def cache := makePageCache()
    var spare := elements + (elements // 4)
    var now := 0
    for step in (steps):
        def size := step[1]
        now += 1 + (size % 16)
        def hit := cache.find(step[0])
        if (hit != null):
            cache.touch(hit, now)
            outcome.answer(hit.getVal()["size"])
        else:
            while ((spare == 0) || ((cache.bytes() + size) > (elements * 1024))):
                cache.evict(cache.victim())
                spare += 1
            spare -= 1
            cache.admit(makeHandle(["url" => step[0], => size, "used" => now]))
