//! Simulated annealing of any tree that changes by local moves.

use crate::cost::{Aggregate, Cost};
use crate::support::random::Random;
use crate::{Result, Watch};

/// What to minimise, and for how long.
pub(crate) struct Schedule<'a> {
    /// It ranks the trees met. Moves always follow the sum of their tables, which is smoother.
    pub(crate) cost: &'a dyn Cost,
    /// The temperature falls geometrically between these as the work is spent.
    pub(crate) temperatures: [f64; 2],
    /// In the units of [`Watch`].
    pub(crate) work: u64,
}

/// A tree that changes by local moves.
pub(crate) trait Annealed {
    /// The sum of its tables in any unit, and the size of its largest bag.
    fn measure(&self) -> (f64, u32);

    /// Remembers the tree as it is.
    fn keep(&mut self);

    /// Proposes about one move for each node, and makes those that `metropolis` accepts.
    fn sweep(
        &mut self,
        metropolis: Metropolis,
        random: &mut Random,
        watch: &mut Watch,
    ) -> Result<()>;
}

/// The rule by which moves are accepted during one sweep.
pub(crate) struct Metropolis {
    /// Relative to the cost of the tables that a move changes.
    pub(crate) temperature: f64,
    total: f64,
}

impl Metropolis {
    /// Whether to make a move that adds `increase` where tables are of size `local`. `draw` is from
    /// the exponential distribution. The scale lies between the local one and the whole, so that
    /// small tables stay loose, but not molten.
    #[inline(always)]
    pub(crate) fn accepts(&mut self, increase: f64, local: f64, draw: f64) -> bool {
        let slack = self.temperature * draw;
        if increase * increase.abs() > slack * slack * local * self.total.abs() {
            return false;
        }
        self.total += increase;
        true
    }
}

/// Anneals `tree`, which is told to keep the best state met, the first included.
pub(crate) fn cool(
    tree: &mut impl Annealed,
    schedule: &Schedule,
    random: &mut Random,
    watch: &mut Watch,
) -> Result<()> {
    let ([hot, cold], start) = (schedule.temperatures, watch.spent());
    let mut best = (f64::INFINITY, f64::INFINITY);
    loop {
        let (total, largest) = tree.measure();
        let rank = match schedule.cost.aggregate() {
            Aggregate::Sum => (0.0, total),
            Aggregate::Max => (schedule.cost.of_bag(largest as usize, total), total),
        };
        if rank <= best {
            best = rank;
            tree.keep();
        }
        let spent = watch.spent() - start;
        if spent >= schedule.work {
            return Ok(());
        }
        let temperature = hot * libm::pow(cold / hot, spent as f64 / schedule.work as f64);
        tree.sweep(Metropolis { temperature, total }, random, watch)?;
    }
}
