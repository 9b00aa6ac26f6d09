//! The default method: min-fill, then the best of several criteria with random ties.

use super::{Best, Method, Options, run};
use crate::eliminate::criteria::WeightedMinFill;
use crate::{Result, Watch};

pub fn search(best: &Best, options: &Options, watch: &mut Watch) -> Result<()> {
    run(Method::MinFill, best, &Options { seed: None, restarts: 1, ..*options }, watch)?;
    let problem = best.problem();
    let methods: &[_] =
        if problem.states.uniform().is_none() && WeightedMinFill::new(problem.states).is_ok() {
            &[Method::WeightedMinFill, Method::MinFill, Method::MinWeight]
        } else {
            &[Method::MinFill, Method::MinWidth]
        };
    let restarts = options.restarts.max((50_000 / (1 + problem.graph.edge_count())).clamp(1, 16));
    for round in 0.. {
        let options = Options {
            seed: Some(options.seed.unwrap_or(0).wrapping_add(round)),
            restarts,
            ..*options
        };
        methods.iter().try_for_each(|&method| run(method, best, &options, watch))?;
        if options.deadline.is_none_or(|deadline| std::time::Instant::now() >= deadline) {
            break;
        }
    }
    Ok(())
}
