"""From the LLVM code of a kernel and all that it calls to machine code.

Left to itself, numba optimises each function and makes machine code for it, and does so again at every level
of calls above it.
"""

from typing import Any

from llvmlite import binding as llvm
from numba.core import config
from numba.core.codegen import JITCodeLibrary


class Part:
    """The LLVM code of one function. It stands in for one of numba's libraries while that is lowered."""

    def __init__(self, codegen: Any, name: str) -> None:
        self.codegen, self.name = codegen, name
        self.texts: list[str] = []
        self.callees: dict[Any, None] = {}

    def create_ir_module(self, name: str) -> Any:
        return self.codegen._create_empty_module(name)

    def add_ir_module(self, module: Any) -> None:
        self.texts.append(str(module))

    def add_linking_library(self, library: Any) -> None:
        self.callees[library] = None


class Program(JITCodeLibrary):  # type: ignore[misc]
    """A kernel's part, linked with all that it calls."""

    def __init__(self, kernel: Part, *, counts_references: bool, unrolls: bool) -> None:
        super().__init__(kernel.codegen, kernel.name)
        self._counts_references, self._unrolls = counts_references, unrolls
        self.enable_object_caching()
        self._link(kernel)
        entries, parts = self._defined(), [kernel]
        for part in parts:
            for callee in part.callees:
                if not isinstance(callee, Part):
                    self.add_linking_library(callee)
                elif callee not in parts:
                    parts.append(callee)
                    self._link(callee)
        for name in self._defined() - entries:  # LLVM drops these once they are inlined everywhere.
            self._final_module.get_function(name).linkage = "linkonce_odr"

    def needed_symbols(self) -> list[str]:
        """What the machine code expects to find in the process."""
        symbols = *self._final_module.functions, *self._final_module.global_variables
        return [each.name for each in symbols if each.is_declaration and not each.name.startswith("llvm.")]

    def _link(self, part: Part) -> None:
        for text in part.texts:
            self._final_module.link_in(llvm.parse_assembly(text))

    def _defined(self) -> set[str]:
        functions = self._final_module.functions
        return {
            each.name
            for each in functions
            if not each.is_declaration and each.linkage == llvm.Linkage.external
        }

    def _optimize_final_module(self) -> None:
        self._optimize_functions(self._final_module)  # Without this first round, loops run half as fast.
        if self._counts_references:
            super()._optimize_final_module()  # This has one more round, which removes needless counting.
            return
        tuning = llvm.create_pipeline_tuning_options(speed_level=int(config.OPT))
        tuning.loop_vectorization, tuning.slp_vectorization = config.LOOP_VECTORIZE, config.SLP_VECTORIZE
        tuning.loop_unrolling = self._unrolls
        builder = llvm.create_pass_builder(self._codegen._tm, tuning)
        builder.getModulePassManager().run(self._final_module, builder)
