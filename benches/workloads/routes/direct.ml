module Ints = Workload.Ints

module Route = struct
  type t = { prefix : int; length : int; peer : int; cost : int }

  let equal a b = a.prefix = b.prefix && a.length = b.length && a.peer = b.peer && a.cost = b.cost
  let hash = Hashtbl.hash
end

module IntIntPair = struct
  type t = { _0 : int; _1 : int }

  let equal a b = a._0 = b._0 && a._1 = b._1
  let compare a b = if a._0 <> b._0 then a._0 - b._0 else a._1 - b._1
  let hash = Hashtbl.hash
end

module Networks = Hashtbl.Make (IntIntPair)
module Offers = Set.Make (IntIntPair)
module Routes = Hashtbl.Make (Route)
open Route

(* Each network's costs and peers, and each peer's routes. *)
type t = { offers : Offers.t ref Networks.t; learned : unit Routes.t Ints.t }

let pair _0 _1 = { IntIntPair._0; _1 }
let create () = { offers = Networks.create 16; learned = Ints.create 16 }
let reachable table prefix length = Networks.mem table.offers (pair prefix length)
let best table prefix length = Offers.min_elt !(Networks.find table.offers (pair prefix length))

let learnedFrom table peer callback =
  Option.iter (Routes.iter (fun route () -> callback route)) (Ints.find_opt table.learned peer)

let learned table peer =
  try Ints.find table.learned peer
  with Not_found ->
    let routes = Routes.create 16 in
    Ints.add table.learned peer routes;
    routes

let announce table r =
  let network = pair r.prefix r.length and offer = pair r.cost r.peer in
  match Networks.find table.offers network with
  | exception Not_found ->
      Networks.add table.offers network (ref (Offers.singleton offer));
      Routes.add (learned table r.peer) r ()
  | offers ->
      let more = Offers.add offer !offers in
      if more != !offers then (offers := more; Routes.add (learned table r.peer) r ())

let withdraw table r =
  let network = pair r.prefix r.length in
  match Networks.find table.offers network with
  | exception Not_found -> ()
  | offers ->
      let fewer = Offers.remove (pair r.cost r.peer) !offers in
      if fewer != !offers then begin
        if Offers.is_empty fewer then Networks.remove table.offers network else offers := fewer;
        Routes.remove (learned table r.peer) r
      end
