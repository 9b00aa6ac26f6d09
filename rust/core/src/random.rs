//! Seeded randomness that is the same on every platform.

use rand::SeedableRng;

pub type Random = rand::rngs::Xoshiro256PlusPlus;

/// Independent stream number `index` of `seed`, so a task draws the same numbers on any thread.
pub fn stream(seed: u64, index: u64) -> Random {
    use rand::Rng;
    Random::seed_from_u64(Random::seed_from_u64(seed).next_u64().wrapping_add(index))
}
