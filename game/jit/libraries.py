"""LLVM optimisation of kernels and kernel functions, with fewer passes than numba runs."""

from typing import Any

from llvmlite import binding
from numba.core.codegen import JITCodeLibrary


class KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Optimises a kernel once, after linking its kernel functions. numba's default optimises three times."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = binding.Linkage.internal  # lets LLVM delete the function after inlining it
        pass_manager, pass_builder = self.codegen._module_pass_manager(opt=2)  # level 3 gives no faster kernels
        pass_manager.run(self._final_module, pass_builder)


class KernelFunctionLibrary(KernelLibrary):
    """Simplifies the IR of a kernel function once for all its callers. It is always inlined, so no code is emitted."""

    def _optimize_final_module(self) -> None:
        pass_manager = binding.create_new_module_pass_manager()
        pass_manager.add_sroa_pass()
        pass_manager.add_simplify_cfg_pass()
        pass_manager.run(self._final_module, self.codegen._pass_builder())

    def _finalize_final_module(self) -> None:
        self._finalized = True
