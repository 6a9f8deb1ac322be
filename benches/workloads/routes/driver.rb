# frozen_string_literal: true

class Driver < Workload
  PEERS = 32

  def address_of(network) = scramble(network / 16) % 0x7f000 << 12 | network % 16 << 8
  def masked(address, length) = address >> (32 - length) << (32 - length)

  def plan(elements, steps)
    announcements = []
    (2 * elements).times do |i|
      network = roll(elements / 3)
      length = [16, 20].fetch(network % 8, 24)
      announcements << [masked(address_of(network), length), length, skewed(PEERS), roll(100)]
      steps << [:announce, announcements.last]
      next if i < elements

      steps << [:withdraw, draw(announcements)]
      2.times { steps << [:forward, address_of(roll(elements / 2))] }
      steps << [:dump, roll(PEERS)] if i % (elements / 16) == 0
    end
  end

  def replay(_elements, steps)
    table = Routes.new
    steps.each do |action, x|
      case action
      when :announce then table.announce(Routes::Route.new(*x))
      when :withdraw then table.withdraw(Routes::Route.new(*x))
      when :dump then table.learnedFrom(x) { |route| member(route.prefix ^ route.cost) }
      else
        longest = [24, 20, 16].find { |length| table.reachable(masked(x, length), length) }
        answer(table.best(masked(x, longest), longest)[1]) if longest
      end
    end
    table
  end
end
