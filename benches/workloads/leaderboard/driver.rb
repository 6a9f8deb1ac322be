# frozen_string_literal: true

class Driver < Workload
  def plan(elements, steps)
    live = []
    signed_up = -1
    (-elements...elements).each do |game|
      if game >= 0
        player = pick(live)
        steps << [:match, player] << [:award, player, roll(201) - 100] << [:rank, player]
        next if game % 4 != 0

        steps << [:cutoff, skewed(elements)] << [:quit, draw(live)]
      end
      live << (signed_up += 1)
      steps << [:enter, signed_up, roll(4 * elements)]
    end
  end

  def replay(_elements, steps)
    players = []
    board = Leaderboard.new
    steps.each do |action, x, y|
      player = players[x]
      case action
      when :enter then board.enter(players[x] = Leaderboard::Player.new(Leaderboard::PlayerVal.new(x, y)))
      when :award then board.award(player, y)
      when :quit then board.quit(player)
      when :rank then answer(board.rank(player.val.score))
      when :cutoff then answer(board.scoreAt(x))
      else board.between(player.val.score - 16, player.val.score + 16) { |opponent| member(opponent.val.id) }
      end
    end
    board
  end
end
