import os
from pathlib import Path

os.environ.setdefault("ICC_PROGRAM", str(Path(__file__).parents[2] / "build" / "icc"))
