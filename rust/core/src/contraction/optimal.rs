//! The best pairing of a few operands, by dynamic programming over their subsets.
//!
//! The step that makes a set from two parts runs over every index that the set touches, less those
//! already summed within a part. So it is priced from three numbers, however many indices there are.

use super::network::Network;
use super::tuning::{MOST_OPTIMAL_OPERANDS, MOST_OPTIMAL_UNDER_LIMIT, ROUNDING};
use super::{Options, plan};
use crate::{Result, Watch};

/// Operands, as the bits of a number.
type Set = usize;

/// Some indices: the product of their lengths, and how many they are.
#[derive(Clone, Copy)]
struct Indices {
    cells: f64,
    count: u32,
}

/// The best way to get a set of operands ready for a step.
#[derive(Clone, Copy)]
struct Part {
    cost: f64,
    /// One over the product of the lengths of the indices summed so far, and their number.
    shrinkage: f64,
    summed: u32,
    /// More than one if its result is too large to form.
    tensors: u32,
}

impl Part {
    /// An operand as it was given.
    const RAW: Self = Self { cost: 0.0, shrinkage: 1.0, summed: 0, tensors: 1 };
    const IMPOSSIBLE: Self = Self { cost: f64::INFINITY, ..Self::RAW };
}

/// One half of a set, and for each half whether it is an operand that enters as it was given.
#[derive(Clone, Copy, Default)]
struct Split {
    half: u16,
    is_raw: [bool; 2],
}

struct Programme {
    all: Set,
    /// For each set: the product of the lengths of the indices that it holds.
    touched: Vec<f64>,
    /// For each set: the indices that nothing else holds, not even the output.
    within: Vec<Indices>,
    /// The operands that could sum indices of their own first.
    may_sum_alone: Set,
    counts_additions: bool,
    most_cells: f64,
    parts: Vec<Part>,
    /// The parts' costs again, close together.
    costs: Vec<f64>,
    splits: Vec<Split>,
}

/// Pairs `network` optimally, and returns true; unless it is too large for that, or needs slicing.
pub(super) fn pair(network: &mut Network, options: &Options, watch: &mut Watch) -> Result<bool> {
    let Some(mut programme) = Programme::new(network, options) else { return Ok(false) };
    let ceiling = programme.greedy_cost();
    programme.solve(ceiling, false, watch)?;
    if programme.parts[programme.all].cost.is_infinite() {
        programme.solve(f64::INFINITY, true, watch)?;
    }
    programme.build(programme.all, false, network, watch)?;
    if options.memory.may_slice && plan::oversize(network, options.memory).next().is_some() {
        *network = Network::new(network.einsum, watch)?;
        return Ok(false);
    }
    Ok(true)
}

/// The lowest operand of `set`, if it has one, and the others.
fn lowest(set: Set) -> (Set, Set) {
    let others = set & set.wrapping_sub(1);
    (set ^ others, others)
}

/// All of them, from `set` itself down to the empty one.
fn subsets(set: Set) -> impl Iterator<Item = Set> {
    std::iter::successors(Some(set), move |&subset| Some(subset.checked_sub(1)? & set))
}

/// Makes each entry the union of those of its subsets.
fn gather_subsets(table: &mut [Indices]) {
    for bit in 0..table.len().ilog2() {
        for block in table.chunks_exact_mut(2 << bit) {
            let (without, with) = block.split_at_mut(1 << bit);
            for (part, whole) in without.iter().zip(with) {
                *whole =
                    Indices { cells: whole.cells * part.cells, count: whole.count + part.count };
            }
        }
    }
}

impl Programme {
    fn new(network: &Network, options: &Options) -> Option<Self> {
        let (operands, memory) = (network.operands(), options.memory);
        let is_limited = memory.cells.is_finite() && !memory.may_slice;
        if operands > if is_limited { MOST_OPTIMAL_UNDER_LIMIT } else { MOST_OPTIMAL_OPERANDS } {
            return None;
        }
        let (all, mut holders) = ((1 << operands) - 1, vec![0; network.index_count()]);
        for (operand, term) in network.einsum.terms.iter().enumerate() {
            term.iter().for_each(|&index| holders[index as usize] |= 1 << operand);
        }
        let mut within = vec![Indices { cells: 1.0, count: 0 }; all + 1];
        let mut held = within.clone();
        for (&holders, &size) in holders.iter().zip(network.einsum.sizes.counts()) {
            for entry in within.get_mut(holders).into_iter().chain([&mut held[holders & all]]) {
                *entry = Indices { cells: entry.cells * size as f64, count: entry.count + 1 };
            }
        }
        gather_subsets(&mut within);
        gather_subsets(&mut held);
        let whole = Some(held[all].cells).filter(|cells| *cells < f64::MAX.sqrt())?;
        let alone = (0..operands).filter(|&operand| within[1 << operand].count > 0);
        let may_sum_alone = alone.map(|operand| 1 << operand).sum();
        Some(Self {
            all,
            touched: held.iter().rev().map(|others| whole / others.cells).collect(),
            within,
            may_sum_alone,
            counts_additions: options.counts_additions,
            most_cells: if is_limited { memory.cells * ROUNDING } else { f64::INFINITY },
            parts: vec![Part::IMPOSSIBLE; all + 1],
            costs: vec![f64::INFINITY; all + 1],
            splits: vec![Split::default(); all + 1],
        })
    }

    fn cells(&self, set: Set) -> f64 {
        self.touched[set] / self.within[set].cells
    }

    fn fits(&self, set: Set) -> bool {
        set == self.all || self.cells(set) <= self.most_cells
    }

    /// The result of `set`, made at `cost`.
    fn formed(&self, set: Set, cost: f64) -> Part {
        let Indices { cells, count } = self.within[set];
        Part { cost, shrinkage: 1.0 / cells, summed: count, tensors: 1 }
    }

    /// An operand, after any step of its own. cotengra does not count that step.
    fn operand(&self, set: Set) -> Part {
        if set & self.may_sum_alone == 0 || !self.fits(set) {
            return Part::RAW;
        }
        self.formed(set, if self.counts_additions { 2.0 * self.touched[set] } else { 0.0 })
    }

    /// Of making `set` from `a` and `b`, and those from their operands.
    #[inline(always)]
    fn cost(&self, set: Set, a: Part, b: Part) -> f64 {
        let adds = self.counts_additions & (self.within[set].count > a.summed + b.summed);
        let for_each_cell = f64::from(a.tensors + b.tensors - 1 + u32::from(adds));
        a.cost + b.cost + self.touched[set] * a.shrinkage * b.shrinkage * for_each_cell
    }

    /// The cost of always making the smallest result, or infinity if that does not fit.
    fn greedy_cost(&self) -> f64 {
        let singles = (0..self.all.count_ones()).map(|operand| 1 << operand);
        let mut left: Vec<_> = singles.map(|set| (set, self.operand(set))).collect();
        while left.len() > 1 {
            let growth = |&(i, j): &(usize, usize)| {
                let (a, b) = (left[i].0, left[j].0);
                self.cells(a | b) - self.cells(a) - self.cells(b)
            };
            let pairs = (0..left.len()).flat_map(|i| (0..i).map(move |j| (i, j)));
            let fitting = pairs.filter(|&(i, j)| self.fits(left[i].0 | left[j].0));
            let Some((i, j)) = fitting.min_by(|a, b| growth(a).total_cmp(&growth(b))) else {
                return f64::INFINITY;
            };
            let (a, b) = (left.swap_remove(i), left.swap_remove(j));
            left.push((a.0 | b.0, self.formed(a.0 | b.0, self.cost(a.0 | b.0, a.1, b.1))));
        }
        left[0].1.cost * ROUNDING
    }

    /// A bound on any step but the last: each of its indices is in two of its three tensors.
    fn least_step(&self) -> f64 {
        let least_cells = (1..self.all).map(|set| self.cells(set)).fold(f64::MAX.sqrt(), f64::min);
        least_cells * least_cells.sqrt()
    }

    /// Finds each set's part, if it can be in a path that costs at most `ceiling`.
    fn solve(&mut self, ceiling: f64, may_merge_steps: bool, watch: &mut Watch) -> Result<()> {
        let least_step = if may_merge_steps { 0.0 } else { self.least_step() };
        for set in 1..=self.all {
            if set.is_power_of_two() {
                self.parts[set] = self.operand(set);
                self.costs[set] = self.parts[set].cost;
                continue;
            }
            // Each step still to come costs something, and the first must read this result.
            let to_come = f64::from((self.all ^ set).count_ones());
            let ceiling = ceiling
                - if set == self.all {
                    0.0
                } else {
                    self.cells(set) + (to_come - 2.0).max(0.0) * least_step
                };
            if self.cells(set) > ceiling || !(may_merge_steps || self.fits(set)) {
                continue;
            }
            watch.tick(1 << set.count_ones())?;
            let (cost, split) = self.best_split(set, ceiling);
            self.splits[set] = split;
            self.parts[set] = if self.fits(set) {
                self.formed(set, cost)
            } else {
                let [a, b] = self.halves(set, split);
                let (summed, tensors) = (a.summed + b.summed, a.tensors + b.tensors);
                Part {
                    cost: a.cost + b.cost,
                    shrinkage: a.shrinkage * b.shrinkage,
                    summed,
                    tensors,
                }
            };
            self.costs[set] = self.parts[set].cost;
        }
        Ok(())
    }

    fn halves(&self, set: Set, Split { half, is_raw }: Split) -> [Part; 2] {
        let part = |half: Set, is_raw| if is_raw { Part::RAW } else { self.parts[half] };
        [part(half.into(), is_raw[0]), part(set ^ Set::from(half), is_raw[1])]
    }

    /// The cheapest split of `set` below `ceiling`, or else an infinite cost.
    fn best_split(&self, set: Set, ceiling: f64) -> (f64, Split) {
        let (mut least, mut best_half) = (ceiling, 0);
        let least_step = self.cells(set);
        // Leaving the lowest operand out of one half meets each split once. The next two are
        // varied within a batch, which one comparison mostly rules out by the halves alone.
        let (_, rest) = lowest(set);
        let (second, rest) = lowest(rest);
        let (third, rest) = lowest(rest);
        let varied = second | third;
        // Each view starts at one of the variations, so one index into all four gives a batch.
        let view = |first: Set| &self.costs[first..][..=set ^ varied];
        let views = [view(0), view(second), view(third), view(varied)];
        for batch in subsets(rest) {
            let (others, mut below) = (set ^ varied ^ batch, f64::INFINITY);
            for (near, far) in views.iter().zip(views.iter().rev()) {
                let halves = near[batch] + far[others];
                below = if halves < below { halves } else { below };
            }
            if below + least_step < least {
                for half in subsets(varied).map(|variation| batch | variation) {
                    let cost = self.cost(set, self.parts[half], self.parts[set ^ half]);
                    if cost < least {
                        (least, best_half) = (cost, half);
                    }
                }
            }
        }
        let least = if best_half == 0 { f64::INFINITY } else { least };
        let mut best = (least, Split { half: best_half as u16, is_raw: [false; 2] });
        // A step of an operand's own does not always pay.
        let mut singles = set & self.may_sum_alone;
        while singles != 0 {
            let single;
            (single, singles) = lowest(singles);
            for is_other_raw in [false, (set ^ single).is_power_of_two()] {
                let split = Split { half: single as u16, is_raw: [true, is_other_raw] };
                let [a, b] = self.halves(set, split);
                if self.cost(set, a, b) < best.0 {
                    best = (self.cost(set, a, b), split);
                }
            }
        }
        best
    }

    /// Adds the pairs that make `set`, and returns its tensor.
    fn build(
        &self,
        set: Set,
        is_raw: bool,
        network: &mut Network,
        watch: &mut Watch,
    ) -> Result<usize> {
        if set.is_power_of_two() {
            let operand = set.trailing_zeros() as usize;
            network.sums_alone[operand] = set & self.may_sum_alone != 0 && !is_raw;
            return Ok(operand);
        }
        let Split { half, is_raw } = self.splits[set];
        let first = self.build(half.into(), is_raw[0], network, watch)?;
        let second = self.build(set ^ Set::from(half), is_raw[1], network, watch)?;
        network.join([first, second], watch)
    }
}
