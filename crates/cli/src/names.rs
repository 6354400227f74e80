//! `--net-names`

use anyhow::{Result, ensure};
use blockroute::Problem;

use crate::input::Input;

#[derive(clap::Args)]
pub struct Names {
    /// In the picture of a grid, write each net's id on its wire, unless it has a `text`
    #[arg(long, help_heading = None)]
    net_names: bool,
}

impl Names {
    pub fn check(&self, input: &Input, has_picture: bool) -> Result<()> {
        ensure!(
            !self.net_names || matches!(input, Input::Grid) && has_picture,
            "--net-names is for the picture of a grid"
        );
        Ok(())
    }

    pub fn put_on(&self, mut problem: Problem) -> Problem {
        for net in problem.nets.iter_mut().filter(|_| self.net_names) {
            net.text.get_or_insert_with(|| net.id.clone());
        }
        problem
    }
}
