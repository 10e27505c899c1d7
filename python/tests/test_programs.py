"""--predictor-command: the manual's examples, and programs that misbehave."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import icc
from support import hasty, predictions, table

EXAMPLES = Path(__file__).parents[2] / "examples" / "predictor_command"


@pytest.fixture(scope="module")
def loans():
    frame, signal = table(1, blanks=False)
    return frame.rename(columns={"loan size": "size"}), (signal > np.quantile(signal, 0.7)).astype(int)


def test_the_python_example_runs_and_the_run_does_not_hold_its_command(loans, tmp_path):
    frame, y = loans[0][["size", "late"]], loans[1]
    model = LogisticRegression().fit(frame, y)
    (tmp_path / "secret.pkl").write_bytes(pickle.dumps(model))
    run = hasty(frame, None, predictor_command=f"{sys.executable} {EXAMPLES}/score.py {tmp_path}/secret.pkl")
    assert predictions(run, frame)[:, 0] == pytest.approx(model.predict_proba(frame)[:, 1])
    assert not [path for path in run.folder.rglob("*") if path.is_file() and b"secret" in path.read_bytes()]


def test_the_r_example_runs(loans, tmp_path):
    frame = loans[0][["size", "late", "grade"]]
    frame.assign(y=loans[1]).to_csv(tmp_path / "t.csv", index=False)
    fit = 'm <- glm(y ~ ., binomial, read.csv("t.csv")); saveRDS(m, "m.rds"); '
    fit += "cat(format(fitted(m), digits = 12))"
    fitted = subprocess.run(["Rscript", "-e", fit], cwd=tmp_path, capture_output=True, check=True).stdout
    run = hasty(frame, None, predictor_command=f"Rscript {EXAMPLES}/score.R {tmp_path}/m.rds")
    assert predictions(run, frame)[:, 0] == pytest.approx([float(word) for word in fitted.split()])


PROGRAM = """
import sys, pyarrow as pa
for batch in pa.ipc.open_stream(sys.stdin.buffer):
    answer = {answer}
    with pa.ipc.new_stream(sys.stdout.buffer, answer.schema) as stream:
        stream.write_batch(answer)
    sys.stdout.buffer.flush()
"""


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("echo no licence >&2; exit 3", "ended with status 3; its last words: no licence"),
        ("no-such-program", "status 127.*not found"),
        ("kill -SEGV $$", "ended with signal 11"),
        ("echo waiting >&2; sleep 600", "no answer in 3 seconds; its last words: waiting"),
        ("echo Loading the model; cat", "standard output: 'Loading the model'"),
        ("batch.select([0])[1:]", "answered 500 rows with 499"),
        ("batch.select(['grade'])", "not all numbers"),
        ("print('step 1', flush=True) or batch.select([0])", "standard output: 'step 1'"),
    ],
)
def test_a_program_that_misbehaves_is_named_with_its_last_words(loans, command, message, tmp_path):
    if "batch" in command:
        (tmp_path / "p.py").write_text(PROGRAM.format(answer=command))
        command = f"{sys.executable} {tmp_path}/p.py"
    with pytest.raises(icc.InputError, match=message):
        hasty(
            loans[0][["size", "grade"]],
            None,
            predictor_command=command,
            predictor_timeout=3 if "sleep" in command else 60,
        )
