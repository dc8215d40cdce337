"""The kernels that SMO names with -K."""

from abc import ABC, abstractmethod

from arfftools.core.numbers import java_double
from arfftools.schemes.declaration import NativeScheme
from arfftools.schemes.options import switch, value
from arfftools_native.functions.smo.similarity import Similarity


def _cache_option() -> int:
    return value(
        "-C",
        250_007,
        "Buckets in the cache of kernel values: 0 for one that holds all, -1 for none",
        at_least=-1,
        at_most=100_000_000,
    )


class NativeKernel(NativeScheme, ABC):
    """A measure of how alike two rows are."""

    debug: bool = switch("-output-debug-info", "Weka's debugging output, which is not shown", inert=True)

    @abstractmethod
    def similarity(self) -> Similarity: ...

    @abstractmethod
    def describe(self) -> str: ...


class PolyKernel(NativeKernel):
    """A power of the dot product of two rows. With its defaults the machine is linear."""

    # Java's other powers differ from the C library's in the last bit, which is enough to change the model.
    exponent: float = value("-E", 1.0, "The exponent", only=[1.0, 2.0])
    lower_order: bool = switch("-L", "Add 1 to the dot product first")
    cache_size: int = _cache_option()

    def similarity(self) -> Similarity:
        return Similarity(offset=float(self.lower_order), is_squared=self.exponent == 2)

    def describe(self) -> str:
        name = (
            ("Linear" if self.exponent == 1 else "Poly") + " Kernel" + " with lower order" * self.lower_order
        )
        base = "<x,y> + 1" if self.lower_order else "<x,y>"
        power = f"{f'({base})' if self.lower_order else base}^{java_double(self.exponent)}"
        return f"{name}: K(x,y) = {base if self.exponent == 1 else power}"


class RBFKernel(NativeKernel):
    """Falls from 1 towards 0 as the distance between two rows grows."""

    cache_size: int = _cache_option()
    gamma: float = value(
        "-G", 0.01, "How fast it falls; larger fits the training rows more closely", at_least=0
    )

    def similarity(self) -> Similarity:
        return Similarity(is_radial=True, gamma=self.gamma)

    def describe(self) -> str:
        return f"RBF Kernel: K(x,y) = exp(-{java_double(self.gamma)}*(x-y)^2)"
