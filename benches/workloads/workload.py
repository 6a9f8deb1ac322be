"""The harness of `workload.h`, for RPython and Python 3. Its arguments are `ELEMENTS ROUNDS`."""
import sys

if sys.version_info < (3,):
    from time import clock

    from rpython.rlib.rarithmetic import intmask, r_uint
else:
    from time import process_time as clock

    intmask, r_uint = int, (2 ** 64 - 1).__and__


def scramble(number):
    x = r_uint(number)
    x = r_uint((x ^ x >> 30) * r_uint(0xbf58476d1ce4e5b9))
    x = r_uint((x ^ x >> 27) * r_uint(0x94d049bb133111eb))
    return intmask((x ^ x >> 31) >> 1)


class Step(object):
    """One call. What the operands mean is the driver's business."""

    def __init__(self, action, x=0, y=0, z=0):
        self.action = action
        self.x = x
        self.y = y
        self.z = z


class Workload(object):
    """A driver adds `plan`, which gives the steps of a round and is not timed, and `replay`."""

    def __init__(self):
        self.thrown = 0
        self.digest = 0

    def roll(self, sides):
        self.thrown += 1
        return scramble(intmask(r_uint(self.thrown) * r_uint(0x9e3779b97f4a7c15))) % sides

    def skewed(self, sides):
        return self.roll(self.roll(sides) + 1)

    def pick(self, among):
        return among[self.roll(len(among))]

    def draw(self, among):
        at = self.roll(len(among))
        among[at], among[-1] = among[-1], among[at]
        return among.pop()

    def answer(self, value):
        self.digest = (self.digest * 5 + value) & 0xffffffffffff

    def member(self, value):
        self.digest += value

    def run(self, elements, rounds):
        self.replay(elements, self.plan(elements))
        spent, calls = 0.0, 0
        for _ in range(rounds):
            steps = self.plan(elements)
            start = clock()
            self.replay(elements, steps)
            spent += clock() - start
            calls += len(steps)
        print('{"digest": %d, "ns": %f}' % (self.digest, spent * 1e9 / max(calls, 1)))


def target(*_):
    from driver import Driver

    def main(argv):
        Driver().run(int(argv[1]), int(argv[2]))
        return 0

    return main, None


if __name__ == "__main__":
    from driver3 import Driver

    Driver().run(int(sys.argv[1]), int(sys.argv[2]))
