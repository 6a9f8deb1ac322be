# frozen_string_literal: true

# The players are a sorted array, the best first.
class Leaderboard
  PlayerVal = Struct.new(:id, :score)
  Player = Struct.new(:val)

  def initialize
    @players = []
  end

  def above(score) = @players.bsearch_index { |player| player.val.score <= score } || @players.size
  def rank(score) = 1 + above(score)
  def scoreAt(place) = place < @players.size ? @players[place].val.score : 0
  def between(low, high, &block) = @players[above(high)...above(low - 1)].each(&block)
  def enter(player) = @players.insert(above(player.val.score), player)

  def award(player, points)
    quit(player)
    player.val.score += points
    enter(player)
  end

  def quit(player)
    at = above(player.val.score)
    at += 1 until at == @players.size || @players[at].equal?(player)
    @players.delete_at(at)
  end
end
