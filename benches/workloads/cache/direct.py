from ranking import Handle, LongRanking


class PageCache(object):
    Page = Handle

    class PageVal(object):
        def __init__(self, url, size, used):
            self.url = url
            self.size = size
            self.used = used

    def __init__(self):
        self.by_url = {}
        self.by_use = LongRanking()
        self.total = 0

    def find(self, url):
        return self.by_url.get(url, None)

    def victim(self):
        return self.by_use.runs[0].items[0]

    def bytes(self):
        return self.total

    def admit(self, page):
        self.by_url[page.val.url] = page
        self.by_use.add(page.val.used, page)
        self.total += page.val.size

    def touch(self, page, now):
        self.by_use.remove(page.val.used, page)
        page.val.used = now
        self.by_use.add(now, page)

    def evict(self, page):
        del self.by_url[page.val.url]
        self.by_use.remove(page.val.used, page)
        self.total -= page.val.size
