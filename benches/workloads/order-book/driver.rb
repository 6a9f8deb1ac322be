# frozen_string_literal: true

class Driver < Workload
  MIDDLE = 1_000_000
  TICK = 5
  FIRST_ID = 7_000_000_000
  SIDES = %i[Buy Sell].freeze

  def plan(elements, steps)
    live = []
    (2 * elements).times do |order|
      side = roll(2)
      live << order
      steps << [:place, order, side, MIDDLE + (side == 0 ? -TICK : TICK) * (1 + skewed(elements / 8))] << [:quote, 0]
      next if order < elements

      steps << [:cancel, draw(live)] << [order.odd? ? :fill : :depth, pick(live), side, roll(50)]
    end
  end

  def replay(_elements, steps)
    book = OrderBook.new
    steps.each do |action, x, y, z|
      id = FIRST_ID + x
      case action
      when :place then book.place(OrderBook::Order.new(OrderBook::OrderVal.new(id, SIDES[y], z, 100 + x % 400)))
      when :fill then book.fill(order = book.find(id), order.val.quantity / 4)
      when :cancel then book.cancel(book.find(id))
      when :quote then answer(book.bestAsk - book.bestBid)
      else answer(book.depth(SIDES[y], MIDDLE - TICK * z, MIDDLE + TICK * z))
      end
    end
    book
  end
end
