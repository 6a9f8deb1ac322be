"""A client of `shop.ds`, as `python` or `nanobind` writes it. With `load`, it reads what it saved before."""
import copy
import gc
import inspect
import pickle
import sys
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

from shop import Item, Link, LinkVal, Shop, Size, Stall, StallVal, Till, TillVal

SAVED = Path("saved")


def fails(kind: type[Exception], call: Callable[..., object], *arguments: object) -> bool:
    try:
        call(*arguments)
    except kind:
        return True
    return False


def item(count: int) -> Item:
    return Item(f"item {count}", 0.5, count, Size.SMALL)


class Index:
    """An integer of another library."""

    def __index__(self) -> int:
        return 7


def narrows_and_copies() -> None:
    shop = Shop()
    assert shop.all_() == 0 and shop.cheapest() is None and shop.in_stock(None) is None
    shop.offer(item=Item("é", 19.99, 2**32 - 1, Size.EXTRA_LARGE))
    (found,) = shop.priced(19.990000001)
    assert (found.name, found.count) == ("é", -1) and found.size is Size.EXTRA_LARGE
    assert found.price == shop.cheapest() != 19.99
    seven: Any = Index()
    shop.restock([("fig", 1), ("fig", seven)])
    assert shop.in_stock("fig") == 7 and shop.in_stock("yam") is None

    basket = ["fig", "yam"]
    shop.buy(basket)
    basket.clear()
    next(shop.all_baskets()).clear()
    assert shop.bought(name for name in ["yam", "fig"]) == 1


def holds_handles() -> None:
    shop, tags = Shop(), ["fish"]
    stall = Stall(StallVal(0.1, tags))
    shop.open(stall)
    tags.clear()
    stall.val.tags.clear()
    assert fails(RuntimeError, setattr, stall, "val", stall.val)
    assert next(shop.tagged("fish")) is stall and stall.val.tags == ["fish"]
    shop.close(stall)
    stall.release()
    stall.val = StallVal(0.2, ["fruit"])

    shop.open(stall)
    alive = weakref.ref(stall)
    del stall
    assert next(shop.tagged("fruit")).val.tags == ["fruit"]
    shop.close(alive())
    assert alive() is None


def frees_chains_and_cycles() -> None:
    shop, first = Shop(), Link(LinkVal(0, None))
    for weight in range(50_000):
        first = Link(LinkVal(weight, first))
    loop = Link(LinkVal(-1, None))
    loop.val = LinkVal(-1, loop)
    shop.link(first)
    shop.link(loop)
    walk, alive = shop.chains(), [weakref.ref(first), weakref.ref(loop)]
    del shop, first, loop
    assert sorted(link.val.weight for link in walk) == [-1, 49_999]
    del walk
    gc.collect()
    assert [each() for each in alive] == [None, None]


def walks_lazily() -> None:
    shop = Shop.from_state(map(item, range(200)), [], [], [], [], [])
    names = ["item 3", "item 4"]
    counts, named = shop.counts_from(150), shop.named(names)
    names.clear()
    assert next(counts) == 150 and next(shop.counts_from(0)) == 0 and list(named) == ["item 3", "item 4"]
    assert fails(ValueError, shop.counts_from, -1) and fails(ValueError, shop.offer, item(3))
    assert next(counts) == 151

    unstarted = shop.counts_from(0)
    shop.offer(item(200))
    assert fails(RuntimeError, next, counts) and fails(RuntimeError, next, unstarted)
    assert [*counts, *named] == [] and list(shop.counts_from(199)) == [199, 200]


def refuses_wrong_scalars() -> None:
    shop = Shop()
    for wrong in ["1", None, 1.5, [1]]:
        assert fails(TypeError, shop.counts_from, wrong)
        assert fails(TypeError, shop.offer, item(1)._replace(count=wrong))  # type: ignore[arg-type]
    assert fails(TypeError, shop.priced, "1") and fails(TypeError, shop.tagged, b"fish")
    assert fails(TypeError, shop.buy, 3) and fails(TypeError, shop.buy, ["fig", 3]) and fails(TypeError, shop.buy)
    assert shop.cheapest() is None and list(shop.all_baskets()) == []


def refuses_wrong_objects() -> None:
    shop, stall = Shop(), Stall(StallVal(0.5, []))
    for wrong in [3, "stall", Link(LinkVal(0, None)), stall.val, Stall]:
        assert fails(TypeError, shop.open, wrong) and fails(TypeError, shop.hire, [stall, wrong])
        assert fails(TypeError, shop.offer, wrong)
    assert fails(TypeError, Stall, None) and fails(TypeError, Shop.open, stall, stall)
    assert fails(TypeError, shop.offer, item(1)._replace(size=9))  # type: ignore[arg-type]
    assert fails(TypeError, shop.restock, [("fig",)]) and fails(TypeError, shop.buy, ["\ud800"])
    assert fails(TypeError, Stall.__new__, Stall) and fails(TypeError, Shop.__new__(Shop).cheapest)
    assert fails(TypeError, type(shop.chains())) and fails(TypeError, delattr, stall, "val")
    assert fails(TypeError, getattr(stall, "__setstate__"), ()) and shop.hired([stall]) == 0


def takes_keywords() -> None:
    shop: Any = Shop.from_state([], [], [], [], crews=[], baskets=[["fig"]])
    assert shop.bought(basket=["fig"]) == 1 and list(inspect.signature(shop.bought).parameters) == ["basket"]
    assert fails(TypeError, lambda: shop.bought(crew=[])) and fails(TypeError, lambda: shop.bought([], basket=[]))
    assert StallVal(0.5, tags=[]) == Stall(val=StallVal(0.5, [])).val and fails(TypeError, StallVal, 0.5)


def shows_each_new_val() -> None:
    shop, till = Shop(), Till(TillVal(1, None))
    before = till.val
    till.val = TillVal(2, 0.5)
    assert (before, till.val) == ((1, None), (2, 0.5))
    shop.ring(till)
    assert till.val == copy.copy(till).val == pickle.loads(pickle.dumps(till)).val == (3, 0.5)
    kept = till.val
    shop.ring(till)
    assert (kept, till.val) == ((3, 0.5), (4, 0.5))
    assert [TillVal(at, None) for at in range(3)] == [(0, None), (1, None), (2, None)] and before == (1, None)


def filled() -> tuple[Shop, list[Stall]]:
    shop, stalls = Shop(), [Stall(StallVal(at, [str(at % 7)])) for at in range(100)]
    for at, stall in enumerate(stalls):
        shop.open(stall)
        shop.offer(item(at))
        shop.buy([str(at), "fig"])
        shop.hire([stall, stalls[0]])
    loop = Link(LinkVal(5, None))
    loop.val = LinkVal(5, loop)
    shop.link(loop)
    return shop, stalls


def check_and_change(shop: Shop, stalls: list[Stall]) -> None:
    for at, stall in enumerate(stalls):
        assert shop.bought(["fig", str(at)]) == shop.hired([stalls[0], stall]) == 1
        assert stall in shop.tagged(str(at % 7)) and fails(ValueError, shop.offer, item(at))
        shop.close(stall)
        shop.buy([str(at), "fig"])
    assert shop.follows(5) == 1 and list(shop.tagged("0")) == []


if sys.argv[1] == "load":
    check_and_change(*pickle.loads(SAVED.read_bytes()))
else:
    narrows_and_copies()
    holds_handles()
    frees_chains_and_cycles()
    walks_lazily()
    takes_keywords()
    shows_each_new_val()
    refuses_wrong_scalars()
    if sys.argv[1] == "nanobind":
        refuses_wrong_objects()
    original = filled()
    check_and_change(copy.copy(original[0]), original[1])
    check_and_change(*copy.deepcopy(original))
    SAVED.write_bytes(pickle.dumps(original))
    check_and_change(*original)
    del original
