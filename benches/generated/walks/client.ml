(* `client FORM ROWS WAY` times one of the ways in `lazy.rs`, on a `seq` or a `dispenser`. *)
let sum = ref 0
let take value = sum := !sum + value
let rec follow seq = match seq () with Seq.Cons (value, rest) -> take value; follow rest | Seq.Nil -> ()
let rec drain next = match next () with Some value -> take value; drain next | None -> ()

let walk walks form way rows =
  match (way, form) with
  | 0, "seq" ->
    for least = 0 to rows - 1 do
      match Walks.ordered_seq walks least () with Seq.Cons (value, _) -> take value | Seq.Nil -> ()
    done
  | 0, _ -> for least = 0 to rows - 1 do Option.iter take (Walks.ordered'dispenser walks least ()) done
  | 1, _ -> Walks.ordered walks 0 take
  | 2, "seq" -> follow (Walks.ordered_seq walks 0)
  | 2, _ -> drain (Walks.ordered'dispenser walks 0)
  | 3, _ -> Walks.grouped walks 0 take
  | _, "seq" -> follow (Walks.grouped_seq walks 0)
  | _ -> drain (Walks.grouped'dispenser walks 0)

let () =
  let rows = int_of_string Sys.argv.(2) and way = int_of_string Sys.argv.(3) in
  let walks = Walks.create () and best = ref infinity in
  for row = 0 to rows - 1 do Walks.add walks 0 (row * 7919 mod rows) done;
  for _ = 1 to 20 do
    let start = Sys.time () in
    walk walks Sys.argv.(1) way rows;
    best := min !best (Sys.time () -. start)
  done;
  Printf.printf "{\"digest\": %d, \"ns\": %f}\n" !sum (1e9 *. !best /. float rows)
