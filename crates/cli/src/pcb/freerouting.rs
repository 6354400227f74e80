//! Freerouting's command line, so that what calls it can call us.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use blockroute_pcb::{Board, Settings};
use clap::Parser;

use super::flags::Flags;
use super::route::route_and_write;
use super::{drc, input};
use crate::files::{self, tell};
use crate::job::Job;
use crate::outputs::{self, Content};

/// What Freerouting's flags ask for.
#[derive(Default)]
struct Call {
    design: Option<PathBuf>,
    /// A session whose wiring the design starts with.
    start: Option<PathBuf>,
    rules: Option<PathBuf>,
    session: Option<PathBuf>,
    report: Option<PathBuf>,
    ignored_classes: Vec<String>,
    /// The flags of `blockroute route`.
    ours: Vec<OsString>,
}

#[derive(Parser)]
#[command(name = "blockroute")]
struct Ours {
    #[command(flatten)]
    job: Job,
    #[command(flatten)]
    flags: Flags,
}

fn is_flag(arg: &OsString) -> bool {
    arg.as_encoded_bytes().starts_with(b"-") && arg != "-"
}

pub fn is_call(args: &[OsString]) -> bool {
    args.get(1).is_some_and(is_flag) && args.iter().any(|arg| arg == "-de")
}

impl Call {
    /// Takes one value of `-de`: a file, or several that `+` joins.
    fn add_inputs(&mut self, value: OsString) -> Result<()> {
        let paths: Vec<PathBuf> = match value.to_str().filter(|name| !Path::new(name).exists()) {
            Some(names) => names.split('+').map(PathBuf::from).collect(),
            None => vec![value.into()],
        };
        for path in paths {
            let (place, what) = match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
            {
                "ses" => (&mut self.start, "session"),
                "rules" => (&mut self.rules, "rules file"),
                _ => (&mut self.design, "design"),
            };
            ensure!(place.is_none(), "-de takes one {what}, and {} is a second", files::name(&path));
            *place = Some(path);
        }
        Ok(())
    }

    fn read(args: Vec<OsString>) -> Result<Self> {
        let (mut args, mut call) = (args.into_iter().peekable(), Self::default());
        call.ours.extend(args.next());
        while let Some(flag) = args.next() {
            let values: Vec<OsString> = std::iter::from_fn(|| args.next_if(|arg| !is_flag(arg))).collect();
            let name = flag.to_string_lossy().into_owned();
            let value = || values.first().cloned().with_context(|| format!("{name} needs a value"));
            // Freerouting's long settings have a dot or an underscore in their names, and ours have neither.
            let is_ours =
                name.starts_with("--") && !name.split('=').take(1).any(|key| key.contains(['.', '_']));
            match &*name {
                "-de" => values.into_iter().try_for_each(|value| call.add_inputs(value))?,
                "-do" => call.session = Some(value()?.into()),
                "-dr" => call.rules = Some(value()?.into()),
                "-drc" => call.report = Some(value()?.into()),
                "-inc" => call
                    .ignored_classes
                    .extend(value()?.to_string_lossy().split(',').map(|class| class.trim().into())),
                // Freerouting's 0 turns its optimizer off.
                "-mt" if value()? != "0" => call.ours.extend(["--threads".into(), value()?]),
                _ if is_ours => call.ours.extend([flag].into_iter().chain(values)),
                _ => tell(format_args!("note: Freerouting's {} is ignored", files::name(flag.as_ref()))),
            }
        }
        Ok(call)
    }

    /// Freerouting matches classes in any letter case, and passes over those that the board lacks.
    fn skip_classes(&self, board: &Board, settings: &mut Settings) {
        for given in &self.ignored_classes {
            let names = board.classes.iter().flat_map(|class| class.aliases.iter().chain([&class.name]));
            let known: Vec<String> =
                names.filter(|name| name.to_lowercase() == given.to_lowercase()).cloned().collect();
            if known.is_empty() {
                tell(format_args!("note: -inc names {given:?}, and the board has no such class"));
            }
            settings.skip_classes.extend(known);
        }
    }
}

/// Routes for `-do` and checks for `-drc`. As Freerouting does, it succeeds whenever it writes its files.
pub fn run(args: Vec<OsString>) -> Result<ExitCode> {
    let mut call = Call::read(args)?;
    let path = call.design.take().context("-de needs a design")?;
    if call.session.is_none() && call.report.is_none() {
        let beside = path.with_extension("ses");
        ensure!(!beside.exists(), "{} would be replaced; name the session with -do", files::name(&beside));
        call.session = Some(beside);
    }
    let output = call.session.iter().flat_map(|session| ["-o".into(), session.into()]);
    let Ours { job, flags } =
        Ours::parse_from(call.ours.iter().cloned().chain(output).chain([path.clone().into()]));
    ensure!(job.from.is_none(), "--from is not for circuit boards; give -de the design and the session");
    let inputs = || [Some(&*path), call.rules.as_deref()].into_iter().flatten();
    let all = [
        (call.session.as_deref(), Content::Session),
        (call.report.as_deref(), Content::Report),
        (flags.report.as_deref(), Content::Report),
        (job.svg.as_deref(), Content::Picture),
    ];
    outputs::check(inputs(), &all)?;
    // The session that it starts with may be updated in place.
    outputs::check(inputs().chain(call.start.as_deref()), &all[1..])?;
    if call.session.is_some() {
        job.prepare(Content::Session, flags.report.as_deref())?;
    }

    let (mut design, mut settings) =
        (input::read_with_rules(&path, call.rules.as_deref())?, flags.settings());
    if let Some(start) = &call.start {
        design.board.wiring = files::parse(start, |bytes| design.read_session(bytes))?;
    }
    call.skip_classes(&design.board, &mut settings);
    let routing = call
        .session
        .is_some()
        .then(|| route_and_write(&path, &design, &settings, &job, &flags))
        .transpose()?;
    if let Some(report) = &call.report {
        // All wiring is judged as if it were new.
        let own = std::mem::take(&mut design.board.wiring);
        let wiring = routing.map_or(own, |routing| routing.wiring);
        let found = blockroute_pcb::verify(&design.board, &wiring, &flags.settings())
            .with_context(|| files::name(&path))?;
        files::write(report, &drc::write(&files::name(&path), &found))?;
    }
    Ok(ExitCode::SUCCESS)
}
