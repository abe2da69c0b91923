"""Run mutmut and enforce the score, since mutmut exits 0 on survivors."""

import json
import re
import shutil
import subprocess
import sys

from .support.helpers import CLASS_FILES, REFERENCE_FILES, ROOT

MUTANTS = ROOT / ".mutants"
SCREENING_FILE = "_desktop/screening.py"
# A mutant of screening.py may survive only if its new line matches one of these.
EQUIVALENT_MUTANTS = {
    "whether to convert to floats": r"has_fractions|to_floats\(w\)$|X\[1\]\[0\]",
    "when to set a reference state": r"visit_count|update_count [-+]?= [12]\b"
    r"|update_count = None|self\.state = 1,",
    "whether convergence is detected": r"previous_weights = None$",
    "the length of the active set": r"has_active_set = |\(has_active_set\) and False"
    r"|2\.5 \* displacement|displacement >= self\.max_slack",
    "an equivalent value": r'= ""|\] = None|, -2$|order\), 1\.0$|^break$',
    "equality, within the tolerance": r">= (displacement|high)|<= low|> limit|< max_slack",
}
MIN_KILLED_FRACTION = 0.95
FAILED = {1, 3}  # pytest's statuses
TIMED_OUT = {36, -24, 24, 152, 255}  # mutmut's, for a mutant that does not return


def run_mutmut(*args):
    command = [sys.executable, "-m", "mutmut", *args]
    return subprocess.run(
        command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def get_mutant_diff(mutant):
    """Return the lines that `mutant` removes, and those that it adds."""
    lines = run_mutmut("show", mutant).splitlines()
    return [
        " ".join(line[1:].strip() for line in lines if line[:1] == sign != line[1:2])
        for sign in "-+"
    ]


def main():
    shutil.rmtree(MUTANTS, ignore_errors=True)  # old verdicts may come from old tests
    run_mutmut("run")
    total = killed_count = failure_count = 0
    for module in [*REFERENCE_FILES, *CLASS_FILES, SCREENING_FILE]:
        if module == "_classes/__init__.py":  # it has no code
            continue
        meta = json.loads((MUTANTS / "perceptron" / f"{module}.meta").read_text())
        statuses = meta["exit_code_by_key"]
        survivors = [
            name for name, code in statuses.items() if code not in FAILED | TIMED_OUT
        ]
        timeout_count = sum(code in TIMED_OUT for code in statuses.values())
        print(
            f"{module}: {len(statuses) - len(survivors)} of {len(statuses)} "
            f"({timeout_count} by timeout)"
        )
        if module != SCREENING_FILE:
            total += len(statuses)
            killed_count += len(statuses) - len(survivors)
        failure_count += not statuses
        for name in survivors:
            old, new = get_mutant_diff(name)
            allowed = module not in REFERENCE_FILES
            if module == SCREENING_FILE:
                allowed = any(
                    re.search(pattern, new) for pattern in EQUIVALENT_MUTANTS.values()
                )
            print(f"    {'survived' if allowed else 'MUST NOT SURVIVE'}: {old}  ->  {new}")
            failure_count += not allowed
    print(
        f"reference and classes: {killed_count} of {total} mutants killed, "
        f"{killed_count / total:.1%}"
    )
    return int(failure_count > 0 or killed_count < MIN_KILLED_FRACTION * total)


if __name__ == "__main__":
    sys.exit(main())
