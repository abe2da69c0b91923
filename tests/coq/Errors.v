(** How far rounding can move a net input and an update: steps 2 and 4 of F2. *)

Require Export Vectors.

(** [k] roundings change a number by a factor within [growth eps k] of 1. *)
Definition growth (eps : R) (k : nat) : R := (1 + eps) ^ k - 1.

Lemma growth_nonnegative eps k : 0 <= eps -> 0 <= growth eps k.
Proof. intro. unfold growth. pose proof (pow_R1_Rle (1 + eps) k). lra. Qed.

Lemma growth_is_small eps k : 0 <= eps -> INR k * eps <= 1 / 3 ->
  growth eps k <= 3 / 2 * (INR k * eps).
Proof.
  intros Heps Hsmall. unfold growth.
  assert (Hk : 0 <= INR k * eps) by (pose proof (pos_INR k); nra).
  enough ((1 + eps) ^ k <= 1 + INR k * eps + (INR k * eps) * (INR k * eps)) by nra.
  clear Hk. induction k as [|k IH]; [cbn; lra|]. rewrite S_INR in *. cbn [pow].
  assert (Hk : 0 <= INR k * eps) by (pose proof (pos_INR k); nra).
  replace ((INR k + 1) * eps) with (INR k * eps + eps) in * by ring.
  set (x := INR k * eps) in *. specialize (IH ltac:(lra)).
  assert (x * x <= x) by nra. nra.
Qed.

Section Errors.
Variables (rnd : R -> R) (eps : R).
Hypothesis rounds : rounding rnd eps.
Let eps_nonnegative := roundoff _ _ rounds.

Lemma rounds_zero : rnd 0 = 0.
Proof. pose proof (relative_error _ _ rounds 0) as Herror. rewrite Rabs_R0 in Herror. by_signs. Qed.

(** Rounding a sum once more adds one to its count of roundings. *)
Lemma one_more_rounding found true_sum size k :
  Rabs true_sum <= size -> Rabs (found - true_sum) <= growth eps k * size ->
  Rabs (rnd found - true_sum) <= growth eps (S k) * size.
Proof.
  intros Hsize Hfound. pose proof (relative_error _ _ rounds found) as Herror.
  assert (Hlarge : Rabs found <= size + growth eps k * size) by (clear Herror; by_signs).
  apply (Rmult_le_compat_l eps) in Hlarge; [|assumption].
  pose proof (Rabs_triang (rnd found - found) (found - true_sum)) as Hboth.
  replace (rnd found - found + (found - true_sum)) with (rnd found - true_sum) in Hboth by ring.
  unfold growth in *. cbn [pow]. lra.
Qed.

(** Each of [k] products is rounded at most [k] times, since adding the first to 0 is exact. *)
Lemma products_error w x k : let term j := nth j w 0 * nth j x 0 in
  Rabs (products rnd w x k - total k term) <= growth eps k * total k (fun j => Rabs (term j)).
Proof.
  intro term. induction k as [|k IH]; [cbn; by_signs|].
  pose proof (relative_error _ _ rounds (term k)) as Hterm.
  cbn [products]. fold (term k). destruct k as [|k].
  - unfold growth. cbn [products total pow]. rewrite !Rplus_0_l, (rounds_once _ _ rounds). lra.
  - apply one_more_rounding; [apply total_size|].
    assert (Hgrown : eps <= growth eps (S k)).
    { unfold growth. cbn [pow]. pose proof (pow_R1_Rle (1 + eps) k). nra. }
    apply (Rmult_le_compat_r (Rabs (term (S k)))) in Hgrown; [|apply Rabs_pos].
    revert IH Hterm Hgrown. generalize (S k). intros n IH Hterm Hgrown. cbn [total].
    replace (_ + _ - _) with (products rnd w x n - total n term + (rnd (term n) - term n)) by ring.
    eapply Rle_trans; [apply Rabs_triang|lra].
Qed.

(** Step 2: with the bias, that is [d + 1] times. *)
Lemma net_error w b x : let m := length w in
  Rabs (net rnd (w, b) x - dot m (join w b) (join x 1))
  <= growth eps (S m) * (norm m (join w b) * norm m (join x 1)).
Proof.
  intro m. apply one_more_rounding.
  - eapply Rle_trans; [apply total_size|apply sizes_cauchy_schwarz].
  - eapply Rle_trans; [|apply Rmult_le_compat_l;
      [now apply growth_nonnegative|apply sizes_cauchy_schwarz]].
    unfold dot. rewrite !total_first. cbn [fst snd join nth]. fold m.
    pose proof (products_error w x m) as Hproducts. cbv beta zeta in Hproducts.
    pose proof (Rmult_le_pos _ _ (growth_nonnegative eps m eps_nonnegative) (Rabs_pos (b * 1))).
    set (true_sum := total m (fun j => nth j w 0 * nth j x 0)) in *.
    replace (products rnd w x m + b - (true_sum + b * 1)) with (products rnd w x m - true_sum)
      by ring. lra.
Qed.

(** Step 4, for one weight: its product and its sum are rounded once each. *)
Lemma update_error old change :
  Rabs (rnd (old + rnd change) - (old + change))
  <= eps * Rabs (old + change) + eps * (1 + eps) * Rabs change.
Proof.
  pose proof (relative_error _ _ rounds change) as Hproduct.
  pose proof (relative_error _ _ rounds (old + rnd change)) as Hsum.
  assert (Hsize : Rabs (old + rnd change) <= Rabs (old + change) + Rabs (rnd change - change))
    by (clear; by_signs).
  assert (Rabs (rnd (old + rnd change) - (old + change))
    <= Rabs (rnd (old + rnd change) - (old + rnd change)) + Rabs (rnd change - change)) by (clear;
      by_signs).
  nra.
Qed.

End Errors.
