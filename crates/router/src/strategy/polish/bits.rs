//! A window's free cells as rows of bits.

use crate::geometry::{Cell, Layers, Point, Rect};
use crate::rules::Lattice;
use crate::tuning::wave::MOST_CELLS;
use crate::window::{Member, Raster, Window, flag, owner};
use crate::wire::Path;

/// One bit for each cell of a rectangle, layer by layer and row by row.
#[derive(Default)]
pub(super) struct Bits {
    pub origin: Cell,
    pub rows: usize,
    /// In each row. The last has a bit to spare.
    pub words: usize,
    pub data: Vec<u64>,
}

impl Bits {
    pub fn reset(&mut self, area: Rect, layers: Layers) {
        self.origin = [area.x0, area.y0, layers.low.into()];
        (self.rows, self.words) = (area.height() as usize, area.width() as usize / 64 + 1);
        self.data.clear();
        self.data.resize(layers.iter().len() * self.rows * self.words, 0);
    }

    /// A cell's word, and its bit in that.
    #[inline]
    pub fn locate(&self, [x, y, z]: Cell) -> (usize, u64) {
        let (column, row) = ((x - self.origin[0]) as usize, (y - self.origin[1]) as usize);
        (((z - self.origin[2]) as usize * self.rows + row) * self.words + column / 64, 1 << (column % 64))
    }

    #[inline]
    pub fn has(&self, cell: Cell) -> bool {
        let (word, bit) = self.locate(cell);
        self.data[word] & bit != 0
    }

    #[inline]
    pub fn set(&mut self, cell: Cell, value: bool) {
        let (word, bit) = self.locate(cell);
        self.data[word] = self.data[word] & !bit | if value { bit } else { 0 };
    }

    /// The 64 cells from one rightwards. Those past the row's end are unset.
    #[inline]
    fn read(&self, cell: Cell) -> u64 {
        let ((word, bit), column) = (self.locate(cell), (cell[0] - self.origin[0]) as usize / 64);
        let word = |on: usize| if column + on < self.words { u128::from(self.data[word + on]) } else { 0 };
        ((word(0) | word(1) << 64) >> bit.trailing_zeros()) as u64
    }

    /// Calls `change` with each word, and the first cell of that.
    fn update(&mut self, change: impl Fn(u64, Cell) -> u64) {
        for (layer, z) in self.data.chunks_mut(self.rows * self.words).zip(self.origin[2]..) {
            for (row, y) in layer.chunks_mut(self.words).zip(self.origin[1]..) {
                row.iter_mut()
                    .zip(0..)
                    .for_each(|(word, at)| *word = change(*word, [self.origin[0] + 64 * at, y, z]));
            }
        }
    }
}

/// A word is read from the window when it is first asked for, since most are never.
pub(super) struct Vacancy {
    /// The cells that are not solid, and the slots that have no owner.
    clear: Bits,
    vacant: Bits,
    /// For each word, whether it has been read.
    is_known: Vec<bool>,
}

impl Vacancy {
    pub fn new(raster: &Raster) -> Option<Self> {
        let Lattice { extent, layers, .. } =
            Some(raster.lattice).filter(|_| raster.slots.len() <= MOST_CELLS)?;
        let layers = Layers { low: 0, high: layers as u8 - 1 };
        let [mut clear, mut vacant] = [(); 2].map(|()| Bits::default());
        clear.reset(extent, layers);
        vacant.reset(extent, layers);
        Some(Self { is_known: vec![false; clear.data.len()], clear, vacant })
    }

    fn learn(&mut self, raster: &Raster, area: Rect, z: usize) {
        let Lattice { extent, layers, row, .. } = raster.lattice;
        let [[left, right], [top, bottom]] =
            [0, 1].map(|axis| area.range(axis).map(|at| (at - extent.range(axis)[0]) as usize));
        for y in top..bottom + 1 {
            for word in left / 64..right / 64 + 1 {
                let at = (z * self.clear.rows + y) * self.clear.words + word;
                if !std::mem::replace(&mut self.is_known[at], true) {
                    let slots =
                        &raster.slots[y * row..][64 * word * layers..row.min(64 * (word + 1) * layers)];
                    let bits = slots.chunks_exact(layers).rev().fold([0_u64; 2], |[clear, vacant], cell| {
                        let is_clear = cell[z].flags & (flag::SOLID | flag::FENCE) == 0;
                        [clear << 1 | u64::from(is_clear), vacant << 1 | u64::from(cell[z].owner == 0)]
                    });
                    [self.clear.data[at], self.vacant.data[at]] = bits;
                }
            }
        }
    }

    /// Reads again the slots that a path claims.
    pub fn refresh(&mut self, raster: &Raster, path: &Path) {
        for leg in path.legs() {
            claimed(leg.area(), leg.layers(), raster, raster.lattice.extent, |cell| {
                self.vacant.set(cell.cell(), raster.at(cell).owner == 0)
            });
        }
    }

    /// Sets `open` to the cells of a box at which a member's wire can be.
    pub fn open_to(
        &mut self,
        window: &Window<'_>,
        member: usize,
        area: Rect,
        layers: Layers,
        open: &mut Bits,
    ) {
        let (reach, raster) = (window.raster.lattice.reach, &window.raster);
        let squares = Rect { x1: area.x1 + reach, y1: area.y1 + reach, ..area };
        layers.iter().for_each(|z| self.learn(raster, squares, z.into()));
        open.reset(squares, layers);
        open.update(|_, cell| self.vacant.read(cell));
        let (Member { signal, wire, .. }, near) = (&window.members[member], squares.grown(reach as u32));
        let mut own = |cells: Rect, own: Layers| {
            let layers = Layers { low: own.low.max(layers.low), high: own.high.min(layers.high) };
            claimed(cells, layers, raster, squares, |cell| {
                open.set(cell.cell(), !raster.at(cell).is_foreign(owner(member)))
            });
        };
        for branch in wire.wiring.branches.iter().filter(|branch| branch.bounds.meets(near)) {
            branch.path.legs().for_each(|leg| own(leg.area(), leg.layers()));
        }
        for site in signal
            .sites
            .iter()
            .filter(|site| site.area.meets(near) && site.is_fixed() && site.area.meets(window.board.area))
        {
            own(site.area, site.layers);
        }
        // Each pass makes a cell need its neighbours to the right and below as well.
        for _ in 0..reach {
            for at in 0..open.data.len() {
                open.data[at] &= open.data[at] >> 1 | open.data.get(at + 1).map_or(0, |next| next << 63);
            }
            (0..open.data.len() - open.words).for_each(|at| open.data[at] &= open.data[at + open.words]);
        }
        open.update(|word, cell @ [x, y, _]| match area.x1 - x {
            left @ 0.. if y <= area.y1 => word & self.clear.read(cell) & u64::MAX >> (63 - left.min(63)),
            _ => 0,
        });
    }
}

/// Visits the cells within `area` of the squares that wire in a box claims.
#[inline(always)]
fn claimed(cells: Rect, layers: Layers, raster: &Raster, area: Rect, visit: impl FnMut(Point)) {
    let reach = raster.lattice.reach;
    Rect { x1: cells.x1 + reach, y1: cells.y1 + reach, ..cells }.clip(area).for_each_point(layers, visit);
}
