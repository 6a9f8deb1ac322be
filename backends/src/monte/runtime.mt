# A generated module gets only the sections that it mentions.
#: makeHandle

# A value with an identity. Once a structure holds one, `setVal` refuses it.
def makeHandle(var val) as DeepFrozen:
    var number := null
    var held := false
    return object handle:
        method getVal():
            val
        to setVal(new):
            if (held):
                throw("a structure holds this handle, so only its ops may change it")
            val := new
        # Says that no structure can reach it any more, so that it can be set again.
        to release():
            held := false
        # The rest are for the structure alone.
        method isHeld():
            held
        to hold():
            held := true
        to writeVal(new):
            val := new
        to number(next):
            if (number == null):
                number := next()
            return number
#: iterableOf

# `begin` starts a walk. It gives a function that says whether it found another item, and one that gives that.
def iterableOf(begin) as DeepFrozen:
    return object answer:
        to _makeIterator():
            def [advance, item] := begin()
            var position := -1
            var isOver := false
            return object iterator:
                to next(ej):
                    if (isOver || (!(advance()))):
                        isOver := true
                        throw.eject(ej, "the answer has no more items")
                    position += 1
                    return [position, item()]
#: int32

object int32 as DeepFrozen:
    method run(n):
        ((n + 0x80000000) & 0xffffffff) - 0x80000000
#: int64

def int64(n) as DeepFrozen:
    return ((n + 0x8000000000000000) & 0xffffffffffffffff) - 0x8000000000000000
#: remainder

# `%` has the divisor's sign, and this has the dividend's.
def remainder(a, b) as DeepFrozen:
    def floored := a % b
    return if ((floored != 0) && ((a < 0) != (b < 0))) { floored - b } else { floored }
#: quotient

def quotient(a, b) as DeepFrozen:
    return (a - remainder(a, b)) // b
#: trailingZeros

def trailingZeros(n) as DeepFrozen:
    var count := 0
    while (((n >> count) & 1) == 0):
        count += 1
    return count
#: doubleBits

def doubleBits(x) as DeepFrozen:
    var bits := 0
    for byte in (x.asBytes()):
        bits := (bits << 8) | byte
    return bits
#: doubleOfBits

def doubleOfBits(bits) as DeepFrozen:
    def bytes := [for shift in ([56, 48, 40, 32, 24, 16, 8, 0]) (bits >> shift) & 255]
    return _makeDouble.fromBytes(_makeBytes.fromInts(bytes))
#: towardZero

def towardZero(x) as DeepFrozen:
    def whole := x.floor()
    return if (x.belowZero() && (whole.asDouble() != x)) { whole + 1 } else { whole }
#: floatBits

# The bits of the nearest 32-bit float; a tie goes to the even one.
def floatBits(x) as DeepFrozen:
    def wide := doubleBits(x)
    def sign := (wide >> 63) << 31
    def exponent := ((wide >> 52) & 2047) - 896
    def fraction := wide & 0xfffffffffffff
    if ((exponent == 1151) && (fraction != 0)):
        return 0x7fc00000
    if (exponent < (-24)):
        return sign
    def lost := 30 - exponent.min(1)
    def digits := fraction | 0x10000000000000
    def rounded := (digits + (((1 << (lost - 1)) - 1) + ((digits >> lost) & 1))) >> lost
    return sign | (((exponent.max(1) - 1) << 23) + rounded).min(0x7f800000)
#: floatOfBits

def floatOfBits(bits) as DeepFrozen:
    def exponent := (bits >> 23) & 255
    def fraction := bits & 0x7fffff
    var size := (fraction + (exponent.min(1) << 23)) * (2.0 ** (exponent.max(1) - 150))
    if (exponent == 255):
        size := if (fraction == 0) { Infinity } else { NaN }
    return if ((bits & 0x80000000) == 0) { size } else { -size }
#: float32

def float32(x) as DeepFrozen:
    return floatOfBits(floatBits(x))
#: toAsciiLower

def toAsciiLower(text) as DeepFrozen:
    def lowered := [].diverge()
    for c in (text):
        lowered.push(if ((c >= 'A') && (c <= 'Z')) { c + 32 } else { c })
    return _makeStr.fromChars(lowered.snapshot())
#: codePointsOf

def codePointsOf(text) as DeepFrozen:
    return [for c in (text) c.asInteger()]
#: hashText

def hashText(text) as DeepFrozen:
    var hash := 0
    for c in (text):
        hash := ((hash * 1000003) + c.asInteger()) & 0xffffffffff
    return hash
#: withoutLast

def withoutLast(items) as DeepFrozen:
    return items.slice(0, items.size() - 1)
#: withAt

object withAt as DeepFrozen:
    method run(items, at, item):
        items.slice(0, at).with(item) + items.slice(at, items.size())
#: withoutAt

object withoutAt as DeepFrozen:
    method run(items, at):
        items.slice(0, at) + items.slice(at + 1, items.size())
#: notFound

object notFound as DeepFrozen:
    method run():
        -1
#: sumOf

def sumOf(numbers) as DeepFrozen:
    var sum := 0
    for number in (numbers):
        sum += number
    return sum
#: bisect

# Where the items of a sorted list, between two indexes, stop being less than a value.
object bisect as DeepFrozen:
    method run(items, value, low, high):
        if (low == high):
            low
        else:
            def middle := (low + high) >> 1
            if (items[middle].op__cmp(value).belowZero()):
                bisect(items, value, middle + 1, high)
            else:
                bisect(items, value, low, middle)
#: readAll

def readAll(source) as DeepFrozen:
    def [all, resolver] := Ref.promise()
    var bytes := b``
    object reader:
        to run(more):
            bytes += more
            source<-(reader)
        to complete():
            resolver.resolve(bytes)
        to abort(problem):
            resolver.smash(problem)
    source(reader)
    return all
