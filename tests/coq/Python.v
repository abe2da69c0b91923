(** What the translated source means. A reader must trust this file, and the translator.

    A number is a real, and [rnd] rounds the result of each operation. So nothing overflows
    or underflows, and an int is like a float. A count is a natural number. *)

Require Export Reals List Bool.
Export ListNotations.
Open Scope R_scope.

(** * Control *)

(** Code returns a value, or it fails: it raises, or it does not end in time. *)
Inductive result (A : Type) := Returns (value : A) | Fails.
Arguments Returns {A}.
Arguments Fails {A}.

Definition bind {A B} (first : result A) (rest : A -> result B) : result B :=
  match first with Returns value => rest value | Fails => Fails end.

Notation "'get' x <- first ; rest" := (bind first (fun x => rest))
  (at level 200, x pattern, first at level 100, rest at level 200).

Definition require (condition : bool) : result unit := if condition then Returns tt else Fails.

Fixpoint for_each {A S} (items : list A) (state : S) (body : S -> A -> result S) :=
  match items with
  | [] => Returns state
  | first :: rest => get next <- body state first ; for_each rest next body
  end.

(** A loop with an empty body leaves the last item in its variables, if there is one. *)
Definition last_of {A} (items : list A) : result A :=
  match rev items with [] => Fails | last :: _ => Returns last end.

Inductive turn (S A : Type) := Again (state : S) | Stop (value : A).
Arguments Again {S A}.
Arguments Stop {S A}.

(** [while True] may iterate [fuel] times. If it returns with some fuel, so does Python's. *)
Fixpoint while_true {S A} (fuel : nat) (state : S) (body : S -> result (turn S A)) :=
  match fuel with
  | O => Fails
  | S fuel =>
      get turn <- body state ;
      match turn with Again next => while_true fuel next body | Stop value => Returns value end
  end.

(** * Values *)

Definition at_most (a b : R) : bool := if Rle_dec a b then true else false.
Definition equal (a b : R) : bool := if Req_EM_T a b then true else false.
Definition range (first stop : nat) : list nat := seq first (stop - first).

Definition item {A} (items : list A) (i : nat) : result A :=
  match nth_error items i with Some value => Returns value | None => Fails end.

(** A count that would be negative is not modelled, and so fails. *)
Definition count_down (a b : nat) : result nat :=
  get _ <- require (b <=? a) ; Returns (a - b)%nat.

(** [counts[i] += 1] *)
Definition count_one_more (counts : list nat) (i : nat) : result (list nat) :=
  get old <- item counts i ; Returns (firstn i counts ++ S old :: skipn (S i) counts).

(** All that matters of a message is that it is not None. *)
Definition text : option unit := Some tt.
Definition is_text (value : option unit) : bool := if value then true else false.

(** * The input validation of linalg.py

    These are modeled manually. audit.py rejects the source if their code changes. *)

Definition ensure_finite (value : R) := Returns value.
Definition ensure_all_finite (values : list R) := Returns values.
Definition validate_vector (x : list R) (name : option unit) := Returns x.
Definition validate_parameter (value : R) (name : option unit) := Returns value.
Definition validate_bool (value : bool) (name : option unit) := Returns value.
Definition validate_margin (margin : R) := get _ <- require (at_most 0 margin) ; Returns margin.
Definition validate_learning_rate (rate : R) :=
  get _ <- require (negb (at_most rate 0)) ; Returns rate.

Definition validate_int (value : nat) (name : option unit) (minimum : nat) :=
  get _ <- require (minimum <=? value) ; Returns value.

Definition validate_limits (max_epochs max_updates : option nat) :=
  get _ <- require (match max_epochs with Some n => 1 <=? n | None => true end) ;
  Returns (max_epochs, max_updates).

Definition check_feature_count (name : option unit) (x : list R) (feature_count : nat) :=
  require (length x =? feature_count).

Definition validate_training_data (X : list (list R)) (y : list R) (labels : R * R)
    (weights : option (list R)) :=
  get first <- item X 0 ;
  let w := match weights with Some w => w | None => repeat 0 (length first) end in
  get _ <- require (length X =? length y) ;
  get _ <- require (forallb (fun x => length x =? length w) X) ;
  get _ <- require (forallb (fun t => equal t (fst labels) || equal t (snd labels)) y) ;
  Returns (X, y, w).
