module Handle = Workload.Handle
module Longs = Workload.Longs
module Prices = Map.Make (Int)

module Side = struct
  type t = Buy | Sell
end

module OrderVal = struct
  type t = { id : int64; side : Side.t; price : int; mutable quantity : int }
end

open OrderVal

type level = { mutable orders : int; mutable total : int }
type t = { by_id : OrderVal.t Handle.t Longs.t; bids : level Prices.t ref; asks : level Prices.t ref }

let create () = { by_id = Longs.create 16; bids = ref Prices.empty; asks = ref Prices.empty }
let levels book = function Side.Buy -> book.bids | Side.Sell -> book.asks
let find book id = try Longs.find book.by_id id with Not_found -> Handle.null
let bestBid book = try fst (Prices.max_binding !(book.bids)) with Not_found -> 0
let bestAsk book = try fst (Prices.min_binding !(book.asks)) with Not_found -> 0

let depth book side low (high : int) =
  let rec sum total rest =
    match rest () with
    | Seq.Cons ((price, level), rest) when price <= high -> sum (total + level.total) rest
    | _ -> total
  in
  sum 0 (Prices.to_seq_from low !(levels book side))

let place book o =
  let order = Handle.get o in
  let levels = levels book order.side in
  Longs.add book.by_id order.id o;
  match Prices.find order.price !levels with
  | level -> level.orders <- level.orders + 1; level.total <- level.total + order.quantity
  | exception Not_found -> levels := Prices.add order.price { orders = 1; total = order.quantity } !levels

let fill book o quantity =
  let order = Handle.get o in
  let level = Prices.find order.price !(levels book order.side) in
  order.quantity <- order.quantity - quantity;
  level.total <- level.total - quantity

let cancel book o =
  let order = Handle.get o in
  let levels = levels book order.side in
  let level = Prices.find order.price !levels in
  Longs.remove book.by_id order.id;
  level.orders <- level.orders - 1;
  level.total <- level.total - order.quantity;
  if level.orders = 0 then levels := Prices.remove order.price !levels
