from dataclasses import dataclass
from operator import attrgetter

from handle import Handle
from sortedcontainers import SortedKeyList


@dataclass(slots=True)
class PageVal:
    url: int
    size: int
    used: int


class Page(Handle[PageVal]):
    __slots__ = ()


class PageCache:
    def __init__(self) -> None:
        self.by_url: dict[int, Page] = {}
        self.by_use = SortedKeyList(key=attrgetter("val.used"))
        self.total = 0

    def find(self, url: int) -> Page | None:
        return self.by_url.get(url)

    def victim(self) -> Page:
        return self.by_use[0]

    def bytes(self) -> int:
        return self.total

    def admit(self, page: Page) -> None:
        self.by_url[page.val.url] = page
        self.by_use.add(page)
        self.total += page.val.size

    def touch(self, page: Page, now: int) -> None:
        self.by_use.remove(page)
        page.val.used = now
        self.by_use.add(page)

    def evict(self, page: Page) -> None:
        del self.by_url[page.val.url]
        self.by_use.remove(page)
        self.total -= page.val.size
