(** The five steps of F2, for any vectors. All lengths are in units of R.

    [s] is the state, [z] the exact update, [rounded] the new state, and [c] the target.
    The potential is the square of the distance from [s] to [c]; [a] is the root of A. *)

Require Export Vectors.

Section Descent.
Variables (m : nat) (s z rounded c : vector) (eps a M : R).
Let g := 3 / 2 * ((INR m + 1) * eps).
Let h := eps * (M + 1 + eps).
Let delta := eps * M * (2 * a + 3 * (INR m + 2)).

Hypothesis eps_nonnegative : 0 <= eps.
Hypothesis a_nonnegative : 0 <= a.
Hypothesis M_is_large : a + 1 <= M.
Hypothesis delta_is_small : delta < 1.

Lemma small_constants : eps <= eps * M <= 1 / 6 /\ (INR m + 1) * eps <= 1 / 3 /\ 2 * g * M <= 1.
Proof.
  pose proof (pos_INR m). assert (0 <= eps <= eps * M) by nra.
  assert (0 <= eps * M * a) by nra. assert (0 <= eps * INR m <= eps * M * INR m) by nra.
  unfold delta, g in *. lra.
Qed.

(** Step 5: what steps 3 and 4 lose is at most delta. *)
Lemma losses_are_within_delta : 2 * g * M + 2 * h * a + h * h <= delta.
Proof.
  destruct small_constants as (Heps & _).
  assert (Hh : 0 <= h <= 13 / 36) by (unfold h; nra).
  assert (2 * h * a <= 2 * a * (eps * M) + 7 / 3 * (eps * M - eps)).
  { assert (0 <= eps * a <= eps * M - eps) by nra. unfold h. nra. }
  assert (h * h <= 2 / 3 * (eps * M) + 7 / 3 * eps).
  { assert (h <= eps * M + 7 / 6 * eps) by (unfold h; nra). nra. }
  unfold delta, g. lra.
Qed.

Hypothesis near_the_target : norm m (sub s c) <= a.
Hypothesis target_is_short : norm m c <= M - a.
Hypothesis update_is_short : norm m z <= 1.

(** Step 1: a state that is near the target has a bounded norm. *)
Lemma near_is_short p : norm m (sub p c) <= a -> norm m p <= M.
Proof. pose proof (norm_by_way_of m p c). lra. Qed.

(** Step 2 gives this of a row that makes an update. With no rounding, it is T3's inequality. *)
Hypothesis descent_condition :
  2 * dot m (sub s c) z + square m z <= 2 * g * (norm m s * norm m z) - 1.

(** Step 3: an exact update would lower the potential. *)
Lemma exact_update_descends : square m (sub (add s z) c) <= square m (sub s c) - (1 - 2 * g * M).
Proof.
  assert (Hg : 0 <= g) by (pose proof (pos_INR m); unfold g; nra).
  assert (norm m s * norm m z <= M * 1).
  { apply Rmult_le_compat; auto using norm_nonnegative, near_is_short. }
  replace (square m (sub (add s z) c))
    with (square m (sub s c) + 2 * dot m (sub s c) z + square m z) by termwise m.
  nra.
Qed.

Lemma exact_update_is_near : norm m (sub (add s z) c) <= a.
Proof.
  apply norm_at_most; [assumption|]. pose proof exact_update_descends.
  pose proof (square_at_most _ _ _ near_the_target). destruct small_constants as (_ & _ & Hg). lra.
Qed.

Hypothesis entries_are_rounded : forall j, (j <= m)%nat ->
  Rabs (rounded j - (s j + z j)) <= eps * Rabs (s j + z j) + eps * (1 + eps) * Rabs (z j).

(** Step 4: rounding moves the new state by at most h. *)
Lemma rounding_is_within_h : norm m (sub rounded (add s z)) <= h.
Proof.
  eapply Rle_trans.
  { apply (norm_by_entries _ _ (add (times eps (sizes (add s z))) (times (eps * (1 + eps))
      (sizes z)))).
    exact entries_are_rounded. }
  eapply Rle_trans; [apply triangle|].
  assert (0 <= eps * (1 + eps)) by nra.
  rewrite !norm_of_multiple, !norm_of_sizes, !Rabs_pos_eq by assumption.
  pose proof (near_is_short _ exact_update_is_near). unfold h. nra.
Qed.

Theorem update_descends : square m (sub rounded c) <= square m (sub s c) - (1 - delta).
Proof.
  set (exactly := sub (add s z) c). set (error := sub rounded (add s z)).
  replace (square m (sub rounded c))
    with (square m exactly + 2 * dot m exactly error + square m error)
    by (unfold exactly, error; termwise m).
  assert (dot m exactly error <= a * h).
  { eapply Rle_trans; [apply cauchy_schwarz|].
    apply Rmult_le_compat; auto using norm_nonnegative, exact_update_is_near,
      rounding_is_within_h. }
  pose proof (square_at_most _ _ _ rounding_is_within_h).
  pose proof exact_update_descends. pose proof losses_are_within_delta.
  unfold exactly, error in *. lra.
Qed.

End Descent.
