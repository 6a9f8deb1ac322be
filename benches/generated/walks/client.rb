# frozen_string_literal: true

# `client.rb ROWS WAY` times one of the ways in `lazy.rs`.
require_relative "Walks"

rows, way = ARGV.map(&:to_i)
walks = Walks.new
rows.times { |row| walks.add(0, row * 7919 % rows) }
sum = 0
best = Array.new(3) do
  start = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
  case way
  when 0 then rows.times { |least| sum += walks.ordered(least).first }
  when 1 then walks.ordered(0) { |value| sum += value }
  when 2 then walks.ordered(0).each { |value| sum += value }
  when 3 then walks.grouped(0) { |value| sum += value }
  else walks.grouped(0).each { |value| sum += value }
  end
  Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - start
end.min
puts %({"digest": #{sum}, "ns": #{1e9 * best / rows}})
