//! Freerouting's command line, so that what calls it can call us.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::files::{self, tell};

/// Turns `-de IN -do OUT` and its companions into a `route` command. Other arguments stay as they are.
pub fn translate(args: Vec<OsString>) -> Vec<OsString> {
    let is_flag = |arg: &OsString| arg.as_encoded_bytes().starts_with(b"-");
    if !args.get(1).is_some_and(is_flag) || !args.iter().any(|arg| arg == "-de") {
        return args;
    }
    let mut args = args.into_iter().peekable();
    let mut ours: Vec<OsString> = args.next().into_iter().chain(["route".into()]).collect();
    let (mut design, mut session) = (None, None);
    while let Some(flag) = args.next() {
        let (name, value) = (flag.to_string_lossy().into_owned(), args.next_if(|arg| !is_flag(arg)));
        match (name.as_str(), value) {
            ("-de", value) => design = value,
            ("-do", value) => session = value,
            // Freerouting's 0 turns its optimizer off.
            ("-mt", Some(threads)) if threads != "0" => ours.extend(["--threads".into(), threads]),
            ("-inc", Some(classes)) => {
                ours.extend(
                    classes.to_string_lossy().split(',').map(|class| format!("--skip-class={class}").into()),
                );
            }
            // Freerouting's long settings have a dot in their names, and ours have none.
            (name, value)
                if name.starts_with("--") && !name.split('=').take(1).any(|key| key.contains('.')) =>
            {
                ours.extend([flag].into_iter().chain(value));
            }
            _ => tell(format_args!("note: Freerouting's {} is ignored", files::name(flag.as_ref()))),
        }
    }
    let session = session.or_else(|| Some(PathBuf::from(design.as_ref()?).with_extension("ses").into()));
    ours.extend(session.into_iter().flat_map(|session| ["-o".into(), session]).chain(design));
    ours
}
