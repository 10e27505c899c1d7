"""icc train ... --predictor-command "python score.py model.pkl", for a scikit-learn classifier."""

import pickle
import sys

import pyarrow as pa

with open(sys.argv[1], "rb") as file:
    model = pickle.load(file)

for batch in pa.ipc.open_stream(sys.stdin.buffer):
    probabilities = model.predict_proba(batch.to_pandas()[model.feature_names_in_])
    answer = pa.record_batch(list(probabilities.T), names=[str(label) for label in model.classes_])
    with pa.ipc.new_stream(sys.stdout.buffer, answer.schema) as stream:
        stream.write_batch(answer)
    sys.stdout.buffer.flush()
