"""How much of a model's variance each feature causes by itself.

This package drives the icc program, which must be on the PATH or be named by ICC_PROGRAM.
"""

from icc._program import IccError, IccWarning, InputError
from icc._result import Result
from icc._run import Run, load, train, trials

__all__ = ["IccError", "IccWarning", "InputError", "Result", "Run", "load", "train", "trials"]
