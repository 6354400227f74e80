//! The entry point for checking anyone's routing.

use crate::model::{Error, Problem, Routing};
use crate::solve::validated_board;
use crate::verify::{Report, Rule, Violation, recount};

/// Checks a routing against every hard rule of its problem, and recounts its summary.
///
/// # Errors
///
/// Only if the problem is invalid. An illegal routing gives a [`Report`] with violations.
///
/// ```
/// use blockroute::{Net, Problem, Route, Routing, Rule, Terminal, verify};
///
/// let mut problem = Problem::new(5, 5);
/// problem.nets.push(Net::new("a", [Terminal::pin(0, 0), Terminal::pin(3, 0)]));
/// let mut routing = Routing::default();
/// routing.routes.push(Route::new("a", vec![vec![[0, 0, 0], [2, 0, 0]]]));
///
/// let report = verify(&problem, &routing)?;
/// assert_eq!(report.violations[0].rule, Rule::Terminal);
/// # Ok::<(), blockroute::Error>(())
/// ```
pub fn verify(problem: &Problem, routing: &Routing) -> Result<Report, Error> {
    validated_board(problem)?;
    let mut report = recount(problem, routing);
    let claims =
        routing.summary.map_or(routing.partial_summary, |given| given.counts().map(|(_, n)| Some(n)));
    // The counts of illegal wires mean little, and would bury the cause.
    if report.is_legal() {
        for ((count, counted), claim) in report.summary.counts().into_iter().zip(claims) {
            if let Some(claimed) = claim.filter(|&claimed| claimed != counted) {
                let rule = Rule::Summary { count, claimed, counted };
                report.violations.push(Violation { rule, net: None, cell: None, other: None });
            }
        }
    }
    Ok(report)
}
