name: Environment
description: The book's environment and its compiled Stan and PyMC models, restored from caches.
runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v3
      with:
        init-shell: none
    - uses: actions/cache@v6
      with:
        path: |
          .conda
          ~/.cache/matplotlib
          ~/.matplotlib
        key: conda-${{ runner.os }}-${{ hashFiles('environment.yml', 'requirements.lock') }}
    - uses: actions/cache@v6
      with:
        path: |
          ~/.cache/psybayes
          ~/Library/Caches/psybayes
          ~/.pytensor
        key: stan-${{ runner.os }}-${{ hashFiles('environment.yml', 'stan/*.stan') }}
        restore-keys: stan-${{ runner.os }}-
    - run: make setup
      shell: bash
