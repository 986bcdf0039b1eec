package explore

import "jmmcheck/models"

// transitiveClosure is the reflexive transitive closure of the global order, as a bit
// matrix. It stays acyclic as edges are added, and is restored on backtracking.
// Row x contains x and every node that precedes x.
type transitiveClosure struct {
	wordsPerRow int
	rows        []uint64
	largeMatrix []uint64 // the storage of rows if wordsPerRow > 1
	// trail is the undo log of addEdges. If wordsPerRow is 1, it is a stack of whole matrices
	// whose top is rows, which is cheaper than finding the rows that change. Otherwise an entry
	// is an index into rows followed by the old word.
	trail []uint64
	// predecessors is the transitively closed set of nodes that staysAcyclic, addEdges
	// and appendNode put before their argument x.
	predecessors []uint64
}

// smallMatrixSize is the number of words in a matrix with one word per row.
const smallMatrixSize = 64

func (r *transitiveClosure) resetRows(wordsPerRow int) {
	r.wordsPerRow, r.predecessors = wordsPerRow, resizeSlice(r.predecessors, wordsPerRow)
	if wordsPerRow == 1 {
		r.trail = resizeSlice(r.trail, smallMatrixSize)
		r.rows = r.trail
	} else {
		r.largeMatrix = resizeSlice(r.largeMatrix, 64*wordsPerRow*wordsPerRow)
		r.rows, r.trail = r.largeMatrix, r.trail[:0]
	}
}

func (r *transitiveClosure) getCapacity() int { return 64 * r.wordsPerRow }

func (r *transitiveClosure) getRow(x models.NodeID) []uint64 {
	return r.rows[int(x)*r.wordsPerRow:][:r.wordsPerRow]
}

func containsNode(set []uint64, x models.NodeID) bool { return set[x>>6]>>(x&63)&1 != 0 }

// isOrderedBefore reports whether x equals or precedes y.
func (r *transitiveClosure) isOrderedBefore(x, y models.NodeID) bool {
	return containsNode(r.rows[int(y)*r.wordsPerRow:], x)
}

func (r *transitiveClosure) clearPredecessors() {
	if r.wordsPerRow == 1 {
		r.predecessors[0] = 0
		return
	}
	clear(r.predecessors)
}

func (r *transitiveClosure) addPredecessor(x models.NodeID) {
	if r.wordsPerRow == 1 {
		r.predecessors[0] |= r.rows[x]
		return
	}
	for i, word := range r.getRow(x) {
		r.predecessors[i] |= word
	}
}

// isPredecessor reports whether x is in r.predecessors.
func (r *transitiveClosure) isPredecessor(x models.NodeID) bool {
	return containsNode(r.predecessors, x)
}

// appendNode initialises the row of the new node x from r.predecessors. No other row
// changes, so removing x needs no entry in the trail.
func (r *transitiveClosure) appendNode(x models.NodeID) {
	r.predecessors[x>>6] |= 1 << (x & 63)
	copy(r.getRow(x), r.predecessors)
}

// staysAcyclic reports whether x can be ordered after r.predecessors and before
// successor. Pass successor == x if there is no outgoing edge.
func (r *transitiveClosure) staysAcyclic(x, successor models.NodeID) bool {
	return !r.isPredecessor(x) && (successor == x || !r.isPredecessor(successor) && !r.isOrderedBefore(successor, x))
}

// addEdges adds the edges that staysAcyclic accepted, updating the first nodeCount rows.
func (r *transitiveClosure) addEdges(x, successor models.NodeID, nodeCount int) {
	r.addPredecessor(x)
	if r.wordsPerRow > 1 {
		r.propagateEdges(x, successor, nodeCount)
		return
	}
	rows, newBits := r.rows[:nodeCount], r.predecessors[0]
	if newBits&^(rows[x]&rows[successor]) == 0 {
		return
	}
	start := len(r.trail)
	r.trail = resizeSlice(r.trail, start+smallMatrixSize)
	r.rows = r.trail[start:]
	newRows, targets := r.rows[:len(rows)], uint64(1)<<(x&63)|1<<(successor&63)
	for i, row := range rows {
		if row&targets != 0 {
			row |= newBits
		}
		newRows[i] = row
	}
}

// propagateEdges adds r.predecessors to the rows of x, successor and every node after them.
func (r *transitiveClosure) propagateEdges(x, successor models.NodeID, nodeCount int) {
	rows, wordsPerRow := r.rows[:nodeCount*r.wordsPerRow], r.wordsPerRow
	xRow, successorRow := r.getRow(x), r.getRow(successor)
	first, last := wordsPerRow, 0 // the range of words that have new bits
	for i, newBits := range r.predecessors {
		if newBits&^(xRow[i]&successorRow[i]) != 0 {
			first, last = min(first, i), i
		}
	}
	if first == wordsPerRow {
		return
	}
	xWord, xBit, successorWord, successorBit := int(x>>6), uint64(1)<<(x&63), int(successor>>6), uint64(1)<<(successor&63)
	for start := 0; start < len(rows); start += wordsPerRow {
		if rows[start+xWord]&xBit|rows[start+successorWord]&successorBit == 0 {
			continue
		}
		for i := first; i <= last; i++ {
			if old := rows[start+i]; r.predecessors[i]&^old != 0 {
				r.trail = append(r.trail, uint64(start+i), old)
				rows[start+i] = old | r.predecessors[i]
			}
		}
	}
}

// undoEdges reverts every addEdges call made since the trail had trailLength elements.
func (r *transitiveClosure) undoEdges(trailLength int) {
	if len(r.trail) == trailLength {
		return
	}
	if r.wordsPerRow == 1 {
		r.rows = r.trail[trailLength-smallMatrixSize : trailLength]
	} else {
		for end := len(r.trail); end > trailLength; end -= 2 {
			r.rows[r.trail[end-2]] = r.trail[end-1]
		}
	}
	r.trail = r.trail[:trailLength]
}

// resizeSlice returns a slice of length elements that starts with those of s. The others are unspecified.
func resizeSlice[T any](s []T, length int) []T {
	if cap(s) < length {
		return append(s[:cap(s)], make([]T, length-cap(s))...)
	}
	return s[:length]
}
