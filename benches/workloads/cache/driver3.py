import driver
from subject import Page, PageCache, PageVal
from workload import Step


class Driver(driver.Driver):
    def replay(self, elements: int, steps: list[Step]) -> None:
        cache, spare, now = PageCache(), elements + elements // 4, 0
        budget = elements * driver.MEAN_SIZE
        for step in steps:
            url, size = step.x, step.y
            now += 1 + size % 16
            if hit := cache.find(url):
                cache.touch(hit, now)
                self.answer(hit.val.size)
                continue
            while spare == 0 or cache.bytes() + size > budget:
                cache.evict(cache.victim())
                spare += 1
            spare -= 1
            cache.admit(Page(PageVal(url, size, now)))
