"""What direct code shares."""

HALF_RUN = 32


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
                self.delete(at)
                return True
            at += 1
        return False


class LongRanking(object):
    """Rankings in a row, so that a change moves few items."""

    def __init__(self):
        self.runs = [Ranking()]

    def run_of(self, key):
        """The first run that has a key no less than this, or else the last."""
        low, high = 0, len(self.runs) - 1
        while low < high:
            middle = (low + high) >> 1
            if self.runs[middle].keys[-1] < key:
                low = middle + 1
            else:
                high = middle
        return low

    def add(self, key, item):
        at = self.run_of(key)
        run = self.runs[at]
        run.add(key, item)
        if len(run.keys) == 2 * HALF_RUN:
            upper = Ranking()
            upper.keys, upper.items = run.keys[HALF_RUN:], run.items[HALF_RUN:]
            del run.keys[HALF_RUN:]
            del run.items[HALF_RUN:]
            self.runs.insert(at + 1, upper)

    def remove(self, key, item):
        for at in range(self.run_of(key), len(self.runs)):
            if self.runs[at].remove(key, item):
                if not self.runs[at].keys and len(self.runs) > 1:
                    del self.runs[at]
                return


class Handle(object):
    def __init__(self, val):
        self.val = val
