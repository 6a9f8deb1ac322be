open Workload
open Subject

let peers = 32

type step = Announce of (int * int * int) | Withdraw of (int * int * int) | Forward of int | Dump of int

let address_of network =
  (remainder (scramble (Int64.of_int (network / 16))) 0x7f000 lsl 12) lor ((network mod 16) lsl 8)

let masked address length = (address lsr (32 - length)) lsl (32 - length)

let route_of (network, peer, cost) =
  let length = match network mod 8 with 0 -> 16 | 1 -> 20 | _ -> 24 in
  { Route.prefix = masked (address_of network) length; length; peer; cost }

let plan elements step =
  let announced = Ints.create elements in
  for i = 0 to (2 * elements) - 1 do
    let network = roll (elements / 3) in
    let peer = skewed peers in
    let offer = (network, peer, roll 100) in
    put announced offer;
    step (Announce offer);
    if i >= elements then begin
      step (Withdraw (draw announced));
      for _ = 1 to 2 do step (Forward (address_of (roll (elements / 2)))) done;
      if i mod (elements / 16) = 0 then step (Dump (roll peers))
    end
  done

let replay _ steps =
  let table = create () in
  let rec forward address length =
    if reachable table (masked address length) length then
      answer (best table (masked address length) length).IntIntPair._1
    else if length > 16 then forward address (length - 4)
  in
  let route = function
    | Announce offer -> announce table (route_of offer)
    | Withdraw offer -> withdraw table (route_of offer)
    | Forward address -> forward address 24
    | Dump peer -> learnedFrom table peer (fun route -> member (route.Route.prefix lxor route.Route.cost))
  in
  Array.iter route steps;
  weigh table

let () = main plan replay
