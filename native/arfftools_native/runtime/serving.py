"""The second process of `background`: it reads a kernel and its argument types from each line of input."""

import ast
import gc
import importlib
import os
import sys

from arfftools_native.runtime.background import READY
from arfftools_native.runtime.compiler.compiling import load_compiler
from arfftools_native.runtime.jit import KERNELS


def serve() -> None:
    gc.disable()
    load_compiler()
    os.write(1, READY)
    for line in sys.stdin.buffer:
        (module, name), kinds = ast.literal_eval(line.decode())
        importlib.import_module(module)
        KERNELS[module, name].for_types(kinds)
        os.write(1, READY)
