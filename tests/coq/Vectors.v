(** Norms, the Cauchy-Schwarz inequality, and the triangle inequality. *)

Require Export Model Psatz.

Notation vector := (nat -> R).
Definition add (p q : vector) j := p j + q j.
Definition sub (p q : vector) j := p j - q j.
Definition times (k : R) (p : vector) j := k * p j.
Definition sizes (p : vector) j := Rabs (p j).
Definition square m (p : vector) := dot m p p.
Definition norm m (p : vector) := sqrt (square m p).

(** Prove an identity between products of vectors, one term at a time. *)
Ltac termwise m :=
  unfold square, dot, add, sub, times; generalize (S m) as count; clear;
  intro count; induction count; cbn [total]; lra.

Lemma total_le n f g : (forall j, (j < n)%nat -> f j <= g j) -> total n f <= total n g.
Proof. induction n; intro Hterms; cbn [total]; [lra|]. apply Rplus_le_compat; auto. Qed.

Lemma total_nonnegative n f : (forall j, 0 <= f j) -> 0 <= total n f.
Proof. intro Hterms. induction n; cbn [total]; [lra|]. specialize (Hterms n). lra. Qed.

Lemma total_first n f : total (S n) f = total n (fun j => f (S j)) + f O.
Proof. induction n; cbn [total] in *; lra. Qed.

Lemma total_size n f : Rabs (total n f) <= total n (fun j => Rabs (f j)).
Proof. induction n; cbn [total]; by_signs. Qed.

Section Vectors.
Variable m : nat.

Lemma dot_agrees p p' q q' :
  (forall j, (j <= m)%nat -> p j * q j = p' j * q' j) -> dot m p q = dot m p' q'.
Proof. intro Hterms. apply Rle_antisym; apply total_le; intros j Hj; rewrite Hterms by lia; lra.
Qed.

Lemma square_agrees p q : (forall j, (j <= m)%nat -> p j = q j) -> square m p = square m q.
Proof. intro Hentries. apply dot_agrees. intros j Hj. now rewrite Hentries. Qed.

Lemma square_nonnegative p : 0 <= square m p.
Proof. apply total_nonnegative. intro j. nra. Qed.

Lemma norm_nonnegative p : 0 <= norm m p.
Proof. apply sqrt_pos. Qed.

Lemma norm_squared p : norm m p * norm m p = square m p.
Proof. apply sqrt_sqrt, square_nonnegative. Qed.

Lemma norm_at_most p r : 0 <= r -> square m p <= r * r -> norm m p <= r.
Proof. rewrite <- norm_squared. nra. Qed.

Lemma square_at_most p r : norm m p <= r -> square m p <= r * r.
Proof. rewrite <- norm_squared. pose proof (norm_nonnegative p). nra. Qed.

Lemma square_of_sum p q : square m (add p q) = square m p + 2 * dot m p q + square m q.
Proof. termwise m. Qed.

Lemma square_of_multiple k p : square m (times k p) = k * k * square m p.
Proof. termwise m. Qed.

Lemma norm_of_multiple k p : norm m (times k p) = Rabs k * norm m p.
Proof.
  unfold norm. rewrite square_of_multiple, sqrt_mult_alt by nra. f_equal. apply sqrt_Rsqr_abs.
Qed.

Lemma norm_of_sizes p : norm m (sizes p) = norm m p.
Proof. unfold norm. f_equal. apply dot_agrees. intros j _. symmetry. apply Rsqr_abs. Qed.

Lemma cauchy_schwarz p q : dot m p q <= norm m p * norm m q.
Proof.
  unfold norm, square, dot. induction (S m) as [|n IH]; cbn [total].
  - rewrite sqrt_0. lra.
  - pose proof (sqrt_cauchy (sqrt (total n (fun j => p j * p j))) (p n)
                            (sqrt (total n (fun j => q j * q j))) (q n)) as Hplane.
    unfold Rsqr in Hplane.
    rewrite !sqrt_sqrt in Hplane by (apply total_nonnegative; intro; nra). lra.
Qed.

Lemma sizes_cauchy_schwarz p q : total (S m) (fun j => Rabs (p j * q j)) <= norm m p * norm m q.
Proof.
  rewrite <- (norm_of_sizes p), <- (norm_of_sizes q). eapply Rle_trans; [|apply cauchy_schwarz].
  apply total_le. intros j _. right. apply Rabs_mult.
Qed.

Lemma triangle p q : norm m (add p q) <= norm m p + norm m q.
Proof.
  pose proof (norm_nonnegative p). pose proof (norm_nonnegative q). apply norm_at_most; [lra|].
  rewrite square_of_sum, <- !norm_squared. pose proof (cauchy_schwarz p q). lra.
Qed.

Lemma norm_by_entries p q : (forall j, (j <= m)%nat -> Rabs (p j) <= q j) -> norm m p <= norm m q.
Proof.
  intro Hentries. rewrite <- norm_of_sizes. apply sqrt_le_1_alt, total_le. intros j Hj.
  apply Rmult_le_compat; (apply Rabs_pos || apply Hentries; lia).
Qed.

Lemma norm_by_way_of p c : norm m p <= norm m (sub p c) + norm m c.
Proof.
  eapply Rle_trans; [right|apply triangle]. unfold norm. f_equal.
  apply square_agrees. intros j _. unfold add, sub. ring.
Qed.

(** A vector that has a bias and no weights. *)
Lemma dot_of_bias b q : dot m (join [] b) q = b * q O.
Proof.
  unfold dot. rewrite total_first. replace (total _ _) with 0; [cbn; ring|].
  induction m as [|n IH]; [reflexivity|]. cbn [total]. rewrite <- IH. destruct n; cbn; ring.
Qed.

Lemma norm_of_bias b : norm m (join [] b) = Rabs b.
Proof. unfold norm, square. rewrite dot_of_bias. apply sqrt_Rsqr_abs. Qed.

End Vectors.
