//! `cardlab rules`.

use cardlab_scripting::ANNOTATIONS;
use cardlab_tournament::Error;
use cardlab_tournament::catalogue::Catalogue;
use cardlab_tournament::error::refusal;
use clap::Command;

use crate::console;
use crate::flags::{Call, positional, switch};

pub fn define() -> Command {
    Command::new("rules")
        .about("Print the rules file of a shipped game, to copy and change")
        .after_help("Example:\n  cardlab rules beaver-gang > house.lua")
        .arg(positional("game", "GAME", "The game").required_unless_present("annotations"))
        .arg(
            switch(
                "annotations",
                "Print the interface of rules files, for the Lua language server",
            )
            .conflicts_with("game"),
        )
}

pub fn run(call: &Call<'_>) -> Result<(), Error> {
    let Some(name) = call.text("game") else { return console::print(ANNOTATIONS) };
    let catalogue = Catalogue(call.registry);
    let info = catalogue.game(name)?.info();
    let spec: cardlab_engine::Spec = name.parse()?;
    let alias =
        info.aliases.iter().find(|(alias, _)| *alias == spec.name()).map(|(_, meaning)| *meaning);
    if let Some((_, options)) = alias
        .unwrap_or(name)
        .split_once(':')
        .filter(|_| alias.is_some() || spec.options().next().is_some())
    {
        console::tell(
            "note",
            &format!("the file has the default options. Add these to its name: :{options}"),
        );
    }
    let missing = |_| refusal(format!("{} is written in Rust, and has no rules file", info.name));
    console::print(catalogue.rules_file(&spec).map_err(missing)?.text())
}
