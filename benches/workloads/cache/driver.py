from subject import PageCache
from workload import Step, Workload, scramble

MEAN_SIZE = 1024


class Driver(Workload):
    def plan(self, elements):
        return [
            Step(0, scramble(self.skewed(4 * elements)), MEAN_SIZE // 2 + self.roll(MEAN_SIZE))
            for _ in range(5 * elements)
        ]

    def replay(self, elements, steps):
        cache = PageCache()
        spare = elements + elements // 4
        now = 0
        for step in steps:
            url, size = step.x, step.y
            now += 1 + size % 16
            hit = cache.find(url)
            if hit is not None:
                cache.touch(hit, now)
                self.answer(hit.val.size)
                continue
            while spare == 0 or cache.bytes() + size > elements * MEAN_SIZE:
                cache.evict(cache.victim())
                spare += 1
            spare -= 1
            cache.admit(PageCache.Page(PageCache.PageVal(url, size, now)))
