open Market

let is_refused write = match write () with () -> false | exception Invalid_argument _ -> true

let () =
  let market = create () in
  quote market (Vec.of_list [ 19.99; 19.990000001; 20. ]);
  assert (priced market 19.99 = 1);
  dropCheapest market;
  quoteThird market 1.;
  assert (priced market 19.99 = 0 && priced market (1. /. 3.) = 1);
  offer market { Offer.seller = "a"; price = 0.1; count = 0xFFFF_FFFF };
  assert (offersOf market "a" (-1) = 1 && offersAt market 0.1 = 1);

  let tags = Vec.of_list [ "fish" ] in
  let stall = Handle.make { StallVal.rent = 0.7; tags } in
  assert (isRent market stall 0.7);
  Handle.set stall { StallVal.rent = 0.3; tags };
  open_ market stall;
  Vec.push tags "fish";
  Vec.push (Handle.get stall).StallVal.tags "fish";
  assert (is_refused (fun () -> Handle.set stall (Handle.get stall)));
  assert (rented market 0.3 = 1 && tagged market "fish" = 1);
  close market stall;
  assert (rented market 0.3 = 0 && tagged market "fish" = 0);
  Handle.release stall;
  Handle.set stall (Handle.get stall);

  let last = Handle.make { LinkVal.weight = 0.; next = Handle.null } in
  let first = Handle.make { LinkVal.weight = 0.1; next = last } in
  Handle.set last { LinkVal.weight = 0.2; next = first };
  link market first;
  assert (follows market 0.2 = 1 && is_refused (fun () -> Handle.set last (Handle.get first)))

(* A Vec lets go of what it pops. *)
let () =
  let vec = Vec.create () in
  for at = 1 to 10_000 do Vec.push vec (Bytes.create (1000 + at mod 2)) done;
  for _ = 1 to 9_990 do Vec.pop vec done;
  assert (Obj.reachable_words (Obj.repr vec) < 2_000)
