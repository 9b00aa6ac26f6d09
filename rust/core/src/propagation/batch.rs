//! The factors' side of a round. Factors of one shape are worked on side by side, one in each lane.

use rustc_hash::FxHashMap;

use super::beliefs::{Beliefs, Products};
use super::compress::{Compressed, FactorGroup};
use super::convergence::Convergence;
use super::damping::Damping;
use super::kernel::Kernel;
use super::lanes::{Lanes, WideLanes};
use super::tuning::{LANES, PLAIN_BITS};
use super::weight::Weight;
use crate::support::bits::vectorised;
use crate::support::expansion::CompensatedSum;
use crate::{Error, Result, Watch};

/// What all batches share during one round.
pub(super) struct Round<'a> {
    pub beliefs: &'a Beliefs,
    /// Of the new messages.
    pub products: &'a mut Products,
    pub damping: Damping,
    pub convergence: Convergence,
    /// Whether some message has changed by more than the tolerance.
    pub has_moved: bool,
}

/// Groups of factors, with their messages.
pub(super) trait Batch {
    /// Multiplies its messages as they are into the variables' products.
    fn multiply_into(&self, products: &mut Products, watch: &mut Watch) -> Result<()>;

    /// Replaces its messages, and multiplies the new ones into the round's products.
    fn send(&mut self, round: &mut Round, watch: &mut Watch) -> Result<()>;

    /// Its part of the Bethe estimate: for each factor, the mean under its belief of the logarithm
    /// of its table over that belief.
    fn bethe_terms(&mut self, beliefs: &Beliefs, watch: &mut Watch) -> Result<f64>;
}

/// What the factors of a batch have in common.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Kind {
    shape: Vec<usize>,
    positions: Vec<u32>,
    /// Whether plain floats are safe.
    is_plain: bool,
    /// Whether every variable hears each message once.
    is_ground: bool,
}

/// All groups of factors, with uniform messages.
pub(super) fn batches(graph: &Compressed, watch: &mut Watch) -> Result<Vec<Box<dyn Batch>>> {
    let (mut kinds, mut numbers) = (Vec::<(Kind, Vec<_>)>::new(), FxHashMap::default());
    let (mut kind, mut number) = (Kind::default(), 0);
    for &group in &graph.factors {
        let summary = graph.model.summary(group.factor as usize);
        let [_, largest] = summary.sizes;
        if largest == 0.0 {
            return Err(Error::Impossible);
        }
        kind.shape.clear();
        kind.shape.extend(graph.scope(group).map(|variables| variables.states().len()));
        kind.positions.clear();
        kind.positions.extend(graph.positions(group));
        let range_bits = 1 + largest.widened().exponent() - summary.least.widened().exponent();
        kind.is_plain = range_bits as f64 * (kind.shape.len() as f64) < PLAIN_BITS;
        kind.is_ground = graph.multiplicities(group).all(|times| times == 1);
        watch.tick(50)?;
        if kinds.get(number).is_none_or(|(latest, _)| *latest != kind) {
            number = *numbers.entry(kind.clone()).or_insert(kinds.len());
            kinds.extend((number == kinds.len()).then(|| (kind.clone(), Vec::new())));
        }
        kinds[number].1.push(group);
    }
    let mut batches = Vec::new();
    for (kind, groups) in &kinds {
        let (abreast, rest) = groups.split_at(groups.len() / LANES * LANES);
        let builders = match kind.is_plain {
            true => [Blocks::<[f64; LANES], LANES>::boxed, Blocks::<[f64; 1], 1>::boxed],
            false => [Blocks::<WideLanes<LANES>, LANES>::boxed, Blocks::<WideLanes<1>, 1>::boxed],
        };
        for (build, groups) in
            builders.iter().zip([abreast, rest]).filter(|(_, groups)| !groups.is_empty())
        {
            batches.push(build(graph, kind, groups, watch)?);
        }
    }
    Ok(batches)
}

/// Factors of one kind in blocks of `L`. Each array has every block's part in turn.
struct Blocks<V, const L: usize> {
    kind: Kind,
    /// The cells of one table, and the states of all its axes.
    cells: usize,
    states: usize,
    /// Each table over its largest cell.
    tables: Vec<V>,
    /// To each axis in turn. Each sums to one.
    messages: Vec<V>,
    /// For each axis.
    first_slots: Vec<[u32; L]>,
    multiplicities: Vec<[u32; L]>,
    /// Of each block's groups.
    sizes: Vec<[u32; L]>,
    /// The logarithm of the product of all factors' largest cells.
    log_scale: CompensatedSum,
}

impl<V: Lanes<L>, const L: usize> Blocks<V, L> {
    fn boxed(
        graph: &Compressed,
        kind: &Kind,
        groups: &[FactorGroup],
        watch: &mut Watch,
    ) -> Result<Box<dyn Batch>> {
        let (blocks, arity) = (groups.len() / L, kind.shape.len());
        let (cells, states) = (kind.shape.iter().product(), kind.shape.iter().sum());
        let mut batch = Self {
            kind: kind.clone(),
            cells,
            states,
            tables: watch.filled(V::ZERO, blocks * cells)?,
            messages: watch.filled(V::ZERO, blocks * states)?,
            first_slots: watch.filled([0; L], blocks * arity)?,
            multiplicities: watch.filled([0; L], blocks * arity)?,
            sizes: watch.filled([0; L], blocks)?,
            log_scale: CompensatedSum::default(),
        };
        let uniform = kind
            .shape
            .iter()
            .flat_map(|&range| std::iter::repeat_n(Weight::quotient(1.0, range as f64), range));
        batch
            .messages
            .iter_mut()
            .zip(uniform.cycle())
            .for_each(|(lanes, share)| *lanes = V::from_fn(|_| share));
        for (number, &group) in groups.iter().enumerate() {
            watch.tick(50 + 2 * cells)?;
            let (block, lane) = (number / L, number % L);
            let [_, largest] = graph.model.summary(group.factor as usize).sizes;
            for (lanes, &cell) in batch.tables[block * cells..]
                .iter_mut()
                .zip(graph.model.table(group.factor as usize))
            {
                lanes.set(lane, Weight::quotient(cell, largest));
            }
            for (axis, (variables, times)) in
                (block * arity..).zip(graph.scope(group).zip(graph.multiplicities(group)))
            {
                batch.first_slots[axis][lane] = variables.first_slot;
                batch.multiplicities[axis][lane] = times;
            }
            batch.sizes[block][lane] = group.size;
            batch.log_scale.add(f64::from(group.size) * libm::log(largest));
        }
        Ok(Box::new((batch, Kernel::new(&kind.shape)?)))
    }

    /// Leaves in `kernel` what the block's variables tell it, and sums each table with that.
    #[inline(always)]
    fn listen(
        &self,
        block: usize,
        beliefs: &Beliefs,
        kernel: &mut Kernel<V, L>,
        watch: &mut Watch,
    ) -> Result<V> {
        let (shape, messages) = (&self.kind.shape, &self.messages[block * self.states..]);
        let mut entries = kernel.incoming.iter_mut().zip(messages);
        for (&range, first_slots) in shape.iter().zip(&self.first_slots[block * shape.len()..]) {
            for (state, (incoming, message)) in (0..range).zip(&mut entries) {
                *incoming = V::from_fn(
                    #[inline(always)]
                    |lane| {
                        Weight::cavity(
                            beliefs,
                            first_slots[lane] as usize + state,
                            message.get(lane),
                        )
                    },
                );
            }
        }
        kernel.contract(shape, &self.tables[block * self.cells..][..self.cells], watch)
    }

    /// Takes the block's new messages from `kernel`.
    #[inline(always)]
    fn update(&mut self, block: usize, kernel: &mut Kernel<V, L>, round: &mut Round) {
        let (Kind { shape, positions, .. }, mut start) = (&self.kind, 0);
        let messages = &mut self.messages[block * self.states..][..self.states];
        let mut has_moved = [false; L];
        for (axis, &range) in shape.iter().enumerate() {
            let leader = positions[axis] as usize;
            if leader != axis {
                // Rounding must not tell apart the axes of one position.
                let from: usize = shape[..leader].iter().sum();
                messages.copy_within(from..from + range, start);
            } else {
                let (new, old) = (
                    &mut kernel.outgoing[start..start + range],
                    &mut messages[start..start + range],
                );
                let mut sum = V::ZERO;
                for (new, old) in new.iter_mut().zip(old.iter()) {
                    *new = round.damping.mix(*new, *old);
                    sum = sum.plus(new);
                }
                let scale = sum.each(Weight::reciprocal);
                for ((new, old), cavity) in new.iter().zip(old).zip(&kernel.incoming[start..]) {
                    let message = new.times(&scale).each(Weight::floored);
                    for (lane, has_moved) in has_moved.iter_mut().enumerate() {
                        *has_moved |= round.convergence.has_moved(
                            message.get(lane),
                            old.get(lane),
                            cavity.get(lane),
                        );
                    }
                    *old = message;
                }
            }
            start += range;
        }
        round.has_moved |= has_moved != [false; L];
    }

    /// Multiplies the block's messages into `products`.
    #[inline(always)]
    fn tell(&self, block: usize, products: &mut Products) {
        let (shape, mut messages) = (&self.kind.shape, self.messages[block * self.states..].iter());
        for (axis, &range) in (block * shape.len()..).zip(shape) {
            let first_slots = self.first_slots[axis];
            for (state, message) in (0..range).zip(&mut messages) {
                for (lane, &first_slot) in first_slots.iter().enumerate() {
                    let slot = first_slot as usize + state;
                    if self.kind.is_ground {
                        message.get(lane).multiply_into(products, slot);
                    } else {
                        products.multiply(
                            slot,
                            message.get(lane).widened(),
                            self.multiplicities[axis][lane],
                        );
                    }
                }
            }
        }
    }
}

impl<V: Lanes<L>, const L: usize> Batch for (Blocks<V, L>, Kernel<V, L>) {
    fn multiply_into(&self, products: &mut Products, watch: &mut Watch) -> Result<()> {
        let (blocks, _) = self;
        (0..blocks.sizes.len()).try_for_each(|block| {
            blocks.tell(block, products);
            watch.tick(2 * L * blocks.states)
        })
    }

    fn send(&mut self, round: &mut Round, watch: &mut Watch) -> Result<()> {
        let (blocks, kernel) = self;
        vectorised(
            #[inline(always)]
            || {
                for block in 0..blocks.sizes.len() {
                    watch.tick(4 * blocks.cells + 2 * L * blocks.states)?;
                    blocks.listen(block, round.beliefs, kernel, watch)?;
                    blocks.update(block, kernel, round);
                    blocks.tell(block, round.products);
                }
                Ok(())
            },
        )
    }

    fn bethe_terms(&mut self, beliefs: &Beliefs, watch: &mut Watch) -> Result<f64> {
        let (blocks, kernel) = self;
        let mut total = blocks.log_scale;
        for (block, sizes) in blocks.sizes.iter().enumerate() {
            watch.tick(L * (20 + blocks.cells))?;
            let sums = blocks.listen(block, beliefs, kernel, watch)?;
            for (lane, &size) in sizes.iter().enumerate() {
                let sum = sums.get(lane).widened();
                if sum.is_zero() {
                    return Err(Error::Impossible);
                }
                // The belief is the table times the cavities, over their sum.
                let mut term = sum.ln();
                for (incoming, outgoing) in kernel.incoming.iter().zip(&kernel.outgoing) {
                    let cavity = incoming.get(lane).widened();
                    let share = (cavity * outgoing.get(lane).widened()).ratio(sum);
                    term -= if share > 0.0 { share * cavity.ln() } else { 0.0 };
                }
                total.add(f64::from(size) * term);
            }
        }
        Ok(total.value())
    }
}
