(* The signatures of the runtime's modules. *)
(*: Vec *)

(** A Bag, Set or List. The structure copies those that it keeps. *)
module Vec : sig
  type 'a t

  val create : unit -> 'a t
  val of_list : 'a list -> 'a t
  val to_list : 'a t -> 'a list
  val copy : 'a t -> 'a t
  val length : 'a t -> int
  val get : 'a t -> int -> 'a
  val set : 'a t -> int -> 'a -> unit
  val push : 'a t -> 'a -> unit
  val pop : 'a t -> unit
end
(*: Handle *)

(** A value with an identity: compare handles with [==]. Once a structure holds one, [set] refuses it. *)
module Handle : sig
  type 'a t

  val null : 'a t
  val make : 'a -> 'a t
  val id : 'a t -> int
  val get : 'a t -> 'a
  val set : 'a t -> 'a -> unit

  (** Says that no structure can reach it any more, so that it can be [set] again. *)
  val release : 'a t -> unit
end
