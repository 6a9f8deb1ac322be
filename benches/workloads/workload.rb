# frozen_string_literal: true

# The harness of `workload.h`, for Ruby: `ruby workload.rb ELEMENTS ROUNDS`.
require "objspace"

class Workload
  WORD = (1 << 64) - 1

  def initialize
    @thrown = @digest = @bytes = 0
  end

  def scramble(bits)
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9 & WORD
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb & WORD
    bits ^ bits >> 31
  end

  def roll(sides) = scramble((@thrown += 1) * 0x9e3779b97f4a7c15 & WORD) % sides
  def skewed(sides) = roll(roll(sides) + 1)
  def pick(among) = among[roll(among.size)]

  def draw(among)
    at = roll(among.size)
    among[at], among[-1] = among[-1], among[at]
    among.pop
  end

  # The digest stays a small integer, so that it costs little.
  def answer(value) = @digest = (@digest * 5 + value) & 0xffff_ffff_ffff
  def member(value) = @digest += value

  # The first round is weighed and not timed. `replay` gives the structure.
  def run(elements, rounds)
    spent = calls = 0
    (0..rounds).each do |round|
      plan(elements, steps = [])
      before = allocated_bytes if round == 0
      start = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :nanosecond)
      @structure = replay(elements, steps)
      next @bytes = allocated_bytes - before if round == 0

      spent += Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID, :nanosecond) - start
      calls += steps.size
    end
    puts %({"digest": #{@digest}, "ns": #{spent.fdiv(calls)}, "bytes": #{@bytes}})
  end

  def allocated_bytes
    GC.start
    ObjectSpace.memsize_of_all
  end
end

require "./subject"
require "./driver"
Driver.new.run(ARGV[0].to_i, ARGV[1].to_i)
