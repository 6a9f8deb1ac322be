# frozen_string_literal: true

# Each side's levels are an array, sorted by price.
class OrderBook
  OrderVal = Struct.new(:id, :side, :price, :quantity)
  Order = Struct.new(:val)
  Level = Struct.new(:price, :orders, :quantity)

  def initialize
    @by_id = {}
    @levels = { Buy: [], Sell: [] }
  end

  def find(id) = @by_id[id]
  def bestBid = @levels[:Buy].last&.price || 0
  def bestAsk = @levels[:Sell].first&.price || 0
  def position(levels, price) = levels.bsearch_index { |level| level.price >= price } || levels.size

  def depth(side, low, high)
    levels = @levels[side]
    levels[position(levels, low)...position(levels, high + 1)].sum(&:quantity)
  end

  def place(order)
    @by_id[order.val.id] = order
    adjust(order.val, 1, order.val.quantity)
  end

  def fill(order, quantity)
    order.val.quantity -= quantity
    adjust(order.val, 0, -quantity)
  end

  def cancel(order)
    @by_id.delete(order.val.id)
    adjust(order.val, -1, -order.val.quantity)
  end

  def adjust(order, orders, quantity)
    levels = @levels[order.side]
    at = position(levels, order.price)
    levels.insert(at, Level.new(order.price, 0, 0)) if levels[at]&.price != order.price
    levels[at].quantity += quantity
    levels.delete_at(at) if (levels[at].orders += orders) == 0
  end
end
