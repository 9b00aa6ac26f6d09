//! The one error type of the crate.

/// Why a call gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// An argument is wrong.
    #[error("{0}")]
    Invalid(String),
    /// A file is wrong.
    #[error("line {line}: {cause}")]
    Format {
        /// Counts from 1.
        line: usize,
        /// What is wrong there, without the line.
        cause: String,
    },
    /// The job is past a stated limit, or past the memory at hand.
    #[error("{0}")]
    TooLarge(String),
    /// The evidence has probability zero.
    #[error("the evidence has probability zero")]
    Impossible,
    /// Exact inference would take more work than its limit.
    #[error("exact inference would take about {operations:.0e} operations")]
    Intractable {
        /// An estimate.
        operations: f64,
        /// The variables most to blame, worst first.
        culprits: Vec<u32>,
        /// Whether some of the work comes from fitting in memory.
        is_conditioned: bool,
    },
    /// A table spans more than floats do. The engine catches this and widens its cells.
    #[error("out of the range of floats")]
    OutOfRange,
    /// Signed tables cancel beyond the precision in use. The engine catches this while it has more.
    #[error("the signed tables cancel so far that the result would not be accurate")]
    Inaccurate,
    /// The caller's poll asked to stop, or one of its callbacks failed.
    #[error("interrupted")]
    Interrupted,
    /// The time or work allowed has run out. Searches catch this and keep their best.
    #[error("out of time")]
    Exhausted,
}

/// What every call of the crate that can fail returns.
pub type Result<T> = std::result::Result<T, Error>;

/// Looks `name` up among `choices`, or says which names there are.
pub(crate) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    let found = choices.iter().find(|(known, _)| *known == name);
    found.map(|&(_, choice)| choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(known, _)| known).collect();
        Error::Invalid(format!("unknown {what} {name:?}; choose from {}", names.join(", ")))
    })
}
