(** Rounding to nearest, as Flocq defines it, has what the proofs need. *)

Require Export Model.
From Flocq Require Import Core Relative.

Lemma nearest_is_a_rounding bits : (0 < bits)%Z -> rounding (nearest bits) (bpow radix2 (- bits)).
Proof.
  intro Hbits. unfold nearest. split; intros.
  - apply bpow_ge_0.
  - eapply Rle_trans; [now apply relative_error_N_FLX|].
    rewrite bpow_plus. change (bpow radix2 1) with 2. lra.
  - apply round_generic, generic_format_round; auto using valid_rnd_N. now apply FLX_exp_valid.
  - apply round_NE_opp.
  - apply round_generic; [apply valid_rnd_N|now apply generic_format_FLX_1].
Qed.

Lemma floats_are_roundings rnd eps : floats rnd eps -> rounding rnd eps.
Proof.
  intros [].
  - replace (/ 2 ^ 53) with (bpow radix2 (- (53))) by (cbn; lra). now apply nearest_is_a_rounding.
  - replace (/ 2 ^ 24) with (bpow radix2 (- (24))) by (cbn; lra). now apply nearest_is_a_rounding.
Qed.
