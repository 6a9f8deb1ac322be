open Workload
open Subject

type step = Enter of int * int | Award of int * int | Quit of int | Rank of int | Cutoff of int | Match of int

let plan elements step =
  let live = Ints.create elements in
  let join player = step (Enter (player, roll (4 * elements))); put live player in
  for player = 0 to elements - 1 do join player done;
  for game = 0 to elements - 1 do
    let player = pick live in
    List.iter step [ Match player; Award (player, roll 201 - 100); Rank player ];
    if game mod 4 = 0 then begin
      step (Cutoff (skewed elements));
      step (Quit (draw live));
      join (elements + (game / 4))
    end
  done

let replay elements steps =
  let players = Array.make (elements + (elements / 4) + 1) Handle.null and board = create () in
  let score_of player = (Handle.get players.(player)).PlayerVal.score in
  let play = function
    | Enter (id, score) ->
        players.(id) <- Handle.make { PlayerVal.id; score };
        enter board players.(id)
    | Award (player, points) -> award board players.(player) points
    | Quit player -> quit board players.(player)
    | Rank player -> answer (rank board (score_of player))
    | Cutoff place -> answer (scoreAt board place)
    | Match player ->
        let score = score_of player in
        between board (score - 16) (score + 16) (fun opponent -> member (Handle.get opponent).PlayerVal.id)
  in
  Array.iter play steps;
  weigh (board, players)

let () = main plan replay
