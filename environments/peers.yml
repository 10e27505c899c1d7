name: icc-peers
channels: [conda-forge, nodefaults]
dependencies:
  - python =3.11
  - numpy
  - pandas
  - pyarrow
  - networkx
  - scikit-learn
  - lightgbm
  - py-xgboost * cpu*
  - tqdm
  - pytorch * cpu*
  # What icc is measured against
  - dowhy =0.12
  - zuko
  - captum
  - shap
  - lime
  - pot
  - onnxruntime * *cpu
  - safetensors
  - time
  # Exporters, for the test fixtures
  - onnx
  - skl2onnx
  - onnxmltools
