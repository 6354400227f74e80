//! A window's free cells as rows of bits.

use crate::geometry::{Cell, Layers, Point, Rect};
use crate::rules::Lattice;
use crate::tuning::wave::MOST_CELLS;
use crate::window::{Member, Raster, Window, flag, owner};
use crate::wire::Path;

/// One bit for each cell of a rectangle, layer by layer and row by row.
#[derive(Default)]
pub(super) struct Bits {
    pub origin: [i32; 2],
    pub rows: usize,
    /// In each row. The last has a bit to spare.
    pub words: usize,
    pub data: Vec<u64>,
}

impl Bits {
    pub fn reset(&mut self, area: Rect, layers: usize) {
        (self.origin, self.rows, self.words) =
            ([area.x0, area.y0], area.height() as usize, area.width() as usize / 64 + 1);
        self.data.clear();
        self.data.resize(layers * self.rows * self.words, 0);
    }

    /// A cell's word, and its bit in that.
    #[inline]
    pub fn locate(&self, [x, y, z]: Cell) -> (usize, u64) {
        let (column, row) = ((x - self.origin[0]) as usize, (y - self.origin[1]) as usize);
        ((z as usize * self.rows + row) * self.words + column / 64, 1 << (column % 64))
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
        for (layer, z) in self.data.chunks_mut(self.rows * self.words).zip(0..) {
            for (row, y) in layer.chunks_mut(self.words).zip(self.origin[1]..) {
                row.iter_mut()
                    .zip(0..)
                    .for_each(|(word, at)| *word = change(*word, [self.origin[0] + 64 * at, y, z]));
            }
        }
    }
}

pub(super) struct Vacancy {
    /// The cells that are not solid, and the slots that have no owner.
    clear: Bits,
    vacant: Bits,
}

impl Vacancy {
    pub fn new(raster: &Raster) -> Option<Self> {
        let Lattice { extent, layers, row, .. } =
            Some(raster.lattice).filter(|_| raster.slots.len() <= MOST_CELLS)?;
        let [mut clear, mut vacant] = [(); 2].map(|()| Bits::default());
        clear.reset(extent, layers);
        vacant.reset(extent, layers);
        for (y, slots) in raster.slots.chunks(row).enumerate() {
            for (word, slots) in slots.chunks(64 * layers).enumerate() {
                for z in 0..layers {
                    let bits = slots.chunks_exact(layers).rev().fold([0_u64; 2], |[clear, vacant], cell| {
                        let is_clear = cell[z].flags & (flag::SOLID | flag::FENCE) == 0;
                        [clear << 1 | u64::from(is_clear), vacant << 1 | u64::from(cell[z].owner == 0)]
                    });
                    let at = (z * clear.rows + y) * clear.words + word;
                    [clear.data[at], vacant.data[at]] = bits;
                }
            }
        }
        Some(Self { clear, vacant })
    }

    /// Reads again the slots that a path claims.
    pub fn refresh(&mut self, raster: &Raster, path: &Path) {
        for leg in path.legs() {
            claimed(leg.area(), leg.layers(), raster, raster.lattice.extent, |cell| {
                self.vacant.set(cell.cell(), raster.at(cell).owner == 0)
            });
        }
    }

    /// Sets `open` to the cells of `area` at which a member's wire can be.
    pub fn open_to(&self, window: &Window<'_>, member: usize, area: Rect, open: &mut Bits) {
        let (Lattice { reach, layers, .. }, raster) = (window.raster.lattice, &window.raster);
        let squares = Rect { x1: area.x1 + reach, y1: area.y1 + reach, ..area };
        open.reset(squares, layers);
        open.update(|_, cell| self.vacant.read(cell));
        let (Member { signal, wire, .. }, near) = (&window.members[member], squares.grown(reach as u32));
        let mut own = |cells: Rect, layers: Layers| {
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
