"""What a question will take."""

from collections.abc import Hashable
from dataclasses import dataclass

from chordwise._support import Versioned, bytes_text, count_text, printable


@dataclass(frozen=True, repr=False)
class Plan(Versioned):
    """The size of the job that gives all marginals, from `Posterior.plan`.

    Attributes:
        variables: How many are left once the evidence has simplified the model.
        width: The most variables in one step, less one.
        table_cells: The cells of the tree's tables, in one case.
        largest_table: The cells of the largest of them.
        operations: The multiplications, over all cases.
        memory: The bytes of working memory.
        conditioned: The variables whose states are gone through one by one, to save memory.
        cases: The combinations of their states.

    Examples:
        >>> pairs = [((a, b), [[2, 1], [1, 2]]) for a in range(18) for b in range(a)]
        >>> plan = cw.infer(pairs, memory=500_000).plan
        >>> plan.memory <= 500_000, plan.cases == 2 ** len(plan.conditioned) > 1
        (True, True)
    """

    variables: int
    width: int
    table_cells: int
    largest_table: int
    operations: int
    memory: int
    conditioned: tuple[Hashable, ...]
    cases: int

    def __repr__(self) -> str:
        cells, largest = count_text(self.table_cells), count_text(self.largest_table)
        names = ", ".join(map(printable, self.conditioned))
        return (
            f"tree            {self.variables:,} variables, width {self.width}\n"
            f"tables          {cells} cells, the largest {largest}\n"
            f"operations      {count_text(self.operations)}\n"
            f"memory          {bytes_text(self.memory)}\n"
            f"conditioned on  {f'{names} ({self.cases:,} cases)' if names else 'nothing'}"
        )
