package:
  name: icc-python
  version: 0.1.0

source:
  git: ${{ env.get("ICC_GIT_URL") }}

build:
  noarch: python
  script: python -m pip install ./python --no-deps --no-build-isolation

requirements:
  host:
    - python >=3.11
    - pip
    - hatchling
  run:
    - icc ==0.1.0
    - python >=3.11
    - pandas >=2.1
    - pyarrow >=15
    - tqdm >=4.66

tests:
  - script:
      - >-
        python -c "import icc, pandas;
        frame = pandas.DataFrame({'a': [i % 7 for i in range(99)], 'b': [i % 5 for i in range(99)]});
        print(icc.train(frame, graph=[('a', 'b')], predictor=lambda rows: rows.a + rows.b).explain())"

about:
  summary: The Python package that drives icc
  license: MIT
  license_file: LICENSE
