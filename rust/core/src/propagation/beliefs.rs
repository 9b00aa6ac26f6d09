//! Each variable's product of the messages to it.
//!
//! Zeros are counted instead of multiplied in, so that any one message can be divided out again.

use super::compress::{Compressed, VariableGroup};
use super::convergence::Convergence;
use super::tuning::LEAST_PENDING;
use super::weight::Weight;
use crate::support::expansion::CompensatedSum;
use crate::support::wide::Wide;
use crate::{Error, Result, Watch};

/// A product of messages, for one state.
#[derive(Clone, Copy)]
struct Product {
    of_positive: Wide,
    zeros: u64,
}

impl Product {
    const EMPTY: Self = Self { of_positive: Wide::ONE, zeros: 0 };

    #[inline(always)]
    fn value(self) -> Wide {
        if self.zeros == 0 { self.of_positive } else { Wide::ZERO }
    }
}

/// The products of a round that is under way.
pub(super) struct Products {
    wide: Vec<Product>,
    /// Plain messages that are not yet in `wide`.
    pending: Vec<f64>,
}

impl Products {
    pub(super) fn new(graph: &Compressed, watch: &mut Watch) -> Result<Self> {
        let slots = graph.state_count();
        Ok(Self { wide: watch.filled(Product::EMPTY, slots)?, pending: watch.filled(1.0, slots)? })
    }

    /// `message` is positive, at most one, and from a table that is safe in plain floats.
    #[inline(always)]
    pub(super) fn multiply_plain(&mut self, slot: usize, message: f64) {
        let pending = &mut self.pending[slot];
        *pending *= message;
        if *pending < LEAST_PENDING {
            let pending = std::mem::replace(pending, 1.0);
            self.multiply(slot, pending.widened(), 1);
        }
    }

    #[inline(always)]
    pub(super) fn multiply(&mut self, slot: usize, message: Wide, times: u32) {
        let product = &mut self.wide[slot];
        let positive = if message.is_zero() { Wide::ONE } else { message };
        product.zeros += u64::from(times) * u64::from(message.is_zero());
        product.of_positive =
            product.of_positive * if times == 1 { positive } else { positive.pow(times) };
    }
}

/// The products of a finished round, each variable's scaled so that its largest is about one.
pub(super) struct Beliefs {
    wide: Vec<Product>,
    /// The same, with zero for what is too small.
    plain: Vec<f64>,
}

impl Beliefs {
    /// They mean nothing until they [`Self::take`] some products.
    pub(super) fn new(graph: &Compressed, watch: &mut Watch) -> Result<Self> {
        let Products { wide, pending: plain } = Products::new(graph, watch)?;
        Ok(Self { wide, plain })
    }

    /// Leaves `products` empty. A zero in a message is always a true one, so a variable with no
    /// state left proves the evidence impossible.
    pub(super) fn take(
        &mut self,
        products: &mut Products,
        graph: &Compressed,
        watch: &mut Watch,
    ) -> Result<()> {
        for group in &graph.variables {
            watch.tick(4 * group.states().len())?;
            let (wide, plain) = (&mut self.wide[group.states()], &mut self.plain[group.states()]);
            let taken =
                products.wide[group.states()].iter_mut().zip(&mut products.pending[group.states()]);
            let mut exponent = Wide::ZERO.exponent();
            for (belief, (product, pending)) in wide.iter_mut().zip(taken) {
                *belief = std::mem::replace(product, Product::EMPTY);
                belief.of_positive = belief.of_positive.times(std::mem::replace(pending, 1.0));
                exponent = belief.value().exponent().max(exponent);
            }
            if exponent == Wide::ZERO.exponent() {
                return Err(Error::Impossible);
            }
            for (belief, plain) in wide.iter_mut().zip(plain) {
                belief.of_positive = belief.of_positive.shifted(-exponent);
                *plain = belief.value().flushed();
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn plain(&self, slot: usize) -> f64 {
        self.plain[slot]
    }

    /// The product of all but one `message`.
    #[inline(always)]
    pub(super) fn without(&self, slot: usize, message: Wide) -> Wide {
        let Product { of_positive, zeros } = self.wide[slot];
        let quotient = of_positive / if message.is_zero() { Wide::ONE } else { message };
        if zeros > u64::from(message.is_zero()) { Wide::ZERO } else { quotient }
    }

    fn sum(&self, group: &VariableGroup) -> Wide {
        self.plain[group.states()].iter().sum::<f64>().widened()
    }

    pub(super) fn have_moved(
        &self,
        before: &Self,
        convergence: Convergence,
        graph: &Compressed,
    ) -> bool {
        graph.variables.iter().any(|group| {
            let (sum, old_sum) = (self.sum(group), before.sum(group));
            let mut pairs = self.wide[group.states()].iter().zip(&before.wide[group.states()]);
            pairs.any(|(new, old)| {
                convergence.has_moved(new.value() / sum, old.value() / old_sum, Wide::ONE)
            })
        })
    }

    /// For each slot.
    pub(super) fn probabilities(&self, graph: &Compressed) -> Vec<f64> {
        let of_group = |group: &VariableGroup| {
            let sum = self.sum(group);
            self.wide[group.states()].iter().map(move |belief| belief.value().ratio(sum))
        };
        graph.variables.iter().flat_map(of_group).collect()
    }

    /// The variables' part of the Bethe estimate: each entropy, less the times that factors count it.
    pub(super) fn bethe_terms(&self, graph: &Compressed) -> f64 {
        let term = |group: &VariableGroup| {
            let sum: f64 = self.plain[group.states()].iter().sum();
            let shares = self.plain[group.states()].iter().map(|belief| belief / sum);
            let entropy: f64 =
                shares.filter(|&share| share > 0.0).map(|share| -share * libm::log(share)).sum();
            f64::from(group.size) * (1.0 - group.degree) * entropy
        };
        CompensatedSum::of(graph.variables.iter().map(term))
    }
}
