"""Counter-based random numbers: each is a hash of what it decides, so none depends on the order of other draws."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from game.core.kernel_functions import kernel_function

_MASK_32 = 0xFFFFFFFF


@kernel_function
def hash_combine(key: int, value: int) -> int:
    """Hash `key` and `value` to 32 bits. Products stay below 2**63, so Python and kernels give the same result."""
    x = (((key & _MASK_32) * 0x2C1B3C6D + (value & _MASK_32) + 0x3C6EF372) & _MASK_32) * 0x297A2D39 & _MASK_32
    x = (x ^ (x >> 16)) * 0x21F0AAAD & _MASK_32
    x = (x ^ (x >> 15)) * 0x735A2D97 & _MASK_32
    return x ^ (x >> 15)


@kernel_function
def hash_uniform(key: int, value: int) -> float:
    """Hash `key` and `value` to a uniform number in [0, 1)."""
    return hash_combine(key, value) * (1 / 2**32)


@dataclass
class RandomStream:
    """A sequential random generator for code outside kernels. `key` and `draw_count` are its entire state."""

    key: int
    draw_count: int = 0

    @classmethod
    def from_seed(cls, seed: int, name: str) -> RandomStream:
        """Create the stream `name` of a 64-bit `seed`. Streams with different names are independent."""
        return cls(hash_combine(hash_combine(seed >> 32, seed), zlib.crc32(name.encode())))

    def next_float(self) -> float:
        self.draw_count += 1
        return hash_uniform(self.key, self.draw_count)

    def next_int(self, limit: int) -> int:
        """Return a uniform integer in [0, `limit`)."""
        return int(self.next_float() * limit)

    def choose_item[T](self, options: Sequence[T], weights: Sequence[float] | None = None) -> T:
        if weights is None:
            return options[self.next_int(len(options))]
        cumulative_weights = list(accumulate(weights))
        threshold = self.next_float() * cumulative_weights[-1]
        return next(
            option for option, cumulative_weight in zip(options, cumulative_weights) if threshold < cumulative_weight
        )
