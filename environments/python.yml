# For the Python package's tests: what it needs, and the libraries whose models icc must match.
name: icc-python
channels: [conda-forge, nodefaults]
dependencies:
  - python >=3.11,<3.14
  - pandas >=2.1,<4
  - pyarrow >=15
  - tqdm >=4.66,<5
  - pytest >=8,<10
  - pip
  - hatchling
  - polars >=1,<3
  - networkx >=3,<4
  - scikit-learn >=1.6,<2
  - py-xgboost >=3.1,<4 cpu*
  - lightgbm >=4.5,<5
  - liblightgbm * cpu*
  - pytorch >=2.10,<3 cpu*
  - skl2onnx
  - r-arrow
