import platform
import sys

from benchmarks import parsing, simulation, solving

BENCHMARKS = {"solving": solving.run, "simulation": simulation.run, "parsing": parsing.run}

if __name__ == "__main__":
    print(f"Python {platform.python_version()} on {platform.machine()}")
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n{name}")
        BENCHMARKS[name]()
