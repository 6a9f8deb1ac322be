"""A hard-wearing client of `ledger.ds`, as `python` or `nanobind` writes it."""
import gc
import sys
import weakref
from itertools import count, islice

from ledger import Card, CardVal, Entry, Ledger

SLOTS, RUN, STRAGGLERS = 4096, 2500, 200


def probes(key, steps=SLOTS * 2):
    """The slots that CPython tries for a key, in a dict of SLOTS."""
    perturb = hash(key) % 2**64
    slot = perturb % SLOTS
    for _ in range(steps):
        yield slot
        perturb >>= 5
        slot = (5 * slot + perturb + 1) % SLOTS


def longest_probe(keys):
    taken, longest = set(), 0
    for key in keys:
        length, slot = next((length, slot) for length, slot in enumerate(probes(key), 1) if slot not in taken)
        taken.add(slot)
        longest = max(longest, length)
    return longest


def chosen(make):
    """Keys that fill the slots along which every probe ends, and then keys whose probes lead into those."""
    run, keys = set(probes(0, RUN)), {}
    fresh = (make(n * 0x9E3779B1 % 2**31) for n in count(1))
    while len(keys) < RUN:
        key = next(fresh)
        if hash(key) % SLOTS in run:
            keys.setdefault(hash(key) % SLOTS, key)
    stragglers = (key for key in fresh if all(slot in run for slot in probes(key, 14)))
    return [*keys.values(), *islice(stragglers, STRAGGLERS)]


def parts(value):
    """The dicts and lists that a structure is made of."""
    if isinstance(value, dict | list):
        yield value
    if isinstance(value, list) or hasattr(value, "__dict__"):
        for part in value if isinstance(value, list) else vars(value).values():
            yield from parts(part)


def withstands_chosen_keys():
    for make, add in [
        (int, Ledger.add_int),
        (int, Ledger.bid),
        (lambda n: n << 20 ^ n, Ledger.put),
        (lambda n: (n, 7), lambda ledger, pair: ledger.add_pair(*pair)),
        (lambda n: (7, n, 7), Ledger.add_path),
        (lambda n: Entry(7, n), Ledger.enter),
    ]:
        ledger, keys = Ledger(), chosen(make)
        for key in keys:
            add(ledger, key)
        full = [part for part in parts(ledger) if isinstance(part, dict) and len(part) == len(keys)]
        assert longest_probe(keys) > 2000 and full and max(map(longest_probe, full)) < 100


def filled_and_drained(size):
    ledger, cards = Ledger(), [Card(CardVal(n % 2 * n)) for n in range(size)]
    for n, card in enumerate(cards):
        for add in [ledger.add_int, ledger.put, ledger.bid]:
            add(n)
        ledger.add_pair(n, n)
        ledger.add_path([n])
        ledger.enter(Entry(n % 2 * n, n))
        ledger.issue(card)
    alive = [weakref.ref(card) for card in cards]
    while len(cards) > 3:
        n = len(cards) - 1
        ledger.forget(n, Entry(n % 2 * n, n), cards.pop())
    del card
    gc.collect()
    assert sum(card() is not None for card in alive) == ledger.size() == 3 and ledger.best_bid() == 2
    return ledger


def gives_memory_back():
    assert sum(map(sys.getsizeof, parts(filled_and_drained(20_000)))) < 50_000


def refuses_calls_after_an_op_was_cut_short():
    for last_line in count(1):
        ledger, lines = Ledger(), count(1)

        def interrupt(*_):
            if next(lines) == last_line:
                raise MemoryError
            return interrupt

        sys.settrace(interrupt)
        try:
            ledger.enter(Entry(1, 2))
            break
        except MemoryError:
            pass
        finally:
            sys.settrace(None)
        try:
            ledger.enter(Entry(1, 2))
            assert list(ledger.entries_of(1)) == [(1, 2)]
        except RuntimeError as error:
            assert "cut short" in str(error)
    assert last_line > 10


def narrows_an_argument_that_is_only_a_key():
    ledger = Ledger()
    ledger.add_int(2**32 + 5)
    ledger.add_pair(2**31, True)
    assert ledger.has_int(5) and ledger.has_int(5 - 2**64) and ledger.has_pair(-(2**31), 1)
    for wrong in ["5", 5.0, None]:
        try:
            ledger.add_pair(1, wrong)
        except TypeError:
            continue
        raise AssertionError(wrong)
    assert not ledger.has_pair(1, 5)


def takes_the_last_pair_of_a_key_and_keeps_names():
    ledger = Ledger.from_state([], [(1, 10), (2, 20), (1, 30)], [], [], [], [], [])
    assert (ledger.size(), ledger.at(1), sorted(ledger.keys())) == (2, 30, [1, 2])
    ledger.put(1)
    ledger._put(2)
    assert (ledger.at(1), ledger.at(2)) == (1, 2)


narrows_an_argument_that_is_only_a_key()
takes_the_last_pair_of_a_key_and_keeps_names()
if sys.argv[1] == "python":
    withstands_chosen_keys()
    gives_memory_back()
    refuses_calls_after_an_op_was_cut_short()
else:
    filled_and_drained(20_000)
