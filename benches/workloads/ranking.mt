# What direct code shares.
exports (makeHandle, makeRanking)

def makeHandle(var val) as DeepFrozen:
    return object handle:
        to getVal():
            return val
        to setVal(new):
            val := new

# Monte has no tree, and a mutable list can only lose its last element. So an ordered index is two sorted,
# immutable lists, which Typhon cuts and joins at the speed of memory.
def makeRanking() as DeepFrozen:
    var keys := []
    var items := []
    return object ranking:
        to getKeys():
            return keys
        to getItems():
            return items
        to below(key):
            var low := 0
            var high := keys.size()
            while (low < high):
                def middle := (low + high) >> 1
                if (keys[middle] < key):
                    low := middle + 1
                else:
                    high := middle
            return low
        to insert(at, key, item):
            keys := keys.slice(0, at).with(key) + keys.slice(at, keys.size())
            items := items.slice(0, at).with(item) + items.slice(at, items.size())
        to delete(at):
            keys := keys.slice(0, at) + keys.slice(at + 1, keys.size())
            items := items.slice(0, at) + items.slice(at + 1, items.size())
        to add(key, item):
            ranking.insert(ranking.below(key), key, item)
        to remove(key, item):
            var at := ranking.below(key)
            while ((at < keys.size()) && (items[at] != item)):
                at += 1
            if (at < keys.size()):
                ranking.delete(at)
