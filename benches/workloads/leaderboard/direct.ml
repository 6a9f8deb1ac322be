module Handle = Workload.Handle

module PlayerVal = struct
  type t = { id : int; mutable score : int }
end

let longest_run = 256

(* No standard tree knows ranks, so this is a sorted list in runs, none of them empty.
   A key is a score, above the number of the player's handle. *)
type run = { keys : int array; players : PlayerVal.t Handle.t array; mutable size : int }
type t = { mutable runs : run array }

let create () = { runs = [||] }
let new_run () = { keys = Array.make longest_run 0; players = Array.make longest_run Handle.null; size = 0 }
let least_key score = score lsl 31
let key_of p = least_key (Handle.get p).PlayerVal.score + Handle.id p

(* The last run that starts at or below the key, or else the first. *)
let rec run_of runs (key : int) low high =
  let middle = (low + high) / 2 in
  if high - low <= 1 then low
  else if runs.(middle).keys.(0) <= key then run_of runs key middle high
  else run_of runs key low middle

let rec first_from (keys : int array) key low high =
  let middle = (low + high) / 2 in
  if low = high then low
  else if keys.(middle) < key then first_from keys key (middle + 1) high
  else first_from keys key low middle

(* The run and the position of the first key that is not below this one. *)
let seek { runs } key =
  let count = Array.length runs in
  let index = run_of runs key 0 count in
  (index, if count = 0 then 0 else first_from runs.(index).keys key 0 runs.(index).size)

let move source from target into count =
  Array.blit source.keys from target.keys into count;
  Array.blit source.players from target.players into count

let splice board index removed added =
  let after = Array.sub board.runs (index + removed) (Array.length board.runs - index - removed) in
  board.runs <- Array.concat [ Array.sub board.runs 0 index; added; after ]

let rank board score =
  let first, at = seek board (least_key (score + 1)) in
  let above = ref 0 in
  for index = first to Array.length board.runs - 1 do above := !above + board.runs.(index).size done;
  1 + !above - at

let scoreAt { runs } place =
  let rec down index place =
    if index < 0 then 0
    else
      let run = runs.(index) in
      if place < run.size then run.keys.(run.size - 1 - place) asr 31 else down (index - 1) (place - run.size)
  in
  down (Array.length runs - 1) place

let between board low high callback =
  let rec visit index at =
    if index < Array.length board.runs then
      let run = board.runs.(index) in
      if at = run.size then visit (index + 1) 0
      else if run.keys.(at) asr 31 <= high then (callback run.players.(at); visit index (at + 1))
  in
  let index, at = seek board (least_key low) in
  visit index at

let enter board p =
  let index, at = seek board (key_of p) in
  if Array.length board.runs = 0 then board.runs <- [| new_run () |];
  let run = board.runs.(index) in
  move run at run (at + 1) (run.size - at);
  run.keys.(at) <- key_of p;
  run.players.(at) <- p;
  run.size <- run.size + 1;
  if run.size = longest_run then begin
    let upper = new_run () and half = longest_run / 2 in
    move run half upper 0 half;
    run.size <- half;
    upper.size <- half;
    splice board (index + 1) 0 [| upper |]
  end

let quit board p =
  let index, at = seek board (key_of p) in
  if index < Array.length board.runs then
    let run = board.runs.(index) in
    if at < run.size && run.players.(at) == p then begin
      run.size <- run.size - 1;
      move run (at + 1) run at (run.size - at);
      if run.size = 0 then splice board index 1 [||]
    end

let award board p points =
  quit board p;
  let player = Handle.get p in
  player.PlayerVal.score <- player.PlayerVal.score + points;
  enter board p
