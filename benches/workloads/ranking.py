"""What direct code shares."""


class Ranking(object):
    """RPython has no tree and no `bisect`, so an ordered index is two sorted lists."""

    def __init__(self):
        self.keys = []
        self.items = []

    def below(self, key):
        low, high = 0, len(self.keys)
        while low < high:
            middle = (low + high) >> 1
            if self.keys[middle] < key:
                low = middle + 1
            else:
                high = middle
        return low

    def insert(self, at, key, item):
        self.keys.insert(at, key)
        self.items.insert(at, item)

    def delete(self, at):
        del self.keys[at]
        del self.items[at]

    def add(self, key, item):
        self.insert(self.below(key), key, item)

    def remove(self, key, item):
        at = self.below(key)
        while at < len(self.keys) and self.keys[at] == key:
            if self.items[at] is item:
                return self.delete(at)
            at += 1


class Handle(object):
    def __init__(self, val):
        self.val = val
