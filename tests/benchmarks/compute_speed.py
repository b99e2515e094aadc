"""Times kernels through the public API, on the CPU reference and on the OpenGL driver.

    python tests/benchmarks/compute_speed.py [--sizes 64 512] [--runs 3]

Each result is first compared with NumPy's. A time is the minimum of interleaved runs, and includes the transfers.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from timing import add_timer_arguments, create_timer

import shaderproof

KERNELS = Path(__file__).parent / "workloads" / "kernels.compute"
JACOBI_ITERATIONS = 20


def create_sort(size):
    keys = np.random.default_rng(0).permutation(size * size).astype(np.uint32)

    def run_sort(kernels):
        return kernels.dispatch("SortBlocks", keys.size // 256, Keys=keys)["Keys"]

    return run_sort, np.sort(keys.reshape(-1, 256)).ravel()


def create_fft(size):
    signal = np.random.default_rng(0).standard_normal((size, size, 2), np.float32)

    def run_fft(kernels):
        values = signal
        for stage in range(size.bit_length() - 1):
            inputs = {"Signal": values, "Spectrum": signal, "Span": 1 << stage}
            values = kernels.dispatch("TransformStep", (size // 8, size // 8), **inputs)["Spectrum"]
        return values.view(np.complex64)[..., 0]

    return run_fft, np.fft.fft(signal.view(np.complex64)[..., 0])


def create_jacobi(size):
    divergence = np.random.default_rng(0).standard_normal((size, size), np.float32)

    def run_jacobi(kernels):
        pressure = np.zeros_like(divergence)
        for _ in range(JACOBI_ITERATIONS):
            inputs = {"Pressure": pressure, "Divergence": divergence, "Relaxed": divergence}
            pressure = kernels.dispatch("RelaxPressure", (size // 8, size // 8), **inputs)["Relaxed"]
        return pressure

    expected = np.zeros_like(divergence)
    for _ in range(JACOBI_ITERATIONS):
        expected = (sum(np.roll(expected, shift, axis) for shift in (-1, 1) for axis in (0, 1)) - divergence) / 4
    return run_jacobi, expected


def measure_milliseconds(run_workload, expected, timer):
    """Return the time of `run_workload` on the CPU reference and on the driver."""
    libraries = [shaderproof.load(KERNELS, backend=backend) for backend in ("cpu", "gpu")]
    for kernels in libraries:
        np.testing.assert_allclose(run_workload(kernels), expected, rtol=0, atol=1e-2)
    return 1000 * timer.measure_best_times([partial(partial, run_workload, kernels) for kernels in libraries])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[64, 512], help="side lengths, powers of two from 16")
    add_timer_arguments(parser)
    options = parser.parse_args()
    timer = create_timer(options)
    print("| Workload | Size | CPU reference, ms | Driver, ms | Speedup |\n|---|--:|--:|--:|--:|")
    for name, create_workload in {"sort": create_sort, "FFT": create_fft, "Jacobi": create_jacobi}.items():
        for size in options.sizes:
            reference, driver = measure_milliseconds(*create_workload(size), timer)
            print(f"| {name} | {size}x{size} | {reference:.1f} | {driver:.1f} | {driver / reference:.1f}x |")


if __name__ == "__main__":
    main()
