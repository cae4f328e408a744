//! One function for each command.

mod bench;
mod list;
mod play;
mod replay;
mod run;

use std::ffi::OsString;
use std::path::Path;

use cardlab_report::Report;
use cardlab_tournament::{
    Compare, Error, Experiment, Exploit, Monitor, Registry, grouped, merge, parse_games,
    write_whole,
};
use clap::CommandFactory;

use crate::args::{Cli, Command, CompareArgs, ExploitArgs, Flags, ReportArgs};
use crate::console::{self, Destination};
use crate::{Progress, comparison_text, results_text, tables};

pub fn run(registry: &Registry, command: Command, arguments: &[OsString]) -> Result<(), Error> {
    match command {
        Command::Run(args) => {
            run::run(registry, &experiment(args.file.as_deref(), args.flags())?, arguments)
        }
        Command::League(args) => {
            let flags = [args.flags(), vec![("league", "true")]].concat();
            run::run(registry, &experiment(args.file.as_deref(), flags)?, arguments)
        }
        Command::Compare(args) => compare(registry, &args),
        Command::Merge(args) => {
            let results = merge(&args.shards)?;
            Destination::claim(args.out.as_deref())?
                .sparing(&args.shards)?
                .deliver(results.to_csv().as_bytes(), &results_text(&results))
        }
        Command::Report(args) => report(&args),
        Command::Exploit(args) => exploit(registry, &args),
        Command::Bench(args) => bench::bench(registry, args),
        Command::Replay(args) => replay::replay(registry, &args),
        Command::Play(args) => play::play(registry, &args),
        Command::List { game } => list::list(registry, game.as_deref()),
        Command::Completions { shell } => {
            let name = Path::new(&arguments[0]).file_stem().unwrap_or_default().to_string_lossy();
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), name, &mut script);
            console::print(&String::from_utf8_lossy(&script))
        }
    }
}

fn experiment(file: Option<&Path>, flags: Flags<'_>) -> Result<Experiment, Error> {
    let mut experiment = file.map(Experiment::read).transpose()?.unwrap_or_default();
    flags.into_iter().try_for_each(|(key, value)| experiment.set(key, value))?;
    Ok(experiment)
}

fn compare(registry: &Registry, args: &CompareArgs) -> Result<(), Error> {
    let mut compare = Compare::new(&args.a, &args.b);
    args.flags().into_iter().try_for_each(|(key, value)| compare.set(key, value))?;
    let plan = compare.plan(registry, Vec::new())?;
    let out = Destination::claim(compare.options.out.as_deref())?;
    plan.notes.iter().for_each(|note| console::tell("note", note));
    let comparison = compare.play(&plan, &mut Progress::new(Some("games")))?;
    if comparison.is_partial {
        console::tell("interrupted", comparison_text(&comparison).trim_end());
        return Err(Error::Interrupted);
    }
    out.deliver(&comparison.to_csv(), &comparison_text(&comparison))
}

fn exploit(registry: &Registry, args: &ExploitArgs) -> Result<(), Error> {
    let table = vec![
        ("game", args.game.as_str()),
        ("bots", &args.bot),
        ("players", &args.players),
        ("seed", &args.seed),
    ];
    let experiment = experiment(None, [table, args.output.flags()].concat())?;
    let hands = parse_games(&args.hands)
        .map_err(|error| Error::input(format!("hands: {error}").replace("games", "hands")))?;
    let exploit = Exploit::new(registry, &experiment, hands)?;
    let out = Destination::claim(experiment.options.out.as_deref())?;
    let mut progress = Progress::new(Some("hands"));
    if exploit.hands() != hands {
        progress.note(&format!(
            "{hands} hands are rounded up to {}, so that all positions count alike",
            exploit.hands()
        ));
    }
    let found = exploit.play(experiment.options.threads(), &mut progress)?;
    drop(progress);
    let ([gain, bounds], table) = (tables::cells(&found.gain, tables::points), &found.table);
    let text = format!(
        "{}, {} players, seed {}: {} hands, each exact over {} deals\n\n\
         The best reply to {} gains {gain} points a game (95% interval over hands: {bounds}).\n",
        table.game,
        table.players(),
        table.seed,
        grouped(found.hands),
        grouped(found.deals as u64),
        table.bots[0].name,
    );
    out.deliver(&found.to_csv(), &text)
}

fn report(args: &ReportArgs) -> Result<(), Error> {
    let report = Report::read(&args.files)?;
    report.notes().iter().for_each(|note| console::tell("note", note));
    let out = Destination::claim(args.out.as_deref())?.sparing(&args.files)?;
    if let Some(folder) = &args.svg {
        report
            .plots()
            .try_for_each(|(name, svg)| write_whole(&folder.join(name), svg.as_bytes()))?;
    }
    out.deliver(report.page().as_bytes(), "")
}
