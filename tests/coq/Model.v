(** The rules of the specification, as pure functions. Faithful.v shows that the source
    computes these, and the other files prove the theorems about them. *)

Require Export Statements Lra Lia.

(** What the proofs need of a rounding. Floats.v shows that the real ones have it. *)
Record rounding (rnd : R -> R) (eps : R) : Prop := {
  roundoff : 0 <= eps;
  relative_error : forall v, Rabs (rnd v - v) <= eps * Rabs v;
  rounds_once : forall v, rnd (rnd v) = rnd v;
  symmetric : forall v, rnd (- v) = - rnd v;
  keeps_one : rnd 1 = 1;
}.

Notation state := (list R * R)%type.
Notation is_row i := (i < length X)%nat.

(** Split on the sign of each absolute value. *)
Ltac by_signs := unfold Rabs in *; repeat destruct Rcase_abs; lra.

Lemma at_most_spec a b : BoolSpec (a <= b) (b < a) (at_most a b).
Proof. unfold at_most. destruct Rle_dec; constructor; lra. Qed.

Lemma equal_spec a b : BoolSpec (a = b) (a <> b) (equal a b).
Proof. unfold equal. destruct Req_EM_T; now constructor. Qed.

Lemma after_app {T} (first second : list (T * list R * R)) s :
  after (first ++ second) s = after second (after first s).
Proof. apply fold_left_app. Qed.

Section Model.
Context {given : problem}.
Variable rnd : R -> R.

(** A1: the first [k] products, added from left to right. *)
Fixpoint products (w x : list R) (k : nat) : R :=
  match k with O => 0 | S j => rnd (products w x j + rnd (nth j w 0 * nth j x 0)) end.
Definition net (s : state) (x : list R) : R :=
  rnd (products (fst s) x (length (fst s)) + snd s).

(** A2: an update rounds each product and each sum. *)
Definition scaled_sum (w : list R) (step : R) (x : list R) : list R :=
  map (fun j => rnd (nth j w 0 + rnd (step * nth j x 0))) (seq 0 (length w)).
Definition update (s : state) (i : nat) : state :=
  (scaled_sum (fst s) (rate * label i) (row i), rnd (snd s + rate * label i)).

(** R1 and R2: when each rule updates. *)
Definition is_within_margin (margin : R) (s : state) (i : nat) : bool :=
  at_most (label i * net s (row i)) margin.
Definition prediction (theta : R) (s : state) (i : nat) : R :=
  if at_most theta (net s (row i)) then 1 else 0.
Definition is_misclassified (theta : R) (s : state) (i : nat) : bool :=
  negb (equal (prediction theta s i) (bit (label i))).

Variables (wrong : state -> nat -> bool) (batch : bool).

(** The updates of one pass over some rows. In a batch the predictor is not updated (R3). *)
Fixpoint pass (predictor s : state) (order : list nat) : list (nat * list R * R) :=
  match order with
  | [] => []
  | i :: rest =>
      if wrong predictor i
      then let next := update s i in
           (i, fst next, snd next) :: pass (if batch then predictor else next) next rest
      else pass predictor s rest
  end.

Definition epoch (s : state) := pass s s (seq 0 (length X)).
Definition numbered (n : nat) (steps : list (nat * list R * R)) :=
  map (fun '(i, w, b) => (n, i, w, b)) steps.

(** The updates of [count] epochs, of which the first has the number [first]. *)
Fixpoint run (first count : nat) (s : state) : list (nat * nat * list R * R) :=
  match count with
  | O => []
  | S count => numbered first (epoch s) ++ run (S first) count (after (epoch s) s)
  end.

Lemma update_keeps_width s i : length (fst (update s i)) = length (fst s).
Proof. cbn. unfold scaled_sum. now rewrite map_length, seq_length. Qed.

Lemma pass_keeps_width order : forall predictor s,
  length (fst (after (pass predictor s order) s)) = length (fst s).
Proof.
  induction order as [|i rest IH]; intros predictor s; [reflexivity|].
  cbn [pass]. destruct (wrong predictor i); [|apply IH].
  rewrite <- (update_keeps_width s i). apply IH.
Qed.

Lemma after_numbered n steps : forall s, after (numbered n steps) s = after steps s.
Proof. induction steps as [|[[i w] b] rest IH]; intro s; [reflexivity|apply IH]. Qed.

Lemma every_row_is_a_row : Forall (fun i => is_row i) (seq 0 (length X)).
Proof. apply Forall_forall. intros i Hi. apply in_seq in Hi. lia. Qed.

(** T7: an epoch with no update has classified every row with the final state, which then stays. *)
Lemma no_update_implies_correct s i : epoch s = [] -> is_row i -> wrong s i = false.
Proof.
  unfold epoch. intros Hno_update Hi.
  assert (Hin : In i (seq 0 (length X))) by (apply in_seq; lia).
  induction (seq 0 (length X)) as [|j rest IH]; [contradiction|].
  cbn [pass] in Hno_update. destruct (wrong s j) eqn:Hj; [discriminate|].
  destruct Hin as [->|Hin]; auto.
Qed.

Lemma no_update_is_fixed_point s count : epoch s = [] -> forall first, run first count s = [].
Proof.
  intro Hno_update. induction count as [|count IH]; intro first; [reflexivity|].
  cbn [run]. rewrite Hno_update. apply IH.
Qed.

(** T2's last sentence: with fewer updates than epochs, some epoch made no update. *)
Lemma last_epoch_has_no_update count : forall first s, (length (run first count s) < count)%nat ->
  epoch (after (run first count s) s) = [].
Proof.
  induction count as [|count IH]; intros first s Hfew; [cbn in Hfew; lia|].
  destruct (epoch s) as [|step more] eqn:Hepoch; [now rewrite no_update_is_fixed_point|].
  cbn [run] in *. rewrite after_app, after_numbered. apply IH.
  rewrite app_length in Hfew. rewrite Hepoch in Hfew at 1. cbn [numbered map length] in Hfew. lia.
Qed.

(** An invariant of the state and the update count that each epoch preserves holds for a run. *)
Lemma run_preserves (holds : nat -> state -> Prop) :
  (forall k s, holds k s -> holds (k + length (epoch s))%nat (after (epoch s) s)) ->
  forall count first k s, holds k s ->
  holds (k + length (run first count s))%nat (after (run first count s) s).
Proof.
  intro Hepoch. induction count as [|count IH]; intros first k s Hs; cbn [run].
  - now rewrite Nat.add_0_r.
  - rewrite after_app, after_numbered, app_length, Nat.add_assoc.
    unfold numbered. rewrite map_length. apply IH, Hepoch, Hs.
Qed.

End Model.
