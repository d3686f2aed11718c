"""The times of one feature through one interface, and whether they grow faster than they should."""

from typing import NamedTuple

SMALL, MIDDLE, LARGE = 1, 3, 10  # times a row's size. The middle one only shows the fixed cost
MOST_GROWTH = 12
_NOISE_SECONDS, _NOISE_SHARE = 0.03, 0.05


class Timing(NamedTuple):
    """`peak` is the memory of the largest process, in bytes."""

    seconds: float
    cpu_seconds: float
    peak: int

    def on_clock(self, by_cpu: bool) -> float:
        return self.cpu_seconds if by_cpu else self.seconds


class Timings(NamedTuple):
    """`middle` is not measured where no fixed cost could make the growth too fast."""

    small: Timing
    large: Timing
    middle: Timing | None = None

    def grow_too_fast(self, by_cpu: bool) -> bool:
        """Judge the times, both whole and less their fixed cost.

        That is where the line through the small and the middle time meets a size of nothing. With
        no middle time, it is all of the small one. What it leaves is a difference of two noisy
        figures, so that gets an allowance.
        """
        small, large = self.small.on_clock(by_cpu), self.large.on_clock(by_cpu)
        middle = self.middle.on_clock(by_cpu) if self.middle else small
        growing = min(small, max(0, middle - small) * SMALL / (MIDDLE - SMALL))
        fixed = small - growing
        noise = _NOISE_SECONDS + _NOISE_SHARE * fixed
        return large > MOST_GROWTH * small or large - fixed > MOST_GROWTH * (growing + noise)
