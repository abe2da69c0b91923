(** T3 and F2 for the online rules: each update lowers the potential, which cannot go below 0. *)

Require Export Errors Descent.

Section Progress.
Context {given : problem}.

Definition lifted (i : nat) : vector := join (row i) 1.

(** The appended 1 makes every row at least 1 long. *)
Lemma R2_at_least_one : 1 <= R2.
Proof.
  eapply Rle_trans; [|apply (longest 0 some_row)]. unfold dot. rewrite total_first.
  cbn [join nth]. pose proof (total_nonnegative d (fun j => nth j (row 0) 0 * nth j (row 0) 0))
    as Hrest.
  specialize (Hrest ltac:(intro; nra)). lra.
Qed.

Variables (Q2 theta : R) (w0 : list R) (b0 : R).
Hypothesis covers_the_rows : R2 <= Q2.

Definition Q := sqrt Q2.
Lemma Q_positive : 0 < Q.
Proof. apply sqrt_lt_R0. pose proof R2_at_least_one. lra. Qed.
Lemma Q_squared : Q2 = Q * Q.
Proof. symmetry. apply sqrt_sqrt. pose proof R2_at_least_one. lra. Qed.
Ltac divide := pose proof Q_positive; pose proof rate_positive; rewrite ?Q_squared; field; lra.

(** The spec's s, z and R^2 u, in units of Q. The threshold is put into the target. *)
Definition stored (s : state) : vector := times (/ (rate * Q)) (join (fst s) (snd s)).
Definition z (i : nat) : vector := times (label i / Q) (lifted i).
Definition target : vector := add (times (/ (rate * Q)) (join [] theta)) (times Q u).
Definition potential (s : state) : R := square d (sub (stored s) target).
Let A := from_start Q2 w0 b0 theta.

Lemma potential_starts_at_A : potential (w0, b0) = A.
Proof.
  unfold A, from_start, potential. set (gap := fun j => _ - _).
  rewrite (square_agrees _ _ (times (/ Q) gap)).
  - rewrite square_of_multiple. unfold square. clearbody gap. divide.
  - intros j _. unfold stored, target, gap, add, sub, times.
    destruct j as [|[|j]]; cbn [join nth fst snd]; divide.
Qed.

Lemma unit_is_positive : 0 < / (rate * Q).
Proof. apply Rinv_0_lt_compat, Rmult_lt_0_compat; [apply rate_positive|apply Q_positive]. Qed.

Lemma norm_of_z i : is_row i -> norm d (z i) = norm d (lifted i) / Q.
Proof.
  intro Hi. unfold z, Rdiv. rewrite norm_of_multiple. pose proof (Rinv_0_lt_compat _ Q_positive).
  replace (Rabs _) with (/ Q) by (destruct (signs i Hi) as [-> | ->]; by_signs). ring.
Qed.

Lemma square_of_z i : is_row i -> square d (z i) <= R2 / Q2.
Proof.
  intro Hi. rewrite <- norm_squared, norm_of_z by assumption.
  replace (_ * _) with (norm d (lifted i) * norm d (lifted i) / Q2) by divide. rewrite norm_squared.
  apply Rmult_le_compat_r; [|now apply longest].
  pose proof R2_at_least_one. apply Rlt_le, Rinv_0_lt_compat. lra.
Qed.

Lemma z_is_short i : is_row i -> norm d (z i) <= 1.
Proof.
  intro Hi. apply norm_at_most; [lra|]. eapply Rle_trans; [now apply square_of_z|].
  pose proof R2_at_least_one. apply (Rmult_le_reg_r Q2); [lra|]. field_simplify; lra.
Qed.

(** The main step of T3: since [u] separates, a misclassified row points towards the target. *)
Lemma z_points_at_the_target s i : is_row i ->
  dot d (sub (stored s) target) (z i)
  <= label i * (dot d (join (fst s) (snd s)) (lifted i) - theta) / (rate * Q2) - 1.
Proof.
  intro Hi. pose proof (separated i Hi) as Hu. fold (lifted i) in Hu.
  assert (Hproduct : forall k l p t x, dot d (sub (times k p) (add (times k t) (times Q u)))
    (times l x)
    = k * l * (dot d p x - dot d t x) - Q * l * dot d u x) by (intros; termwise d).
  unfold stored, target, z. rewrite Hproduct, dot_of_bias. change (lifted i 0%nat) with 1.
  replace (Q * (label i / Q)) with (label i) by divide.
  apply Rplus_le_compat; [right; divide|lra].
Qed.

Lemma root_of_B : sqrt (from_zero Q2) = Q * norm d u.
Proof. apply sqrt_mult_alt. pose proof R2_at_least_one. lra. Qed.

Lemma B_at_least_one : 1 <= sqrt (from_zero Q2).
Proof.
  pose proof (separated 0 some_row) as Hu. pose proof (z_is_short 0 some_row) as Hz.
  pose proof (cauchy_schwarz d (times Q u) (z 0)) as Hproduct. pose proof Q_positive.
  rewrite norm_of_multiple, Rabs_pos_eq, <- root_of_B in Hproduct by lra.
  rewrite (dot_agrees _ _ (times (label 0) u) _ (join (row 0) 1)) in Hproduct
    by (intros j _; unfold z, lifted, times; field; lra).
  replace (dot d (times _ u) _) with (label 0 * dot d u (join (row 0) 1)) in Hproduct by termwise d.
  pose proof (sqrt_pos (from_zero Q2)). nra.
Qed.

Lemma length_of_target : norm d target <= sqrt (from_zero Q2) + Rabs theta / (rate * Q).
Proof.
  eapply Rle_trans; [apply triangle|]. pose proof Q_positive. pose proof unit_is_positive.
  rewrite !norm_of_multiple, norm_of_bias, root_of_B, (Rabs_pos_eq Q), (Rabs_pos_eq (/ _)); lra.
Qed.

Variables (rnd : R -> R) (eps : R).
Hypothesis rounds : rounding rnd eps.
Let delta := delta_from_start eps Q2 w0 b0 theta.
Hypothesis delta_is_small : delta < 1.

(** After [k] updates, the potential has fallen by [k] times 1 - delta. *)
Definition invariant (k : nat) (s : state) : Prop :=
  length (fst s) = d /\ potential s + INR k * (1 - delta) <= A.

Lemma invariant_holds_initially : length w0 = d -> invariant 0 (w0, b0).
Proof. split; [assumption|]. rewrite potential_starts_at_A. cbn. lra. Qed.

Lemma invariant_bounds_updates k s : invariant k s -> INR k <= A / (1 - delta).
Proof.
  intros [_ Hfall]. pose proof (square_nonnegative d (sub (stored s) target)).
  apply (Rmult_le_reg_r (1 - delta)); [lra|]. unfold potential in Hfall. field_simplify; lra.
Qed.

(** Each entry of the new state is the old one plus the update, rounded as in A2. *)
Lemma entry_after_update s i j : length (fst s) = d -> rnd (rate * label i) = rate * label i ->
  (j <= d)%nat ->
  join (fst (update rnd s i)) (snd (update rnd s i)) j
  = rnd (join (fst s) (snd s) j + rnd (rate * label i * lifted i j)).
Proof.
  intros Hwidth Hstep Hj. destruct j as [|j]; cbn [update lifted join nth fst snd].
  - now rewrite Rmult_1_r, Hstep.
  - unfold scaled_sum. set (entry := fun _ => _). rewrite (nth_indep _ 0 (entry O)), map_nth, seq_nth;
      [reflexivity|lia|rewrite map_length, seq_length; lia].
Qed.

Lemma stored_after_update s i j : length (fst s) = d -> rnd (rate * label i) = rate * label i ->
  (j <= d)%nat ->
  Rabs (stored (update rnd s i) j - (stored s j + z i j))
  <= eps * Rabs (stored s j + z i j) + eps * (1 + eps) * Rabs (z i j).
Proof.
  intros Hwidth Hstep Hj. pose proof unit_is_positive as Hunit.
  replace (z i j) with (/ (rate * Q) * (rate * label i * lifted i j)) by (unfold z, times; divide).
  unfold stored, times. rewrite entry_after_update by assumption.
  set (old := join _ _ j). set (change := rate * _ * _).
  rewrite <- Rmult_plus_distr_l, <- Rmult_minus_distr_l, !(Rabs_mult (/ _)), (Rabs_pos_eq
    (/ _)) by lra.
  pose proof (Rmult_le_compat_l _ _ _ (Rlt_le _ _ Hunit)
    (update_error rnd eps rounds old change)). lra.
Qed.

Variable margin : R.
Hypothesis covers_the_margin : with_margin margin <= Q2.
Hypothesis steps_are_exact : forall i, is_row i -> rnd (rate * label i) = rate * label i.

(** Step 2: a row that seems to be within the margin is so, but for a small error. *)
Lemma descent_condition s i : is_row i -> length (fst s) = d -> (INR d + 1) * eps <= 1 / 3 ->
  label i * (net rnd s (row i) - theta) <= margin ->
  2 * dot d (sub (stored s) target) (z i) + square d (z i)
  <= 2 * (3 / 2 * ((INR d + 1) * eps)) * (norm d (stored s) * norm d (z i)) - 1.
Proof.
  intros Hi Hwidth Hsmall Hwrong. rewrite <- S_INR in *. set (g := 3 / 2 * _).
  pose proof (z_points_at_the_target s i Hi) as Hpoints. pose proof (square_of_z i Hi) as Hz.
  pose proof (net_error rnd eps rounds (fst s) (snd s) (row i)) as Herror. cbv zeta in Herror.
  rewrite <- surjective_pairing, Hwidth in Herror. fold (lifted i) in Herror.
  set (true_net := dot d (join _ _) _) in *. set (size := norm d _ * norm d (lifted i)) in *.
  assert (Hside : label i * (true_net - theta) <= margin + g * size).
  { assert (growth eps (S d) * size <= g * size).
    { apply Rmult_le_compat_r; [apply Rmult_le_pos; apply norm_nonnegative|].
      apply growth_is_small; [apply rounds|assumption]. }
    clear Hpoints Hz. destruct (signs i Hi) as [Hlabel|Hlabel]; rewrite Hlabel in *; by_signs. }
  (* The rest is a change of units. *)
  pose proof rate_positive. pose proof R2_at_least_one.
  assert (Hunit : 0 <= / (rate * Q2)) by (apply Rlt_le, Rinv_0_lt_compat; nra).
  replace (norm d (stored s) * norm d (z i)) with (size / (rate * Q2)).
  2: { unfold stored, size. rewrite norm_of_z, norm_of_multiple, Rabs_pos_eq
    by auto using Rlt_le, unit_is_positive. divide. }
  assert (Hroom : R2 / Q2 + 2 * margin / (rate * Q2) <= 1).
  { replace (_ + _) with (with_margin margin / Q2) by (unfold with_margin; field; lra).
    apply (Rmult_le_reg_r Q2); [lra|]. field_simplify; lra. }
  apply (Rmult_le_compat_r _ _ _ Hunit) in Hside. clearbody g. lra.
Qed.

Theorem update_preserves_invariant k s i : is_row i -> invariant k s ->
  label i * (net rnd s (row i) - theta) <= margin -> invariant (S k) (update rnd s i).
Proof.
  intros Hi [Hwidth Hfall] Hwrong. split; [now rewrite update_keeps_width|].
  set (M := sqrt A + sqrt (from_zero Q2) + Rabs theta / (rate * Q)).
  assert (HM : sqrt A + 1 <= M).
  { pose proof B_at_least_one. pose proof unit_is_positive. pose proof (Rabs_pos theta). unfold M.
    nra. }
  destruct (small_constants d eps (sqrt A) M) as (_ & Hsmall & _); auto using sqrt_pos;
    [apply rounds|].
  enough (potential (update rnd s i) <= potential s - (1 - delta)) by (rewrite S_INR; lra).
  apply (update_descends d (stored s) (z i) _ target eps (sqrt A) M);
    auto using sqrt_pos, z_is_short, descent_condition, stored_after_update.
  - apply rounds.
  - apply sqrt_le_1_alt. pose proof (pos_INR k). unfold potential in Hfall. nra.
  - pose proof length_of_target. unfold M. lra.
Qed.

(** T6: the order of the rows plays no part. *)
Theorem pass_preserves_invariant (wrong : state -> nat -> bool) order :
  (forall s i, is_row i -> wrong s i = true -> label i * (net rnd s (row i) - theta) <= margin) ->
  Forall (fun i => is_row i) order -> forall k s, invariant k s ->
  let steps := pass rnd wrong false s s order in invariant (k + length steps) (after steps s).
Proof.
  intros Hwrong Hrows. induction Hrows as [|i rest Hi _ IH]; intros k s Hs; cbn [pass].
  - now rewrite Nat.add_0_r.
  - destruct (wrong s i) eqn:Hupdates; [|now apply IH].
    cbn [length]. rewrite <- Nat.add_succ_comm. apply IH, update_preserves_invariant; auto.
Qed.

End Progress.
