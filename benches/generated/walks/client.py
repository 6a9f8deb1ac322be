"""`client ROWS WAY` times one of the ways in `lazy.rs`. It is RPython, which has no annotations."""
import time

from target_Walks import Walks


class Total(object):
    def __init__(self):
        self.sum = 0

    def take(self, value):
        self.sum += value


def walk(walks, way, rows, total):
    if way == 0:
        for least in range(rows):
            for value in walks.ordered_iter(least):
                total.take(value)
                break
    elif way == 1:
        walks.ordered(0, total.take)
    elif way == 2:
        for value in walks.ordered_iter(0):
            total.take(value)
    elif way == 3:
        walks.grouped(0, total.take)
    else:
        for value in walks.grouped_iter(0):
            total.take(value)


def main(argv):
    rows, way = int(argv[1]), int(argv[2])
    walks, total, best = Walks(), Total(), 1e9
    for row in range(rows):
        walks.add(0, row * 7919 % rows)
    for _ in range(20):
        start = time.clock()
        walk(walks, way, rows, total)
        best = min(best, time.clock() - start)
    print('{"digest": %d, "ns": %f}' % (total.sum, 1e9 * best / rows))
    return 0


def target(*args):
    return main, None
