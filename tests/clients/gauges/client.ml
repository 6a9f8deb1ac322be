open Gauges

let reading name level note = { Reading.name; level; note }
let step items = match items () with Seq.Cons (item, rest) -> (item, rest) | Seq.Nil -> assert false

let () =
  let gauges = create () in
  assert (highest gauges = None);
  assert (record gauges (reading "pH" 0.1 None) = 1);
  assert (record gauges (reading "Öl𝄞" 1e300 (Some "high")) = 2);
  assert (record gauges (reading "O2" (-2.5) (Some "")) = 3);
  assert (record gauges (reading "salt" 7.0 None) = 4);
  assert (highest gauges = Some 1e300);
  assert (List.map (noteOn gauges) [ "pH"; "Öl𝄞"; "O2" ] = [ None; Some "high"; Some "" ]);
  assert (List.map (flag gauges) [ None; Some false ] = [ None; Some false ]);
  assert (label gauges "𝄞ÖL𝄞Z" 1 4 = "Öl𝄞…");
  assert (label gauges "AB" 1 0x7FFF_FFFF = "b…");
  assert (residue gauges 0.1 10.0 1.0 = 0.0);

  (* A sequence can be walked again from its start, but not from a later step. *)
  let all = ranked_seq gauges in
  let first, rest = step all in
  assert (first = "O2");
  assert (List.of_seq all = [ "O2"; "pH"; "salt"; "Öl𝄞" ]);
  let second, later = step rest in
  assert (second = "pH");
  assert (match rest () with _ -> false | exception Invalid_argument _ -> true);

  (* A walk has its own copy of a Vec. *)
  let wanted = Vec.of_list [ 2; 3; 4 ] in
  let _, others = step (lengths_seq gauges wanted) in
  Vec.pop wanted;
  assert (List.of_seq others = [ 3; 4 ]);

  assert (Vec.to_list (drain gauges 1.0) = [ "O2"; "pH" ]);
  assert (match later () with _ -> false | exception Failure _ -> true);
  assert (List.of_seq all = [ "salt"; "Öl𝄞" ])
