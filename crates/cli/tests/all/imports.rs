//! What Cargo cannot check: imports run one way within each crate, and in the router from later folders to earlier ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

type Module = Vec<String>;

const ROUTER: &str = "geometry limits tuning model validated verify wire rules window search strategy explain topology global engine solve route check editor generate";

#[derive(Default)]
struct Source {
    /// The paths that the code names, as written.
    paths: Vec<Module>,
    /// The paths behind `pub use`.
    exports: Vec<Module>,
}

fn crates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn tokens(code: &str) -> Vec<String> {
    let code = code.split("#[cfg(test)]").next().unwrap();
    let mut spaced = String::new();
    for letter in code.lines().flat_map(|line| line.split("//").next().unwrap().chars().chain([' '])) {
        let is_word = letter.is_alphanumeric() || letter == '_';
        spaced.extend(if is_word { vec![letter] } else { vec![' ', letter, ' '] });
    }
    spaced.replace(":  :", "::").split_whitespace().map(str::to_owned).collect()
}

/// Reads `a::{b, c::d}` as `a::b` and `a::c::d`, and returns the tokens after it.
fn read_paths<'a>(mut tokens: &'a [String], prefix: &[String], paths: &mut Vec<Module>) -> &'a [String] {
    if tokens[0] == "{" {
        while tokens[0] != "}" {
            tokens = if tokens[1] == "}" { &tokens[1..] } else { read_paths(&tokens[1..], prefix, paths) };
            tokens = if tokens[0] == "as" { &tokens[2..] } else { tokens };
        }
        return &tokens[1..];
    }
    let path = [prefix, &tokens[..1]].concat();
    if tokens.get(1).is_some_and(|next| next == "::") {
        return read_paths(&tokens[2..], &path, paths);
    }
    paths.push(path);
    &tokens[1..]
}

fn parse(code: &str) -> Source {
    let (tokens, mut source) = (tokens(code), Source::default());
    let mut rest = &tokens[..];
    while rest.len() > 2 {
        let before = &tokens[..tokens.len() - rest.len()];
        let is_export = matches!(before, [.., a, b] if b == "use" && (a == "pub" || a == ")"));
        let list = if is_export { &mut source.exports } else { &mut source.paths };
        rest = if rest[1] == "::" { read_paths(rest, &[], list) } else { &rest[1..] };
    }
    source
}

fn read_folder(folder: &Path, module: &[String], sources: &mut BTreeMap<Module, Source>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        let is_root = ["mod", "lib", "main"].contains(&&*name);
        let module: Module = module.iter().cloned().chain((!is_root).then_some(name)).collect();
        if path.is_dir() {
            read_folder(&path, &module, sources);
        } else if path.extension().is_some_and(|it| it == "rs") {
            sources.insert(module, parse(&std::fs::read_to_string(path).unwrap()));
        }
    }
}

/// The file that defines what a path names, through any re-exports.
fn resolve(sources: &BTreeMap<Module, Source>, from: &Module, path: &[String]) -> Module {
    let mut module = from.clone();
    for name in path {
        let child = [&module[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            _ if sources.contains_key(&child) => module = child,
            _ if module == *from => break,
            _ => {
                let export = sources[&module].exports.iter().find(|export| export.last() == Some(name));
                return export.map_or(module.clone(), |export| resolve(sources, &module, export));
            }
        }
    }
    module
}

fn imports(sources: &BTreeMap<Module, Source>) -> BTreeSet<(Module, Module)> {
    let pairs = sources.iter().flat_map(|(from, source)| {
        source.paths.iter().map(move |path| (from.clone(), resolve(sources, from, path)))
    });
    pairs.filter(|(from, to)| from != to).collect()
}

fn imports_of(folder: &Path) -> BTreeSet<(Module, Module)> {
    let mut sources = BTreeMap::new();
    read_folder(&folder.join("src"), &[], &mut sources);
    imports(&sources)
}

/// The imports that lie on a circle of files, or of the folders that hold them.
fn circles(imports: &BTreeSet<(Module, Module)>) -> Vec<String> {
    let mut found = Vec::new();
    for depth in 1..=3 {
        let name = |module: &Module| module[..depth.min(module.len())].join("::");
        let mut left: BTreeSet<_> = imports.iter().map(|(from, to)| (name(from), name(to))).collect();
        left.retain(|(from, to)| from != to);
        for _ in 0..left.len() {
            let (sources, targets): (BTreeSet<_>, BTreeSet<_>) = left.iter().cloned().unzip();
            left.retain(|(from, to)| targets.contains(from) && sources.contains(to));
        }
        found.extend(left.into_iter().map(|(from, to)| format!("{from} -> {to}")));
    }
    found
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let files =
        [("", "mod a; mod b; pub use a::A;"), ("a", "use crate::{b::{B, C}};"), ("b", "use crate::A;")];
    let sources =
        files.map(|(name, code)| (name.split_whitespace().map(str::to_owned).collect(), parse(code)));
    assert_eq!(circles(&imports(&sources.into()))[..2], ["a -> b", "b -> a"]);
}

#[test]
fn no_crate_has_a_circle() {
    let folders = std::fs::read_dir(crates()).unwrap().map(|entry| entry.unwrap().path());
    let found: Vec<_> =
        folders.map(|it| (circles(&imports_of(&it)), it)).filter(|it| !it.0.is_empty()).collect();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn no_import_in_the_router_points_upward() {
    let level = |module: &Module| {
        let place = |name| ROUTER.split(' ').position(|folder| folder == name).expect("a folder in the list");
        module.first().map_or(usize::MAX, place)
    };
    for (from, to) in imports_of(&crates().join("router")) {
        assert!(level(&to) <= level(&from), "{from:?} imports {to:?}");
        let is_checker = from.first().is_some_and(|it| it == "verify");
        assert!(!is_checker || to[0] != "validated" && to != ["model", "joints"], "the check shares {to:?}");
    }
}

#[test]
fn the_circuit_boards_check_knows_nothing_of_its_router() {
    let shared = ["verify", "geometry", "model", "items", "resolver", "fill"];
    for (from, to) in imports_of(&crates().join("pcb")) {
        let is_checker = from.first().is_some_and(|it| it == "verify");
        assert!(!is_checker || shared.contains(&&*to[0]), "the check shares {to:?}");
    }
}
