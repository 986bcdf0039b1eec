package symexec

import (
	"slices"

	"jmmcheck/models"
	"jmmcheck/models/program"
)

// A rare path often loads several cells of another thread's object, which no concrete run has shared. If the owner
// always stores the same value to such a cell, recording continues with that value. The search then
// visits no outcome, but finds the other cells before it restarts.

// maxGuesses bounds the cells of one generation, since a thread may be scanning an array.
const maxGuesses = 256

type guessTable struct {
	isEnabled bool
	cells     []program.Cell
	values    map[models.Addr]uint64
}

// AllowGuesses enables guesses until the returned function is called.
func (c *TreeCache) AllowGuesses() (stop func()) {
	c.guesses.isEnabled = true
	return func() {
		c.guesses.isEnabled = false
		c.ShareGuessedCells()
	}
}

// CountGuesses returns the number of guessed cells. Unless it is zero, the trees may have paths that no execution has.
func (c *TreeCache) CountGuesses() int { return len(c.guesses.cells) }

// ShareGuessedCells makes the guessed cells locations, and so the cache stale if there is one.
func (c *TreeCache) ShareGuessedCells() {
	for _, cell := range c.guesses.cells {
		if c.invalidateAddress(cell.Addr); !c.isShared(cell.Addr) && c.ranges.findRange(cell.Addr) == nil {
			c.shareAccessedCell(cell)
		}
	}
	c.guesses.cells, c.guesses.values = nil, nil
}

// guessValue reports whether a load of cell by thread gets a guessed value, and so leaves it unshared.
func (c *TreeCache) guessValue(cell program.Cell, thread program.ThreadID) bool {
	g := &c.guesses
	owner, isAllocated := program.FindArenaOwner(cell.Addr)
	if !g.isEnabled || !isAllocated || owner == thread || c.isShared(cell.Addr) {
		return false
	}
	if _, isGuessed := g.values[cell.Addr]; isGuessed || len(g.cells) == maxGuesses {
		return isGuessed
	}
	values := listStoredValues(c.Roots, cell.Addr, nil)
	if len(values) > 1 || len(values) == 1 && values[0].Expr != None {
		return false
	}
	if g.values == nil {
		g.values = map[models.Addr]uint64{}
	}
	g.cells, g.values[cell.Addr] = append(g.cells, cell), append(values, Operand{})[0].Bits&cell.GetMask()
	return true
}

// listStoredValues appends the distinct values that segments and their descendants store to addr, up to two.
func listStoredValues(segments []*Segment, addr models.Addr, values []Operand) []Operand {
	for _, s := range segments {
		if s == nil || len(values) > 1 {
			continue
		}
		for i := range s.Ops {
			if op := &s.Ops[i]; op.Addr == addr && op.Kind == OpStore && !slices.Contains(values, op.Value) {
				values = append(values, op.Value)
			}
		}
		if children := s.children.Load(); children != nil {
			values = listStoredValues(*children, addr, values)
		}
		values = listStoredValues(s.Spawns, addr, values)
	}
	return values
}
