//! Reads a project.

use blockroute_core::HashMap;
use blockroute_pcb::{Board, Mask, Rule};

use super::classes::assign_classes;
use super::draft::{Draft, Origin};
use super::graphics::{close_openings, read_graphic};
use super::layers::{Layers, set_depths};
use super::outline::set_outline;
use super::parts::read_part;
use super::project::{Files, Project, ProjectError};
use super::rules::{RuleFile, add_rules};
use super::settings::Settings;
use super::syntax::{Node, Tree};
use super::variables::{expanded, variables};
use super::vias::offer_vias;
use super::wiring::{read_track, read_via, tenting};
use super::zones::{StoredFill, read_zone};
use crate::fault::{Fault, Read};
use crate::text::decode;

/// The file versions of KiCad 6 and of KiCad 10.
const VERSIONS: [u32; 2] = [20211014, 20260206];

/// KiCad's names for the checks that a project may turn off, while its figures for them stay.
const CHECKS: [(&str, Rule); 5] = [
    ("clearance", Rule::Clearance),
    ("copper_edge_clearance", Rule::Outline),
    ("hole_clearance", Rule::HoleClearance),
    ("hole_to_hole", Rule::HoleSpacing),
    ("track_width", Rule::TooThin),
];

/// The board's bracket, and its version.
fn root<'t>(tree: &'t Tree<'t>) -> Read<(Node<'t>, u32)> {
    let mut top = tree.top();
    let Some(root) = top.next().filter(|root| root.head() == "kicad_pcb") else {
        let found = match tree.top().next().map_or("", Node::head) {
            "kicad_sch" => "a schematic",
            "footprint" | "module" => "a footprint",
            "pcb" | "PCB" => "a Specctra design, which is named *.dsn",
            _ => "not a KiCad board",
        };
        return Err(Fault { at: 0, cause: format!("expected (kicad_pcb ...), but this is {found}") });
    };
    if let Some(stray) = top.next() {
        let cause = "this comes after the end of (kicad_pcb ...), which a stray bracket closes".into();
        return Err(Fault { at: stray.span().start, cause });
    }
    let node = root.need("version")?;
    match node.number(0)? as u32 {
        old if old < VERSIONS[0] => Err(node.fault(format_args!(
            "version {old} is from KiCad 5 or earlier; open the board in KiCad 6 to 10 and save it"
        ))),
        new if new > VERSIONS[1] => Err(node.fault(format_args!(
            "version {new} is from a KiCad later than 10 (version {}), which this release cannot read rightly",
            VERSIONS[1]
        ))),
        version => Ok((root, version)),
    }
}

fn begin<'t>(root: Node<'t>, version: u32, settings: &'t Settings) -> Read<Draft<'t>> {
    let (mut board, setup) = (Board::default(), root.one("setup").unwrap_or(root));
    let layers;
    (layers, board.layers) = Layers::read(root.need("layers")?)?;
    if settings.board.design_settings.rules.use_height_for_length_calcs {
        set_depths(root, &mut board.layers)?;
    }
    (board.judges_all_copper, board.is_y_down) = (true, true);
    let ignored = CHECKS.iter().filter(|(name, _)| settings.severity(name) == Some("ignore"));
    board.waived = ignored.map(|&(_, rule)| rule).collect();
    let is_open = setup.one("pcbplotparams").is_some_and(|plot| plot.has("viasonmask"));
    let mut draft = Draft {
        version,
        settings,
        layers,
        board,
        variables: variables(root, settings),
        mask_margin: setup.optional("pad_to_mask_clearance")?.unwrap_or(0.0),
        is_tented: tenting(setup, [!is_open; 2]),
        net_names: Vec::new(),
        parts: Vec::new(),
        pads: Vec::new(),
        keepouts: Vec::new(),
        planes: Vec::new(),
        zones: Vec::new(),
        edges: Vec::new(),
        openings: Vec::new(),
        nets_by_name: HashMap::default(),
        nets_by_number: HashMap::default(),
        corners: 0,
    };
    let web = setup.optional("solder_mask_min_width")?.unwrap_or(0.0).max(0.0);
    let clearance = settings.minima().solder_mask_to_copper_clearance.max(0.0);
    draft.board.mask = draft.checks_mask().then_some(Mask { clearance, web });
    for mut words in root.all("net").map(Node::words) {
        if let (Some(number), Some(name)) = (words.next(), words.next())
            && let Some(net) = draft.net_named(name, Some(number))
        {
            draft.nets_by_number.insert(number.source(), net);
        }
    }
    Ok(draft)
}

type Spans = [Vec<std::ops::Range<usize>>; 2];

/// Reads every item, and gives the bytes of the tracks and vias, and the stored fills.
fn read_items<'t>(draft: &mut Draft<'t>, root: Node<'t>) -> Read<(Spans, Vec<StoredFill>)> {
    let (mut tracks, mut vias, mut fills) = (Vec::new(), Vec::new(), Vec::new());
    for node in root.brackets() {
        let origin = Origin { node, part: None };
        match node.head() {
            "footprint" | "module" => fills.extend(read_part(draft, node)?),
            "zone" => fills.extend(read_zone(draft, origin)?),
            "segment" | "arc" => tracks.extend(read_track(draft, node)?.then(|| node.span())),
            "via" => vias.push(read_via(draft, node).map(|()| node.span())?),
            "layers" | "setup" | "general" => {}
            _ => read_graphic(draft, origin)?,
        }
    }
    close_openings(draft)?;
    Ok(([tracks, vias], fills))
}

/// Reads a board of KiCad 6 to 10, under the rules of its project.
///
/// # Errors
/// If a file is malformed, is of another version or past a limit, or if a rule on copper cannot be evaluated.
pub fn read_project(files: Files<'_>) -> Result<Project, ProjectError> {
    let text = decode(files.board).map_err(ProjectError::Board)?;
    let in_board = |fault: Fault| ProjectError::Board(fault.locate(text));
    let tree = Tree::parse(text).map_err(in_board)?;
    let (root, version) = root(&tree).map_err(in_board)?;
    let settings = files.project.map(|bytes| Settings::read(decode(bytes)?)).transpose();
    let settings = settings.map_err(ProjectError::Project)?.unwrap_or_default();
    let rules_text = decode(files.rules.unwrap_or_default()).map_err(ProjectError::Rules)?;
    let rules_text = &expanded(rules_text, &[&variables(root, &settings)]);
    let in_rules = |fault: Fault| ProjectError::Rules(fault.locate(rules_text));
    let rules_tree = Tree::parse(rules_text).map_err(in_rules)?;
    let rule_file = RuleFile::new(&rules_tree, files.skip_rules).map_err(in_rules)?;

    let mut draft = begin(root, version, &settings).map_err(in_board)?;
    draft.mask_margin =
        rule_file.mask_margin().map_err(in_rules)?.map_or(draft.mask_margin, |it| it.max(draft.mask_margin));
    let (spans, fills) = read_items(&mut draft, root).map_err(in_board)?;
    let mut warnings = Vec::new();
    if files.project.is_none() {
        warnings.push("there is no .kicad_pro, so KiCad's default rules hold".into());
    }
    if !set_outline(&mut draft.board, std::mem::take(&mut draft.edges)) {
        warnings.push("the lines on Edge.Cuts make no closed outline, so tracks may pass round them".into());
    }
    let vias = assign_classes(&mut draft);
    let custom = rule_file.compile(&mut draft, root, &mut warnings).map_err(in_rules)?;
    add_rules(&mut draft, custom).map_err(in_board)?;
    offer_vias(&mut draft, &vias).map_err(ProjectError::Invalid)?;
    Ok(Project {
        wiring: (draft.board.wiring.clone(), spans),
        board: draft.board,
        warnings,
        text: text.into(),
        version,
        end: root.span().end - 1,
        net_tokens: draft.net_names.into_iter().map(|net| net.token).collect(),
        fills,
    })
}
