//! Every number that sets the search's policy, with its reason.
//!
//! None of them affects whether a result is valid or a proof is sound. *Work* is counted in the
//! units of [`crate::Watch`], a nanosecond or two each. A graph's *size* is its vertices and edges.

/// A clique's share of the width, per vertex: so steep that a sum mostly counts the largest.
pub(crate) const WIDTH_BITS_PER_VERTEX: f64 = 3.0;

/// What heuristics take a one-state vertex to weigh. At zero, cliques would gather them unchecked.
pub(crate) const ONE_STATE_BITS: f64 = 0.35;

/// When threads pay.
pub(crate) mod threads {
    /// Starting a thread costs about a tenth of this much work.
    pub(crate) const LEAST_WORK: usize = 400_000;
    /// Roughly the work of one greedy run, for each unit of size.
    pub(crate) const GREEDY_WORK_PER_SIZE: usize = 100;
}

/// The whole of a search's work, and its rounds.
pub(crate) mod budget {
    /// Work for each unit of size on the smallest graphs: a few dozen greedy runs.
    pub(crate) const BASE_RATE: u64 = 3600;
    /// The rate grows with the size, since larger graphs leave more to gain.
    pub(crate) const RATE_GROWTH: u64 = 4;
    /// The rate stops growing here, to stay quicker than one min-fill in Python.
    pub(crate) const MOST_RATE: u64 = 9000;
    /// Past this much work the caller notices the wait, and the rate falls to [`LARGE_RATE`].
    pub(crate) const NOTICEABLE: u64 = 120_000_000;
    /// About five greedy runs.
    pub(crate) const LARGE_RATE: u64 = 500;
    /// Large tables get this much for each cell: a small share of one query on them.
    pub(crate) const WORK_PER_CELL: f64 = 0.1;
    /// That multiplies the work by at most this.
    pub(crate) const MOST_BOOST: u64 = 3;
    /// The boost alone never takes a call past a third of a second or so.
    pub(crate) const MOST_BOOSTED: u64 = 300_000_000;
    /// A search has stopped paying unless it gains this many bits, or 13%, now and then.
    pub(crate) const WORTHWHILE_BITS: f64 = 0.2;
    /// After such a gain it may go on to this multiple of its work so far.
    pub(crate) const PATIENCE: u64 = 3;
    /// That multiplies the work by at most this.
    pub(crate) const MOST_EXTENSION: u64 = 8;
    /// It never takes a call past about two seconds.
    pub(crate) const MOST_EXTENDED: u64 = 2_000_000_000;
    /// Small tables still get this rate, which usually proves them optimal.
    pub(crate) const SMALL_TABLE_RATE: u64 = 1000;
    /// They also get two to this power units for each cell: the price of a few dozen queries.
    pub(crate) const BITS_PER_CELL: f64 = 6.0;
    /// Even the smallest problem gets the fraction of a millisecond that usually proves it.
    pub(crate) const LEAST: u64 = 500_000;
    /// Later rounds build on earlier ones, so the default work makes about this many.
    pub(crate) const ROUNDS: u64 = 4;
    /// The first round is at most this base and rate, so that improvements show early.
    pub(crate) const FIRST_ROUND: [u64; 2] = [10_000_000, 50];
    /// A round with a lower rate would not pay for its bookkeeping.
    pub(crate) const LEAST_ROUND_RATE: u64 = 400;
    /// On large graphs, this base and rate are enough for that.
    pub(crate) const LEAST_LARGE_ROUND: [u64; 2] = [2_000_000, 20];
    /// Each round is larger by one part in this many, so a longer search anneals more slowly.
    pub(crate) const ROUND_GROWTH: u64 = 10;
    /// A round takes at most this share of the time left, since its speed is only an estimate.
    pub(crate) const SHARE_OF_TIME_LEFT: f64 = 0.5;
}

/// Work on proofs.
pub(crate) mod proof {
    /// For each unit spent on search, when the caller wants a proof.
    pub(crate) const RATIO_WHEN_ASKED: f64 = 4.0;
    /// The same by default: enough for easy atoms, and cheap where it fails.
    pub(crate) const RATIO: f64 = 0.1;
    /// Up to this many vertices, a proof is often quicker than a search, and goes first.
    pub(crate) const SMALL_ATOM: usize = 24;
    /// That first proof gets this many times the least work of an attempt.
    pub(crate) const FIRST_ATTEMPTS: u64 = 8;
    /// All first proofs together get at most this many rounds' work.
    pub(crate) const FIRST_ROUNDS: u64 = 4;
    /// A proof may have to start afresh, so it waits for this multiple of its last allowance.
    pub(crate) const RETRY_GROWTH: u64 = 3;
    /// The work of trying all orders of about eight vertices, which is always allowed.
    pub(crate) const FEW_ORDERS: u64 = 200_000;
    /// Each minor is larger by one part in this many, which makes it a few times dearer to decide.
    pub(crate) const MINOR_GROWTH: usize = 8;
    /// Reduction ends after this many greedy orders in a row show no safe separator: one of each kind.
    pub(crate) const FRUITLESS_ORDERS: usize = 2;
    /// Tries at contracting a subtree into a clique, since one path may block another by chance.
    pub(crate) const CONTRACTION_TRIES: usize = 2;
    /// A sieve's leaf splits at this many sets. Scanning them costs about as much as a few forks.
    pub(crate) const SIEVE_LEAF: usize = 64;
}

/// Sharing a round among atoms and attempts.
pub(crate) mod rounds {
    /// Below this much work for each vertex, an attempt would be all overhead.
    pub(crate) const LEAST_WORK_PER_VERTEX: u64 = 3000;
    /// An atom that is owed one part in this many of a round plays, however large it is.
    pub(crate) const LARGE_SHARE: u64 = 4;
    /// Attempts at each subproblem in a round: the fewest that recombination can mix.
    pub(crate) const ATTEMPTS: usize = 2;
    /// Windows only refine an atom's shape, so a *survey* first tries every start on the whole. It
    /// comes once the atom has had one part in this many of an attempt's least work.
    pub(crate) const SURVEY_DISCOUNT: u64 = 2;
    /// After the survey, sweeps and dissections gain little, so each is only this share of the
    /// fresh starts. Shares that follow a search's own gains do no better.
    pub(crate) const GEOMETRIC_CHANCE: f64 = 0.1;
    /// How often the first attempt takes a fresh start, instead of reheating the incumbent.
    pub(crate) const FIRST_FRESH_CHANCE: f64 = 0.7;
    /// How often every second attempt takes a fresh start, instead of reheating the incumbent.
    pub(crate) const FRESH_CHANCE: f64 = 0.4;
    /// An attempt is dropped at this multiple of its work, plus [`OVERRUN_ATTEMPTS`].
    pub(crate) const OVERRUN: u64 = 3;
    /// Least works that an attempt may add, since one start and one minimalisation are unavoidable.
    pub(crate) const OVERRUN_ATTEMPTS: u64 = 8;
    /// A clique this many bits below the costliest still has a share that is not zero.
    pub(crate) const SHARE_RANGE_BITS: f64 = 200.0;
    /// Recombination starts afresh once it holds this many orders' worth of choices.
    pub(crate) const POOL_ORDERS: usize = 24;
}

/// Choosing windows.
pub(crate) mod windows {
    use std::ops::Range;

    /// With fewer vertices a window has too few orders to be worth cutting.
    pub(crate) const SMALLEST: f64 = 24.0;
    /// It also holds this many largest cliques, so that it is not all boundary.
    pub(crate) const SMALLEST_IN_CLIQUES: f64 = 2.0;
    /// Sizes lie on a logarithmic scale from the smallest (0) to the atom (1 and more).
    pub(crate) const SIZE_EXPONENT: Range<f64> = 0.1..1.1;
    /// Cutting and splicing double the least work of an attempt.
    pub(crate) const LEAST_WORK_PER_VERTEX: u64 = 2 * super::rounds::LEAST_WORK_PER_VERTEX;
    /// Noise on the cliques' shares, so that the cuts fall elsewhere each time.
    pub(crate) const NOISE_BITS: Range<f64> = 0.0..6.0;
}

/// Annealing. A temperature is relative to the geometric mean of a move's tables and the total.
pub(crate) mod anneal {
    use std::ops::Range;

    /// Beyond this, rows of bits are too long for a rotation to be cheap.
    pub(crate) const MOST_VERTICES: usize = 8192;
    /// A vertex keeps rising, or sinking, for up to this many rotations. Rotations within a clique
    /// cost nothing, and single ones would cross a large clique only by a random walk.
    pub(crate) const LONGEST_RUN: usize = 12;
    /// The share of an attempt that goes to its start. No one split suits all graphs.
    pub(crate) const START_SHARE: Range<f64> = 0.2..0.8;
    /// The incumbent must be shaken out of its local optimum.
    pub(crate) const REHEAT: f64 = 0.15;
    /// A fresh start is already somewhere else, and its shape should survive.
    pub(crate) const FRESH_HEAT: f64 = 0.05;
    /// The best temperature differs from graph to graph, so it is drawn within these bits.
    pub(crate) const HEAT_SPREAD_BITS: Range<f64> = -1.5..1.5;
    /// Here hardly any worsening move is taken.
    pub(crate) const COLD: f64 = 0.005;
}

/// Fresh starts. Each run draws from these lists, since each entry wins on some family.
pub(crate) mod starts {
    use std::ops::Range;

    /// One in this many sources is any vertex; the others are outlying, where fronts start small.
    pub(crate) const ANY_SOURCE: u32 = 4;

    /// One in this many greedy runs ignores state counts, which mislead where they vary little.
    pub(crate) const UNWEIGHTED: u32 = 4;
    /// Logarithms become whole weights at this many steps for each bit.
    pub(crate) const WEIGHT_STEPS_PER_BIT: f64 = 8.0;
    /// Counts are capped here as weights, so that sums of their products cannot overflow.
    pub(crate) const MOST_WEIGHT: u64 = 1 << 20;
    /// From the whole fill (0) to the fill for each neighbour (1).
    pub(crate) const AVERAGING: [f32; 3] = [0.0, 0.2, 1.0];
    /// How much the neighbours' weight counts beside the fill.
    pub(crate) const MASS: [f32; 4] = [0.0, 0.0, 0.05, 1.0];
    /// The most by which a vertex's score is inflated at random.
    pub(crate) const NOISE: [f32; 4] = [0.0, 0.1, 0.3, 1.0];

    /// The highest degree that a sweep eliminates early: none, or as on hexagonal, square and
    /// triangular lattices.
    pub(crate) const EARLY_DEGREES: [usize; 4] = [0, 3, 4, 6];
    /// Passes that smooth the distances from the source: none, local, or nearly global.
    pub(crate) const SMOOTHING: [usize; 3] = [0, 4, 30];
    /// Weights on a sweep's front are whole numbers at this many steps for each bit.
    pub(crate) const FRONT_STEPS_PER_BIT: f64 = 256.0;
    /// The pull of one unit of distance in those steps: from breaking ties to deciding alone.
    pub(crate) const PULLS: [f32; 4] = [4.0, 64.0, 256.0, 4096.0];

    /// Dissection leaves sides of up to this many vertices to greedy elimination.
    pub(crate) const SMALLEST_SIDE: usize = 16;
    /// Deeper separators are too small to matter.
    pub(crate) const MOST_LEVELS: u32 = 7;
    /// Capacities are whole numbers at this many for each bit. Finer ones cost more augmenting.
    pub(crate) const CAPACITY_PER_BIT: f64 = 2.0;
    /// A cut counts fully once its smaller side has one part in this many of the vertices.
    pub(crate) const BALANCE: Range<usize> = 2..6;
    /// Pairs of ends for each separator. More starts do better than more pairs.
    pub(crate) const PAIRS: usize = 2;
}

/// Keeping a time limit.
pub(crate) mod punctual {
    /// A first order may take this much work whatever the limit: a few milliseconds, in which
    /// graphs of hundreds of vertices get the method that was asked for.
    pub(crate) const ASSURED_WORK: u64 = 3_000_000;
}

/// The search on large graphs.
pub(crate) mod large {
    use std::ops::Range;

    /// Below this, the ordinary search can afford its passes over the whole.
    pub(crate) const LEAST_VERTICES: usize = 20_000;
    /// With smaller cliques the cost is spread over the whole tree, and has no top to work on.
    pub(crate) const LEAST_CLIQUE: usize = 32;
    /// Smaller cliques are peeled off for good. Peeling more makes the cuts of the rest larger.
    pub(crate) const CORE_CLIQUE: usize = 8;
    /// Min-fill on the whole is worth its time only under a limit of this many min-width runs.
    pub(crate) const MIN_FILL_RUNS: u32 = 50;
    /// Min-fill seldom gets below this share of min-width's largest clique.
    pub(crate) const MIN_FILL_REACH: f64 = 0.65;
    /// Without a time limit, the work in all is this and [`RATE`] for each unit of size.
    pub(crate) const BASE_WORK: u64 = 200_000_000;
    /// About five greedy runs.
    pub(crate) const RATE: u64 = 500;
    /// Each cycle is this many times the last, so that most work goes into the final one.
    pub(crate) const CYCLE_GROWTH: u64 = 3;
    /// The share of a cycle that goes to regions. It halves each time that they gain nothing.
    pub(crate) const DISSECTION_SHARE: f64 = 0.6;
    /// The search stops this many times the scoring of the whole graph before its deadline.
    pub(crate) const HANDOVER_MARGIN: f64 = 1.5;

    /// A torso has one of these multiples of the largest clique as vertices.
    pub(crate) const TORSO_CLIQUES: [usize; 3] = [6, 15, 40];
    /// Work for each vertex of a torso: a few rounds.
    pub(crate) const TORSO_RATE: u64 = 50_000;
    /// A torso gets at least this multiple of the work of cutting it out.
    pub(crate) const TORSO_WORK_PER_CUTTING: u64 = 10;

    /// Sizes of region, from a whole component down to the costliest clique's own subtree.
    pub(crate) const REGION_SCALES: usize = 4;
    /// A cell of up to this multiple of the largest clique keeps the order that it had.
    pub(crate) const LEAF_CLIQUES: usize = 2;
    /// The shares of a cell that are sources, and sinks, for each cut in turn.
    pub(crate) const TERMINAL_SHARES: [f64; 4] = [0.1, 0.22, 0.33, 0.43];
    /// A cut's size is divided by this power of its smaller side. No one power suits all graphs.
    pub(crate) const EVENNESS: Range<f64> = 0.5..1.0;
    /// How much halving the boundary counts, beside halving the vertices.
    pub(crate) const BOUNDARY_WEIGHT: Range<f64> = 0.3..0.9;
    /// Vertices far from each other, between which a cell that matters is cut.
    pub(crate) const LANDMARKS: usize = 5;
    /// The pairs of them that are tried after the first.
    pub(crate) const PAIRS: [[usize; 2]; 4] = [[1, 2], [3, 4], [2, 3], [4, 1]];
    /// A cell matters if it has one part in this many of the region, since all below inherit its cut.
    pub(crate) const LARGE_CELL_ONE_IN: usize = 16;
    /// It also matters if its clique has this share of the largest so far.
    pub(crate) const NEAR_WIDEST: f64 = 0.75;
    /// From this many vertices, a cell's cuts are worth a thread each.
    pub(crate) const LEAST_THREADED_CELL: usize = 4000;
}
