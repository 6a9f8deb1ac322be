require "./market"

def same(got, wanted) = got == wanted || raise("#{got.inspect}, not #{wanted.inspect}")

def refused(error)
  yield
rescue error
  nil
else
  raise "no #{error}"
end

if ARGV[0] == "load"
  market, stall = Marshal.load(File.binread("saved"))
  same [market.bought(%w[y x]), market.visited(stall, 0.1), market.offersOf("é", -1)], [1, 1, 1]
  refused(FrozenError) { stall.val.rent = 1.0 }
  refused(FrozenError) { market.offered.first.seller << "x" }
  market.buy(%w[y x])
  same Marshal.load(Marshal.dump(market)).bought(%w[x y]), 2
  exit
end

market = Market.new
market.quote([19.99, 19.990000001, 20])
same [market.priced(19.99), market.priced(20.0)], [1, 1]
market.dropCheapest
market.quoteThird(1)
same [market.priced(19.99), market.priced(1.0 / 3)], [0, 1]

seller = "é".encode("ISO-8859-1")
offer = Market::Offer.new(seller, 0.1, 2**32 - 1)
market.offer(offer)
seller << "x"
offer.price = 0.2
same [market.offersOf("é", -1), market.offersOf("é".b, -1), market.offersAt(0.1)], [1, 1, 1]
refused(FrozenError) { market.offered.first.price = 0.3 }
refused(FrozenError) { market.offered.first.seller << "x" }

tags = [+"fish"]
stall = Market::Stall.new(Market::StallVal.new(0.0, tags))
stall.val.rent = 0.7
same market.isRent(stall, 0.7), true
stall.val = Market::StallVal.new(0.3, tags)
market.open(stall)
tags.first << "y"
tags << "fish"
refused(FrozenError) { stall.val = stall.val }
refused(FrozenError) { stall.val.rent = 1.0 }
refused(FrozenError) { stall.val.tags << "fish" }
same [market.rented(0.3), market.tagged("fish")], [1, 1]
market.close(stall)
stall.release.val = Market::StallVal.new(0.9, [])
market.open(stall)
same [market.rented(0.3), market.rented(0.9), market.tagged("fish")], [0, 1, 0]

basket = %w[x y]
market.buy(basket)
basket << "z"
market.visit(stall, 0.1)
[market.dup, market.clone].each do |copy|
  copy.buy(%w[x y])
  same [copy.bought(%w[x y]), copy.visited(stall, 0.1), market.bought(%w[x y])], [2, 1, 1]
end
File.binwrite("saved", Marshal.dump([market, stall]))

last = Market::Link.new(nil)
first = 50_000.times.reduce(last) { |after, _| Market::Link.new(Market::LinkVal.new(0.1, after)) }
last.val = Market::LinkVal.new(0.2, first)
market.link(first)
same market.follows(0.1), 1
refused(FrozenError) { last.val = nil }
