//! Every number that sets the policy of belief propagation, with its reason.

/// The relative error that one message may carry from rounding alone.
pub(super) const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// By default, damping starts after this many rounds. Most runs that settle without it have by then.
pub(super) const UNDAMPED_ROUNDS: u64 = 60;
/// From then on too, a probability below this that only falls counts as settled.
pub(super) const FADED: f64 = 1e-20;
/// The damping from then on.
pub(super) const DEFAULT_DAMPING: f64 = 0.5;
/// Damping is a fraction with this many binary digits, each of which costs a square root.
pub(super) const DAMPING_DIGITS: u32 = 8;

/// Factors of one shape that are worked on side by side: one AVX-512 register of floats.
pub(super) const LANES: usize = 8;
/// A positive table runs in plain floats if its range in bits, times its arity, is below this.
/// Then nothing overflows, and what underflows is hundreds of bits too small to count.
pub(super) const PLAIN_BITS: f64 = 400.0;
/// A running product is folded into a wide one below this, so one more message cannot underflow it.
pub(super) const LEAST_PENDING: f64 = 1e-150;
/// Around zeros a message can square itself each round. It stops at two to this power, which
/// billions of messages can be multiplied by without overflowing an exponent.
pub(super) const LEAST_EXPONENT: i64 = -(1 << 28);

/// Lifting pays only if the groups can be fewer than this share of the variables.
pub(super) const MOST_GROUP_SHARE: f64 = 0.5;
/// The sieve stops once a pass multiplies its colours by less than this.
pub(super) const SIEVE_GROWTH: usize = 2;
/// Smaller models are always lifted, since that costs microseconds.
pub(super) const LEAST_SIEVED_FACTORS: usize = 100;
