"""Prints the tutorial's model: python examples/make_herd.py > examples/herd.bif

A made-up herd carries a recessive disease. Each animal is a variable whose state is its number of
faulty copies of one gene, and it gets one copy from each parent.
"""

import random
from itertools import product

GENERATIONS = 6
BULLS, COWS = 4, 10  # In each generation.
FAULTY_SHARE = 0.05  # Of the founders' copies.
STATES = ["clear", "carrier", "affected"]


def pedigree():
    """Each animal's parents, oldest animals first. Founders have none."""
    draws = random.Random(1)

    def pick(animals):
        # Of Python's draws, only random() is promised to be the same in every version.
        return animals[int(draws.random() * len(animals))]

    parents, elders = {}, ()
    for generation in range(GENERATIONS):
        bulls = [f"bull{generation * BULLS + number}" for number in range(1, BULLS + 1)]
        cows = [f"cow{generation * COWS + number}" for number in range(1, COWS + 1)]
        for animal in bulls + cows:
            parents[animal] = [pick(animals) for animals in elders]
        elders = bulls, cows
    return parents


def inherit(first, second):
    """The chance of each state, if the two copies are faulty with these chances."""
    chances = (1 - first) * (1 - second), first + second - 2 * first * second, first * second
    return ", ".join(f"{chance:g}" for chance in chances)


def main():
    herd = pedigree()
    print("// A made-up herd, written by make_herd.py.\nnetwork herd { }")
    for animal in herd:
        print(f"variable {animal} {{ type discrete [ 3 ] {{ {', '.join(STATES)} }}; }}")
    for animal, parents in herd.items():
        if parents:
            print(f"probability ( {animal} | {', '.join(parents)} ) {{")
            for bull, cow in product(range(len(STATES)), repeat=2):
                print(f"  ({STATES[bull]}, {STATES[cow]}) {inherit(bull / 2, cow / 2)};")
            print("}")
        else:
            print(f"probability ( {animal} ) {{ table {inherit(FAULTY_SHARE, FAULTY_SHARE)}; }}")


if __name__ == "__main__":
    main()
