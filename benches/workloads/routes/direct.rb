# frozen_string_literal: true

require "set"

class Routes
  Route = Struct.new(:prefix, :length, :peer, :cost)

  def initialize
    @offers = {}
    @learned = {}
  end

  def reachable(prefix, length) = @offers.key?([prefix, length])
  def best(prefix, length) = @offers[[prefix, length]].min
  def learnedFrom(peer, &block) = @learned[peer]&.each(&block)

  def announce(route)
    return unless (@learned[route.peer] ||= Set.new).add?(route)

    (@offers[[route.prefix, route.length]] ||= []) << [route.cost, route.peer]
  end

  def withdraw(route)
    return unless @learned[route.peer]&.delete?(route)

    offers = @offers[network = [route.prefix, route.length]]
    offers.delete([route.cost, route.peer])
    @offers.delete(network) if offers.empty?
  end
end
