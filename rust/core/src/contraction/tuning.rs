//! Every number that sets the policy of the search for paths, with its reason.
//!
//! *Work* is counted in the units of [`crate::Watch`].

/// The programme over subsets takes a millisecond or two here, and triples with each operand.
pub(super) const MOST_OPTIMAL_OPERANDS: usize = 14;
/// A memory limit rules out many subsets, and makes annealing harder.
pub(super) const MOST_OPTIMAL_UNDER_LIMIT: usize = 16;
/// A small tensor looks for its partner among this many others.
pub(super) const PARTNERS: usize = 12;
/// A sweep tells tensors' sizes apart to this fraction of a bit.
pub(super) const FRONT_STEPS_PER_BIT: f64 = 16.0;
/// Enough sweeps to start along each side of a lattice.
pub(super) const MOST_SWEEPS: usize = 24;
/// Bits of operations that one bit of the largest tensor is worth: half the memory for 1.4%.
pub(super) const WIDTH_WEIGHT: f64 = 0.02;
/// The same for one bit of slices. It is greater, so that nothing is sliced merely to be narrow.
pub(super) const SLICE_WEIGHT: f64 = 0.025;
/// Covers the rounding of a product of lengths, so that a tensor at the limit fits.
pub(super) const ROUNDING: f64 = 1.0 + 1e-11;
/// numpy's einsum has this many letters.
pub(super) const MOST_AXES: usize = 52;
/// A finished tree slices one more index at a time for each of these bits that it is too large.
pub(super) const EXCESS_BITS_PER_SLICE: f64 = 16.0;
/// A step with many operands runs in a plain loop, where two to this power operations take weeks.
pub(super) const HOPELESS_BITS: f64 = 50.0;

/// Relative to the operations of the step that moves.
pub(super) mod temperatures {
    use std::ops::Range;

    /// A tree forgets its shape.
    pub(crate) const HOT: f64 = 3.0;
    /// Its costly steps can take another course, but stay in the same region.
    pub(crate) const WARM: Range<f64> = 0.4..1.4;
    /// It keeps its shape. When warmer, several arms tend to melt into one stem.
    pub(crate) const COOL: f64 = 0.2;
    /// Where every anneal ends.
    pub(crate) const COLD: f64 = 0.04;
}

/// The whole of the work.
pub(super) mod budget {
    /// Work for each operand: a few thousand sweeps.
    pub(crate) const RATE: f64 = 1e6;
    /// A caller who names a heuristic wants speed, and gets about a hundred sweeps.
    pub(crate) const ORDERED_RATE: f64 = 30_000.0;
    /// A cheap contraction gets this rate, and [`WORK_PER_OPERATION`].
    pub(crate) const CHEAP_RATE: f64 = 32_000.0;
    /// Searching should not outlast contracting.
    pub(crate) const WORK_PER_OPERATION: f64 = 0.25;
    /// A memory limit that is this many bits above the first path is taken not to bind.
    pub(crate) const ROOMY_BITS: f64 = 2.0;
    /// Well under a second.
    pub(crate) const MOST_WORK: f64 = 4e8;
    /// Each cycle is this many times the last, so that most work goes into the final one.
    pub(crate) const CYCLE_GROWTH: f64 = 3.0;
    /// The speed is only an estimate, and an anneal that the deadline cuts is wasted.
    pub(crate) const SHARE_OF_TIME_LEFT: f64 = 0.97;
    /// A search ends before its deadline after this work, times the operands squared, in vain.
    pub(crate) const PATIENCE_RATE: f64 = 200_000.0;
    /// Or after this much for each operation, when contracting is cheap.
    pub(crate) const PATIENCE_PER_OPERATION: f64 = 2000.0;
    /// A smaller gain may be rounding.
    pub(crate) const LEAST_GAIN_BITS: f64 = 1e-4;
}

/// Sharing a cycle among attempts.
pub(super) mod rounds {
    use crate::contraction::search::Cycle;
    use crate::contraction::search::Start::*;

    /// For the core. Every kind of start gets a try, and the best few get the rest.
    pub(crate) const EXPLORING: Cycle = Cycle {
        long: &[
            (0.3, &[Order, Melt]),
            (0.3, &[Sweep, Melt, Melt, Melt]),
            (0.28, &[Reheat(0), Reheat(1), Reheat(2), Reheat(0)]),
            (0.12, &[Polish(0), Polish(1)]),
        ],
        short: &[(0.7, &[Order]), (0.3, &[Sweep, Polish(0)])],
    };
    /// For a network that already has a good plan.
    pub(crate) const IMPROVING: Cycle = Cycle {
        long: &[(0.7, &[Reheat(0), Polish(0)]), (0.3, &[Polish(0)])],
        short: &[(1.0, &[Polish(0)])],
    };
    /// A long cycle needs this much work for each operand.
    pub(crate) const LONG_CYCLE_RATE: f64 = 70_000.0;
    /// The plans that are kept.
    pub(crate) const POOL: usize = 3;
    /// After its core, the whole network gets at least this share.
    pub(crate) const WHOLE_SHARE: f64 = 0.08;
    /// Of an attempt from an order, the share for finding that order.
    pub(crate) const ORDER_SHARE: f64 = 0.6;
    /// Of an attempt from a sweep, the most that goes to trying sweeps.
    pub(crate) const SWEEP_SHARE: f64 = 0.5;
}

/// Annealing.
pub(super) mod anneal {
    /// A window's rows of bits then take at most 16 MB.
    pub(crate) const WINDOW_STEPS: usize = 8192;
    /// See [`WINDOW_STEPS`].
    pub(crate) const WINDOW_INDICES: usize = 8192;
    /// Operations are kept below two to this power, which leaves floats room for a molten tree.
    pub(crate) const MOST_BITS: f64 = 300.0;
    /// What an index of length one is taken to weigh, so that tensors do not gather them.
    pub(crate) const UNIT_LENGTH: f64 = 1.2;
    /// A scion walks on until its way has added this multiple of the temperature.
    pub(crate) const REACH: f64 = 20.0;
    /// It also stops after this much work, since one index may be in every tensor.
    pub(crate) const MOST_WALK_WORK: usize = 10_000;
    /// How seldom the scion is not the smallest tensor of its step.
    pub(crate) const OTHER_SCION_ONE_IN: u32 = 4;
    /// More than the places of a usual walk, and few enough to stay in the nearest cache.
    pub(crate) const NOISE_DRAWS: usize = 2048;
    /// At this temperature, a tensor just above the limit counts as much as all operations.
    pub(crate) const STRICT_TEMPERATURE: f64 = 0.095;
    /// That strictness falls with this power of the temperature.
    pub(crate) const STRICTNESS_POWER: f64 = 2.0;
    /// Without slicing it is this much greater, since only the pairing can make tensors fit.
    pub(crate) const UNSLICED_STRICTNESS: f64 = 30.0;
    /// In choosing the best tree met, one that does not fit counts as this much costlier.
    pub(crate) const OVERSIZE_HANDICAP: f64 = 1e6;
    /// Slicing waits for this temperature, since it would fix the shape of a molten tree.
    pub(crate) const SLICING_TEMPERATURE: f64 = 2.0;
    /// The temperature of slicing, in bits of all operations, relative to the pairing's.
    pub(crate) const SLICING_HEAT: f64 = 0.1;
    /// The pairing needs a few sweeps to follow a change of slices.
    pub(crate) const SWEEPS_PER_RESLICING: usize = 3;
    /// Tries at replacing a sliced index each time.
    pub(crate) const SWAPS: usize = 3;
    /// A new index is one of this many best.
    pub(crate) const SLICING_CHOICES: usize = 2;
    /// Steps with a smaller share of the operations do not affect that choice.
    pub(crate) const NEGLIGIBLE_SHARE: f64 = 1e-3;
}
