open Workload
open Subject

let middle = 1_000_000
let tick = 5

type step = Place of int * Side.t * int | Fill of int | Cancel of int | Quote | Depth of Side.t * int

let plan elements step =
  let live = Ints.create elements in
  for order = 0 to (2 * elements) - 1 do
    let side, tick = if roll 2 = 0 then (Side.Buy, -tick) else (Side.Sell, tick) in
    put live order;
    step (Place (order, side, middle + (tick * (1 + skewed (elements / 8)))));
    step Quote;
    if order >= elements then begin
      step (Cancel (draw live));
      let other = pick live in
      let ticks = roll 50 in
      step (if order mod 2 = 1 then Fill other else Depth (side, ticks))
    end
  done

let replay _ steps =
  let book = create () and id order = Int64.of_int (7_000_000_000 + order) in
  let trade = function
    | Place (order, side, price) ->
        place book (Handle.make { OrderVal.id = id order; side; price; quantity = 100 + (order mod 400) })
    | Fill order ->
        let order = find book (id order) in
        fill book order ((Handle.get order).OrderVal.quantity / 4)
    | Cancel order -> cancel book (find book (id order))
    | Quote -> answer (bestAsk book - bestBid book)
    | Depth (side, ticks) -> answer (depth book side (middle - (tick * ticks)) (middle + (tick * ticks)))
  in
  Array.iter trade steps;
  weigh book

let () = main plan replay
