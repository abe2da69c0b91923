"""The convergence theorems, checked by Coq for the source as it stands: tox -e coq."""
