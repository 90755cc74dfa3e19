//! `mir-lsp cfg`: a function's control-flow graph.

use std::path::PathBuf;
use std::process::ExitCode;

use super::flags::TargetFlags;
use super::input::Input;
use super::output;
use crate::base::{did_you_mean, nearest};
use crate::ide::cfg;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A MIR file or a log, or - for standard input
    file: PathBuf,
    /// Print only this function's graph, rather than one for each
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    #[command(flatten)]
    target: TargetFlags,
}

pub(super) fn run(args: Args) -> ExitCode {
    graphs(&args).map_or_else(output::fail, output::print)
}

fn graphs(args: &Args) -> Result<String, String> {
    let settings = args.target.settings()?;
    let input = Input::read(&args.file)?;
    let snapshot = input.snapshot(settings)?;
    let wanted = snapshot
        .final_functions()
        .filter(|view| args.function.as_ref().is_none_or(|name| *name == view.function.name));
    let dot: String = wanted.map(|view| cfg::graph(view).to_dot()).collect();
    match &args.function {
        _ if !dot.is_empty() => {
            Ok(dot.lines().map(|line| output::printable(line) + "\n").collect())
        }
        None => Err(format!("{} has no machine function", input.name)),
        Some(name) => {
            let advice = did_you_mean(nearest(
                name,
                snapshot.final_functions().map(|view| &*view.function.name),
            ));
            Err(format!("{} has no function named `{name}`{advice}", input.name))
        }
    }
}
